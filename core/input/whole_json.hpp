#pragma once

#include "disk/file.hpp"
#include "input/pieces.hpp"

namespace tokgate {

/// A short cut for a file that is one indented JSON object, in plain ASCII: its many short lines
/// need neither cleaning nor framing. Offers the object and returns the number of lines. For any
/// other file it does nothing, and returns 0.
std::uint64_t read_whole_json(const File& file, PieceSink& sink);

}  // namespace tokgate
