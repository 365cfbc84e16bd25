#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "host/format_reader.hpp"
#include "host/markers.hpp"
#include "host/plugins.hpp"
#include "input/pieces.hpp"

namespace tokgate {

/// The format plugins that read, made ready for many inputs.
struct Formats {
  std::vector<const Plugin*> plugins;
  Muted muted;
  std::vector<std::string> programs;
  /// A list for each plugin, one that hints at a crash, and a last one at a command line.
  Markers markers;
  const Catalog& metrics;
};

/// What becomes of the bundled formats that weren't chosen. Others never read.
enum class Unchosen { muted, absent };

/// No ids choose all.
Formats formats_of(const Plugins& plugins, const std::vector<std::string>& ids, Unchosen unchosen);

/// Offers each piece of one input to the plugins that it is due to.
class Dispatcher : public PieceSink {
 public:
  /// `trace` may be null.
  Dispatcher(const RunFile& file, Formats& formats, Trace* trace);

  void see(const Line& line) override;
  void line(const Line& line) override;
  bool record(const Framing& framing, const tokgate_value& value) override;
  void rowless_table(std::uint64_t line) override;
  void incomplete(std::uint64_t line, std::string_view reason) override;
  void warn(std::uint64_t line, std::string message) override { collector_.warn(line, message); }

  /// `lines` is how many the input had.
  Reading finish(std::uint64_t lines);
  /// The last one that isn't empty, or 0.
  std::uint64_t last_line() const { return last_line_; }

 private:
  bool offer(FormatReader& reader, const tokgate_piece& piece);

  Markers& markers_;
  const Muted& muted_;
  Trace* trace_;
  Captions captions_;
  Collector collector_;
  std::deque<FormatReader> readers_;

  std::map<std::uint64_t, const Plugin*> table_owners_;
  std::string incomplete_;
  std::size_t rowless_tables_ = 0;
  std::uint64_t last_line_ = 0;
  std::uint64_t crash_line_ = 0;
  std::uint64_t dropped_in_line_ = 0;  ///< The last one of a tool whose plugin isn't bundled.
};

}  // namespace tokgate
