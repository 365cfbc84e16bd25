#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "host/plugins.hpp"
#include "input/pieces.hpp"
#include "read/format_reader.hpp"
#include "read/markers.hpp"

namespace tokgate {

/// The format plugins that read, made ready for many inputs.
struct Formats {
  std::vector<const Plugin*> plugins;
  Muted muted;
  /// Positions in `plugins`, in the order in which they may claim a JSON object or a table: those
  /// that were chosen, then those that were loaded later.
  std::vector<std::size_t> precedence;
  ToolWords tools;
  /// A list that hints at a crash, one that hints at a command line, and one for each plugin.
  Markers markers;
  const Catalog& metrics;
  Audience audience;
};

/// What becomes of the formats that weren't chosen.
enum class Unchosen { muted, absent };

/// No ids choose all.
Formats formats_of(const Plugins& plugins, const std::vector<std::string>& ids, Unchosen unchosen);

/// Offers each piece of one input to the plugins that it is due to.
class Dispatcher : public PieceSink {
 public:
  /// `trace` may be null.
  Dispatcher(const RunFile& file, const Formats& formats, Trace* trace);

  std::uint64_t marks_in(std::string_view text) const override {
    return formats_.markers.find(text);
  }
  bool may_be_output(std::string_view text) const override;
  void see(const Line& line) override;
  void line(const Line& line) override;
  bool record(const Framing& framing, const tokgate_value& value) override;
  void rowless_table(std::uint64_t line) override;
  void broken_row(std::uint64_t header_line, std::uint64_t line) override;
  void broken_json(std::uint64_t line, const tokgate_value& remains) override;
  void unclosed_array(std::uint64_t line) override;
  void incomplete(std::uint64_t line, std::string_view reason) override;
  void warn(std::uint64_t line, std::string message) override { collector_.warn(line, message); }

  /// `lines` is how many the input had.
  Reading finish(std::uint64_t lines);
  /// The last one that isn't empty, or 0.
  std::uint64_t last_line() const { return last_line_; }
  Collector& collector() { return collector_; }

 private:
  struct Damage {
    std::uint64_t line = 0;
    const Plugin* plugin = nullptr;  ///< Null while it isn't known to be a result's.
    const char* what = "";
    std::string keys{};  ///< Those that a broken JSON object starts with.
  };

  /// Both return whether it was claimed. `due` has a bit for each reader, as far as they go.
  bool offer(std::size_t position, const tokgate_piece& piece);
  bool offer_line(const Line& line, std::uint64_t due);
  /// Returns the plugin that claims it, or null.
  const Plugin* offer_record(const Framing& framing, const tokgate_value& value);
  void explain_keys(const Plugin& plugin, const Framing& framing, const tokgate_value& value);
  void take_output(std::uint64_t line);
  void take_json(const Plugin& plugin, const tokgate_value& value);
  const Plugin* recognise(const tokgate_value& remains) const;
  void add(Damage damage);
  /// Both return a line that no result answers for, or 0.
  std::uint64_t blame_damage();
  std::uint64_t blame_crashes();
  bool run_completes(std::uint64_t line) const;
  const Plugin* plugin_run_at(std::uint64_t line) const;

  const Formats& formats_;
  Trace* trace_;
  LogContext log_context_;
  Collector collector_;
  std::vector<std::unique_ptr<FormatReader>> readers_;
  std::uint64_t awake_ = 0;  ///< As marks: the readers that want the next line.

  std::vector<const Plugin*> offered_to_;  ///< The latest line, for the trace.
  std::map<std::uint64_t, const Plugin*> table_owners_;
  std::string incomplete_;
  std::vector<Damage> damage_;
  std::map<std::string, const Plugin*> json_owners_;  ///< By the first keys of their objects.
  const Plugin* json_owner_ = nullptr;                ///< Of the latest object that was claimed.
  bool after_json_ = false;                           ///< The latest piece was that object.
  bool after_broken_ = false;                         ///< The latest piece was a broken object.
  std::uint64_t first_line_ = 0;
  std::uint64_t last_line_ = 0;
};

}  // namespace tokgate
