#pragma once

#include <functional>
#include <string_view>

#include "disk/file.hpp"

namespace tokgate {

using BlockSink = std::function<void(std::string_view)>;

/// Passes on the content of `file` block by block, unpacked if it is gzip or zstd.
void read_blocks(File& file, const BlockSink& sink);

}  // namespace tokgate
