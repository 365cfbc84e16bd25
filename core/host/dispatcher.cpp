#include "host/dispatcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "tokgate/crash.hpp"
#include "tokgate/text.hpp"

namespace tokgate {
namespace {

// The lists of markers. Those of the plugins follow these two.
constexpr std::size_t crash_list = 0;
constexpr std::size_t command_list = 1;
constexpr std::size_t first_plugin_list = 2;

bool has_marker(const Plugin& plugin, std::string_view text) {
  return std::any_of(plugin.markers.begin(), plugin.markers.end(),
                     [&](const std::string& marker) { return sdk::contains(text, marker); });
}

tokgate_piece piece_of(std::uint32_t kind, std::uint32_t flags, std::uint64_t line) {
  tokgate_piece piece{};
  piece.size = sizeof(tokgate_piece);
  piece.kind = kind;
  piece.flags = flags;
  piece.line = line;
  return piece;
}

}  // namespace

Formats formats_of(const Plugins& plugins, const std::vector<std::string>& ids, Unchosen unchosen) {
  Muted muted;
  std::vector<const Plugin*> chosen;
  std::vector<std::string> programs;
  std::vector<std::vector<std::string>> markers(first_plugin_list);
  std::vector<std::string> hints{"bench"};
  for (const Plugin& plugin : plugins.all) {
    const bool is_chosen = ids.empty() || std::find(ids.begin(), ids.end(), plugin.id) != ids.end();
    const bool may_be_muted = unchosen == Unchosen::muted && plugin.is_bundled();
    if (!plugin.format || (!is_chosen && !may_be_muted)) continue;
    if (!is_chosen) muted.insert(&plugin);
    chosen.push_back(&plugin);
    markers.push_back(plugin.markers);
    for (const std::string& program : plugin.programs) {
      programs.push_back(program);
      const std::string name(sdk::file_name(sdk::before(program, " ")));
      if (!program.starts_with("./")) {
        hints.push_back(name);
      } else {
        hints.insert(hints.end(), {"/" + name, "\\" + name});
      }
    }
  }
  markers[crash_list].assign(sdk::crash_markers.begin(), sdk::crash_markers.end());
  markers[command_list] = hints;
  return {std::move(chosen), std::move(muted), std::move(programs), Markers(markers),
          plugins.metrics};
}

Dispatcher::Dispatcher(const RunFile& file, const Formats& formats, Trace* trace)
    : markers_(formats.markers),
      muted_(formats.muted),
      trace_(trace),
      captions_(formats.programs),
      collector_(file, formats.metrics, formats.muted, captions_, trace) {
  readers_.reserve(formats.plugins.size());
  for (const Plugin* plugin : formats.plugins)
    readers_.push_back(std::make_unique<FormatReader>(*plugin, collector_));
}

void Dispatcher::see(const Line& line) {
  if (trace_ != nullptr) trace_->see(line);
}

bool Dispatcher::offer(std::size_t position, const tokgate_piece& piece) {
  FormatReader& reader = *readers_[position];
  const bool claimed = reader.offer(piece);
  if (reader.awake()) awake_ |= Markers::bit_of(first_plugin_list + position);
  if (claimed && !reader.plugin().is_bundled()) dropped_in_line_ = piece.line;
  if (claimed && trace_ != nullptr)
    trace_->claim(reader.plugin(), piece, muted_.contains(&reader.plugin()));
  return claimed;
}

bool Dispatcher::offer_line(const Line& line, std::uint64_t due) {
  constexpr std::size_t first_sharing = Markers::last_bit - first_plugin_list;
  tokgate_piece piece =
      piece_of(TOKGATE_PIECE_LINE, line.unterminated ? TOKGATE_PIECE_UNTERMINATED : 0, line.number);
  piece.text = sdk::borrow(line.text);
  bool claimed = false;
  for (; due != 0; due &= due - 1) {
    const auto first = static_cast<std::size_t>(std::countr_zero(due));
    const bool is_shared = first == first_sharing;
    for (std::size_t i = first; i < (is_shared ? readers_.size() : first + 1); ++i) {
      const FormatReader& reader = *readers_[i];
      if (is_shared && !reader.awake() && !has_marker(reader.plugin(), line.text)) continue;
      if (trace_ != nullptr && reader.takes(piece.kind)) offered_to_.push_back(&reader.plugin());
      claimed = offer(i, piece) || claimed;
    }
  }
  return claimed;
}

void Dispatcher::line(const Line& line) {
  if (!line.text.empty()) last_line_ = line.number;
  const std::uint64_t marks = line.is_marked ? line.marks : marks_in(line.text);
  if (captions_.take_command(line, (marks & Markers::bit_of(command_list)) != 0)) {
    if (trace_ != nullptr) trace_->withheld(line, "it was taken for a command line");
    return;
  }
  if ((marks & Markers::bit_of(crash_list)) != 0 && sdk::is_crash(line.text))
    crash_line_ = line.number;
  // What a shell was told is no tool's output, whatever it quotes.
  if (line.text.starts_with("$ ") || line.text.starts_with("##[")) {
    if (trace_ != nullptr)
      trace_->withheld(line, "it was typed at a shell, or is a CI runner's own");
    return captions_.take_text(line);
  }
  const std::uint64_t due = (marks | std::exchange(awake_, 0)) >> first_plugin_list;
  offered_to_.clear();
  if (due != 0 && offer_line(line, due)) return captions_.take_output(line.number);
  if (trace_ != nullptr) trace_->unclaimed(line, offered_to_);
  // Bundled plugins know all of their tools' lines. Others often read only a part of a summary.
  if (line.number == dropped_in_line_ + 1 && dropped_in_line_ != 0 && !line.text.starts_with('#') &&
      has_measurement(line.text)) {
    dropped_in_line_ = line.number;
    return captions_.take_output(line.number);
  }
  captions_.take_text(line);
}

bool Dispatcher::record(const Framing& framing, const tokgate_value& value) {
  last_line_ = value.line;
  tokgate_piece piece = piece_of(framing.kind, framing.flags, value.line);
  piece.value = &value;
  bool claimed = false;
  collector_.set_layout(framing.layout);
  for (std::size_t i = 0; i < readers_.size(); ++i) {
    if (!offer(i, piece)) continue;
    claimed = true;
    if (framing.kind == TOKGATE_PIECE_HEADER) table_owners_[value.line] = &readers_[i]->plugin();
  }
  collector_.set_layout("text");
  if (claimed) captions_.take_output(value.line);
  if (!claimed && trace_ != nullptr) trace_->unclaimed(framing, value);
  return claimed;
}

// The other runs of a log must not cover for one that died.
void Dispatcher::rowless_table(std::uint64_t line) {
  const std::uint64_t result = collector_.begin(*table_owners_.at(line), line, 0);
  collector_.set(result, TOKGATE_SET_INVALID, {},
                 "its table has a header but no whole row, so the benchmark failed or was cut off");
  if (!muted_.contains(table_owners_.at(line))) ++rowless_tables_;
}

void Dispatcher::incomplete(std::uint64_t line, std::string_view reason) {
  if (!incomplete_.empty()) return;
  incomplete_ =
      fmt::format("{} at line {}, so later results and failures are missing", reason, line);
  warn(line,
       fmt::format("{} here. Have the job write the benchmark's output to a file, and read that",
                   reason));
}

Reading Dispatcher::finish(std::uint64_t lines) {
  captions_.finish();
  for (const auto& reader : readers_) reader->finish(lines);
  if (crash_line_ > captions_.last_result())
    warn(crash_line_, "a program crashed here, so later results may be missing");
  Reading reading = collector_.finish();
  if (trace_ != nullptr) trace_->finish();
  if (reading.results.size() == rowless_tables_) {
    for (const Result& failed : std::exchange(reading.results, {}))
      reading.warnings.push_back({failed.invalid, failed.source});
  }
  for (Result& result : reading.results) {
    if (result.invalid.empty()) result.invalid = incomplete_;
  }
  return reading;
}

}  // namespace tokgate
