#pragma once

#include <cstdint>
#include <string>

#include "input/bytes.hpp"
#include "input/line.hpp"
#include "tokgate/plugin.h"

namespace tokgate {

class LargeJson;

struct Framing {
  std::uint32_t kind;             ///< A TOKGATE_PIECE_ kind.
  std::uint32_t flags;            ///< TOKGATE_PIECE_ flags.
  const char* layout;             ///< The syntax, such as "csv".
  LargeJson* large = nullptr;     ///< Has the members of its long arrays.
  std::uint64_t header_line = 0;  ///< Of a row's table.
};

/// Takes the input as it is framed, in order.
class PieceSink {
 public:
  virtual ~PieceSink() = default;

  /// A bit for each list of markers with a match in `text`. Only this may be called from the
  /// read-ahead thread.
  virtual std::uint64_t marks_in(std::string_view /*text*/) const { return 0; }
  /// Whether some tool may have printed it.
  virtual bool may_be_output(std::string_view /*text*/) const { return false; }
  /// Every line, before it is framed.
  virtual void see(const Line& /*line*/) {}
  virtual void line(const Line& line) = 0;
  /// A header, a row or a JSON object. Returns whether it was claimed.
  virtual bool record(const Framing& framing, const tokgate_value& value) = 0;
  /// The header that was claimed at `line` got no whole row.
  virtual void rowless_table(std::uint64_t /*line*/) {}
  /// A row of the table whose header was claimed at `header_line` is cut off or garbled.
  virtual void broken_row(std::uint64_t /*header_line*/, std::uint64_t /*line*/) {}
  /// A JSON object is cut off or garbled. `remains` has the members before the damage.
  virtual void broken_json(std::uint64_t /*line*/, const tokgate_value& /*remains*/) {}
  /// The array that opens at `line` had claimed elements, and never closes.
  virtual void unclosed_array(std::uint64_t /*line*/) {}
  /// The input itself says at `line` that a part of it is missing.
  virtual void incomplete(std::uint64_t /*line*/, std::string_view /*reason*/) {}
  virtual void warn(std::uint64_t line, std::string message) = 0;
};

/// Hands an input's content to a sink, block by block.
using BlockSource = std::function<void(const BlockSink&)>;

/// Whether a second thread gets the bytes and cleans the lines. It pays for a large input. A source
/// that may wait for ever, like a pipe, can't have one: an error would have to wait for it.
enum class Pace { in_step, ahead };

/// Returns the number of lines. `name` is for errors.
std::uint64_t read_pieces(const std::string& name, const BlockSource& source, PieceSink& sink,
                          Pace pace = Pace::in_step);

/// The same for lines that are clean already, which `produce` hands to its argument.
void frame_lines(const std::string& name, const std::function<void(const LineSink&)>& produce,
                 PieceSink& sink);

}  // namespace tokgate
