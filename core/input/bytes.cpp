#include "input/bytes.hpp"

#define ZLIB_CONST
#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "input/limits.hpp"

namespace tokgate {
namespace {

constexpr std::size_t block_size = 1 << 17;

class Blocks {
 public:
  explicit Blocks(File& file) : file_(file) { next(); }

  std::string_view current() const { return {buffer_.data(), size_}; }
  void next() { size_ = file_.read(buffer_); }

  [[noreturn]] void damaged(const std::string& kind, const std::string& cause) const {
    throw Error({file_.name()}, "its " + kind + " data is " + cause,
                "copy or download the file again");
  }

 private:
  File& file_;
  std::vector<char> buffer_ = std::vector<char>(block_size);
  std::size_t size_ = 0;
};

void unpack_gzip(Blocks& blocks, const BlockSink& sink) {
  constexpr int gzip_window = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> release(&stream, inflateEnd);
  std::vector<char> out(block_size);
  int status = Z_OK;
  for (; !blocks.current().empty(); blocks.next()) {
    stream.next_in = reinterpret_cast<const Bytef*>(blocks.current().data());
    stream.avail_in = static_cast<uInt>(blocks.current().size());
    do {
      // `gzip >> log.gz` gives several members in a row.
      if (status == Z_STREAM_END) inflateReset(&stream);
      stream.next_out = reinterpret_cast<Bytef*>(out.data());
      stream.avail_out = block_size;
      status = inflate(&stream, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
        blocks.damaged("gzip", "damaged");
      }
      sink({out.data(), block_size - stream.avail_out});
    } while (stream.avail_in > 0 || (stream.avail_out == 0 && status != Z_STREAM_END));
  }
  if (status != Z_STREAM_END) blocks.damaged("gzip", "cut off");
}

void unpack_zstd(Blocks& blocks, const BlockSink& sink) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                        ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  std::vector<char> buffer(block_size);
  std::size_t due = 0;
  for (; !blocks.current().empty(); blocks.next()) {
    ZSTD_inBuffer in{blocks.current().data(), blocks.current().size(), 0};
    for (bool more = true; more;) {
      ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
      due = ZSTD_decompressStream(context.get(), &out, &in);
      if (ZSTD_isError(due) != 0) blocks.damaged("zstd", "damaged");
      sink({buffer.data(), out.pos});
      more = in.pos < in.size || (out.pos == out.size && due != 0);
    }
  }
  if (due != 0) blocks.damaged("zstd", "cut off");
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
  if (blocks.current().starts_with("\x1f\x8b")) return unpack_gzip(blocks, counting);
  if (blocks.current().starts_with("\x28\xb5\x2f\xfd")) return unpack_zstd(blocks, counting);
  for (; !blocks.current().empty(); blocks.next()) sink(blocks.current());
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
    // Unpacking alone finds the limit in seconds, where reading up to it would take minutes.
    if (passed > harmless + max_expansion * file.bytes_read() &&
        std::exchange(can_look_ahead, false)) {
      File again = File::open(file.name());
      unpack(again, [](std::string_view /*block*/) {});
    }
    sink(block);
  });
}

}  // namespace tokgate
