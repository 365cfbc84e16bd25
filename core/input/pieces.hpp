#pragma once

#include <cstdint>
#include <string>

#include "input/line.hpp"
#include "tokgate/plugin.h"

namespace tokgate {

/// Takes the input as it is framed, in order.
class PieceSink {
 public:
  virtual ~PieceSink() = default;

  virtual void line(const Line& line) = 0;
  /// A header, a row or a JSON object, by its TOKGATE_PIECE_ kind. Returns whether it was claimed.
  virtual bool record(std::uint32_t kind, std::uint32_t flags, const tokgate_value& value) = 0;
  /// The last header that was claimed got no whole row.
  virtual void rowless_table(std::uint64_t line) = 0;
  virtual void warn(std::uint64_t line, std::string message) = 0;
};

/// Reads a file, or standard input for `-`.
void read_pieces(const std::string& path, PieceSink& sink);

}  // namespace tokgate
