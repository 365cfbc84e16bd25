#include "input/bytes.hpp"

#define ZLIB_CONST
#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "input/limits.hpp"

namespace tokgate {
namespace {

constexpr std::size_t block_size = 1 << 17;

class Blocks {
 public:
  explicit Blocks(File& file) : file_(file) {}

  /// What is left of the current block, or else the next one. It is empty at the end of the file.
  std::string_view& unread() {
    if (unread_.empty() && !ended_) {
      unread_ = {buffer_.data(), file_.read(buffer_)};
      ended_ = unread_.size() < buffer_.size();
    }
    return unread_;
  }
  std::string_view take() { return std::exchange(unread(), {}); }

 private:
  File& file_;
  std::vector<char> buffer_ = std::vector<char>(block_size);
  std::string_view unread_;
  bool ended_ = false;
};

// One call of a decompressor.
struct Step {
  std::size_t consumed;
  std::size_t produced;
  bool ends_member;
  bool is_damaged;
};
using Decompressor = std::function<Step(std::string_view in, char* out)>;

// Not gzread, which silently drops all that follows a member if the next header is damaged.
Decompressor gzip() {
  const std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* done) {
    inflateEnd(done);
    delete done;
  });
  constexpr int gzip_window = 16 + MAX_WBITS;
  if (inflateInit2(stream.get(), gzip_window) != Z_OK) throw std::bad_alloc();
  return [stream](std::string_view in, char* out) {
    stream->next_in = reinterpret_cast<const Bytef*>(in.data());
    stream->avail_in = static_cast<uInt>(in.size());
    stream->next_out = reinterpret_cast<Bytef*>(out);
    stream->avail_out = block_size;
    const int status = inflate(stream.get(), Z_NO_FLUSH);
    if (status == Z_STREAM_END) inflateReset(stream.get());
    return Step{in.size() - stream->avail_in, block_size - stream->avail_out,
                status == Z_STREAM_END, status < 0 && status != Z_BUF_ERROR};
  };
}

Decompressor zstd() {
  const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                         ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  return [context](std::string_view in, char* out) {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out, block_size, 0};
    const std::size_t status = ZSTD_decompressStream(context.get(), &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    return Step{from.pos, to.pos, status == 0, ZSTD_isError(status) != 0};
  };
}

// Several members may follow each other, as from `gzip >> log.gz`, and then zeros, as from `dd`.
// Returns what is wrong with the data, if anything.
const char* decompress(Blocks& blocks, const Decompressor& decompressor, const BlockSink& sink) {
  std::vector<char> out(block_size);
  for (Step step{}; !step.ends_member || blocks.unread().find_first_not_of('\0') == 0;) {
    std::string_view& in = blocks.unread();
    step = decompressor(in, out.data());
    if (step.is_damaged) return "damaged";
    if (in.empty() && step.produced == 0 && !step.ends_member) return "cut off";
    in.remove_prefix(step.consumed);
    sink({out.data(), step.produced});
  }
  while (!blocks.unread().empty()) {
    if (blocks.take().find_first_not_of('\0') != std::string_view::npos) return "damaged";
  }
  return nullptr;
}

void unpack(File& file, const BlockSink& sink) {
  Blocks blocks(file);
  std::uint64_t unpacked = 0;
  const BlockSink counting = [&](std::string_view block) {
    unpacked += block.size();
    if (unpacked >
        std::max<std::uint64_t>(max_unpacked_mib << 20, max_expansion * file.bytes_read())) {
      throw Error(
          {file.name()},
          fmt::format("it unpacks to more than the limit of {} MiB, and {} times its own size",
                      max_unpacked_mib, max_expansion),
          "check that this is a benchmark's output. If so, unpack it into a pipe, and give - as "
          "the run");
    }
    sink(block);
  };
  const std::string_view start = blocks.unread();
  const bool is_gzip = start.starts_with("\x1f\x8b");
  // pzstd starts with a skippable frame.
  if (!is_gzip && !start.starts_with("\x28\xb5\x2f\xfd") && !start.starts_with("P*M\x18")) {
    while (!blocks.unread().empty()) sink(blocks.take());
  } else if (const char* fault = decompress(blocks, is_gzip ? gzip() : zstd(), counting)) {
    throw Error({file.name()}, fmt::format("its {} data is {}", is_gzip ? "gzip" : "zstd", fault),
                "copy or download the file again");
  }
}

}  // namespace

void read_blocks(File& file, const BlockSink& sink) {
  constexpr std::uint64_t harmless = 1 << 20;
  // Standard input, under any name, can't be opened anew.
  bool can_look_ahead =
      file.size() && file.name() != display_name("-") && !file.name().starts_with("/dev/");
  std::uint64_t passed = 0;
  unpack(file, [&](std::string_view block) {
    passed += block.size();
    // This may be a decompression bomb. A pass that only unpacks reaches the limit in seconds,
    // where parsing up to it would take minutes.
    if (passed > harmless + max_expansion * file.bytes_read() &&
        std::exchange(can_look_ahead, false)) {
      File again = File::open(file.name());
      unpack(again, [](std::string_view /*block*/) {});
    }
    sink(block);
  });
}

}  // namespace tokgate
