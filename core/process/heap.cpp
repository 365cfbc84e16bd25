#include "process/heap.hpp"

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#endif

namespace tokgate {

void tune_heap() {
  // AddressSanitizer has its own heap, and would take a tenth of a second to poison the reserve.
#if defined(__GLIBC__) && !defined(TOKGATE_SANITIZE)
  constexpr int mib = 1 << 20;
  // Freed memory stays in the heap, for the next file to use.
  mallopt(M_MMAP_THRESHOLD, 32 * mib);
  mallopt(M_TRIM_THRESHOLD, 512 * mib);
  // A second thread would reserve 64 MiB of its own, which counts under a cap on memory.
  mallopt(M_ARENA_MAX, 1);

  // Grows the heap and asks for transparent huge pages there, to save page faults. The first 2 MiB
  // are left out, so small runs use none. It is skipped under a limit on address space, against
  // which even untouched memory counts.
  constexpr std::size_t reserved = std::size_t{384} * mib;
  constexpr std::size_t huge_page = std::size_t{2} * mib;
  if (rlimit cap{}; ::getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur != RLIM_INFINITY) return;
  mallopt(M_MMAP_MAX, 0);
  if (char* start = static_cast<char*>(std::malloc(reserved))) {
    const std::size_t skipped = 2 * huge_page - reinterpret_cast<std::uintptr_t>(start) % huge_page;
    ::madvise(start + skipped, reserved - 2 * huge_page, MADV_HUGEPAGE);
    std::free(start);
  }
  mallopt(M_MMAP_MAX, 1 << 16);
#endif
}

}  // namespace tokgate
