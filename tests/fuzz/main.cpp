// libFuzzer's entry points. TOKGATE_FUZZ_TARGET names what to fuzz; ci/fuzz sets it.
#include <cstdint>
#include <cstdlib>

#include "fuzz/targets.hpp"

namespace {

const tokgate::test::FuzzTarget& chosen() {
  static const tokgate::test::FuzzTarget target = [] {
    const char* name = std::getenv("TOKGATE_FUZZ_TARGET");
    return tokgate::test::fuzz_targets().at(name == nullptr ? "input" : name);
  }();
  return target;
}

}  // namespace

// The plugins must be loaded before libFuzzer counts the code that it can cover.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  chosen();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen()({reinterpret_cast<const char*>(data), size});
  return 0;
}
