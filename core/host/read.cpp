#include "host/read.hpp"

#include <fmt/format.h>

#include <deque>
#include <iterator>
#include <map>
#include <utility>

#include "host/format_reader.hpp"
#include "host/markers.hpp"
#include "host/twins.hpp"
#include "input/pieces.hpp"
#include "model/wording.hpp"
#include "tokgate/crash.hpp"
#include "tokgate/text.hpp"

namespace tokgate {
namespace {

struct Formats {
  std::vector<const Plugin*> plugins;
  std::vector<std::string> programs;
  /// A list for each plugin, one that hints at a crash, and a last one at a command line.
  std::vector<std::vector<std::string>> markers;
};

Formats formats_of(const Plugins& plugins) {
  Formats formats;
  std::vector<std::string> hints{"bench"};
  for (const Plugin& plugin : plugins.all) {
    if (!plugin.format) continue;
    formats.plugins.push_back(&plugin);
    formats.markers.push_back(plugin.markers);
    for (const std::string& program : plugin.programs) {
      formats.programs.push_back(program);
      const std::string name(sdk::file_name(sdk::before(program, " ")));
      if (!program.starts_with("./")) {
        hints.push_back(name);
      } else {
        hints.insert(hints.end(), {"/" + name, "\\" + name});
      }
    }
  }
  formats.markers.emplace_back(sdk::crash_markers.begin(), sdk::crash_markers.end());
  formats.markers.push_back(hints);
  return formats;
}

// Offers each piece of one input to the plugins that it is due to.
class Dispatcher : public PieceSink {
 public:
  Dispatcher(const RunFile& file, const Formats& formats, Markers& markers, const Catalog& metrics)
      : markers_(markers), captions_(formats.programs), collector_(file, metrics, captions_) {
    for (const Plugin* plugin : formats.plugins) readers_.emplace_back(*plugin, collector_);
  }

  void line(const Line& line) override {
    if (!line.text.empty()) last_line_ = line.number;
    const std::vector<bool>& marked = markers_.find(line.text);
    if (captions_.take_command(line, marked.back())) return;
    if (marked[readers_.size()] && sdk::is_crash(line.text)) crash_line_ = line.number;
    // What a shell was told is no tool's output, whatever it quotes.
    if (line.text.starts_with("$ ") || line.text.starts_with("##["))
      return captions_.take_text(line);
    tokgate_piece piece = piece_of(TOKGATE_PIECE_LINE,
                                   line.unterminated ? TOKGATE_PIECE_UNTERMINATED : 0, line.number);
    piece.text = sdk::borrow(line.text);
    bool claimed = false;
    for (std::size_t i = 0; i < readers_.size(); ++i) {
      if (marked[i] || readers_[i].awake()) claimed = readers_[i].offer(piece) || claimed;
    }
    if (claimed) {
      captions_.take_output(line.number);
    } else {
      captions_.take_text(line);
    }
  }

  bool record(const Framing& framing, const tokgate_value& value) override {
    last_line_ = value.line;
    tokgate_piece piece = piece_of(framing.kind, framing.flags, value.line);
    piece.value = &value;
    bool claimed = false;
    collector_.set_layout(framing.layout);
    for (FormatReader& reader : readers_) {
      if (!reader.offer(piece)) continue;
      claimed = true;
      if (framing.kind == TOKGATE_PIECE_HEADER) table_owners_[value.line] = &reader.plugin();
    }
    collector_.set_layout("text");
    if (claimed) captions_.take_output(value.line);
    return claimed;
  }

  // The other runs of a log must not cover for one that died.
  void rowless_table(std::uint64_t line) override {
    const std::uint64_t result = collector_.begin(*table_owners_.at(line), line, 0);
    collector_.set(
        result, TOKGATE_SET_INVALID, {},
        "its table has a header but no whole row, so the benchmark failed or was cut off");
    ++rowless_tables_;
  }

  void incomplete(std::uint64_t line, std::string_view reason) override {
    if (!incomplete_.empty()) return;
    incomplete_ =
        fmt::format("{} at line {}, so later results and failures are missing", reason, line);
    warn(line,
         fmt::format("{} here. Have the job write the benchmark's output to a file, and read that",
                     reason));
  }

  void warn(std::uint64_t line, std::string message) override { collector_.warn(line, message); }

  Reading finish() {
    captions_.finish();
    for (FormatReader& reader : readers_) reader.finish();
    if (crash_line_ > captions_.last_result())
      warn(crash_line_, "a program crashed here, so later results may be missing");
    Reading reading = collector_.finish();
    if (reading.results.size() == rowless_tables_) {
      for (const Result& failed : std::exchange(reading.results, {}))
        reading.warnings.push_back({failed.invalid, failed.source});
    }
    for (Result& result : reading.results) {
      if (result.invalid.empty()) result.invalid = incomplete_;
    }
    return reading;
  }

  Error no_result(const Reading& reading) const {
    const char* ran =
        "check that the benchmark ran to its end, and that both its standard output and error were "
        "saved (2>&1)";
    if (!reading.warnings.empty()) {
      const Warning& first = reading.warnings.front();
      return {first.source, "no benchmark result could be read: " + first.message, ran};
    }
    if (last_line_ == 0) return {{collector_.name()}, "it is empty", ran};
    return {{collector_.name(), last_line_},
            "the input ends here, and no plugin recognises a benchmark result in it",
            fmt::format("{}; `tokgate plugin list` shows the formats", ran)};
  }

 private:
  static tokgate_piece piece_of(std::uint32_t kind, std::uint32_t flags, std::uint64_t line) {
    tokgate_piece piece{};
    piece.size = sizeof(tokgate_piece);
    piece.kind = kind;
    piece.flags = flags;
    piece.line = line;
    return piece;
  }

  Markers& markers_;
  Captions captions_;
  Collector collector_;
  std::deque<FormatReader> readers_;

  std::map<std::uint64_t, const Plugin*> table_owners_;
  std::string incomplete_;
  std::size_t rowless_tables_ = 0;
  std::uint64_t last_line_ = 0;
  std::uint64_t crash_line_ = 0;
};

template <typename T>
void move_to(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

Reading read_runs(const std::vector<std::string>& runs, const Plugins& plugins) {
  struct Folder {
    bool has_results = false;
    std::vector<std::string> barren;
  };
  const Formats formats = formats_of(plugins);
  Markers markers(formats.markers);
  Reading all;
  std::map<std::string, Folder> folders;
  for (const RunFile& file : run_files(runs)) {
    Dispatcher dispatcher(file, formats, markers, plugins.metrics);
    read_pieces(file.path, dispatcher);
    Reading reading = dispatcher.finish();
    if (file.folder.empty()) {
      if (reading.results.empty()) throw dispatcher.no_result(reading);
    } else if (reading.results.empty()) {
      folders[file.folder].barren.push_back(file.name);
    } else {
      folders[file.folder].has_results = true;
    }
    move_to(all.results, reading.results);
    move_to(all.warnings, reading.warnings);
  }
  for (const auto& [path, folder] : folders) {
    if (folder.barren.empty()) continue;
    const std::string message =
        fmt::format("no benchmark result in {}: {}", counted(folder.barren.size(), "file"),
                    some_of(folder.barren, 5));
    if (!folder.has_results) throw Error({path}, message, "name one of the files to see why");
    all.warnings.push_back({message, {path}});
  }
  merge_twins(all.results);
  return all;
}

}  // namespace tokgate
