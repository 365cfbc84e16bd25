#include "read/dispatcher.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>
#include <utility>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "input/notebook.hpp"
#include "read/unread_keys.hpp"
#include "read/wrappers.hpp"

namespace tokgate {
namespace {

// The lists of markers. Those of the plugins follow these two.
constexpr std::size_t crash_list = 0;
constexpr std::size_t command_list = 1;
constexpr std::size_t first_plugin_list = 2;

bool has_marker(const Plugin& plugin, std::string_view text) {
  return std::ranges::any_of(
      plugin.markers, [&](const std::string& marker) { return sdk::contains(text, marker); });
}

tokgate_piece piece_of(std::uint32_t kind, std::uint32_t flags, std::uint64_t line,
                       const tokgate_value* value) {
  tokgate_piece piece{};
  piece.size = sizeof(tokgate_piece);
  piece.kind = kind;
  piece.flags = flags;
  piece.line = line;
  piece.value = value;
  return piece;
}

std::string first_keys(const tokgate_value& object) {
  if (object.first == nullptr || object.first->next == nullptr) return {};
  return fmt::format("{} {}", sdk::view(object.first->key), sdk::view(object.first->next->key));
}

// Each one costs a search through all results, and one is enough to fail the gate.
constexpr std::size_t max_blamed = 100;

}  // namespace

Formats formats_of(const Plugins& plugins, const std::vector<std::string>& ids, Unchosen unchosen) {
  Muted muted;
  std::vector<const Plugin*> chosen;
  ToolWords tools;
  Audience audience;
  std::vector<std::vector<std::string>> markers(first_plugin_list);
  std::vector<std::string> hints{"bench"};
  for (const Plugin& plugin : plugins.all) {
    const bool is_chosen = ids.empty() || contains(ids, plugin.id);
    for (const auto& [kind, glob] : plugin.words) tools.add(kind, glob);
    if (plugin.listener) audience.listeners.push_back(&plugin);
    if (!plugin.format || (!is_chosen && unchosen == Unchosen::absent)) continue;
    if (!is_chosen) muted.insert(&plugin);
    chosen.push_back(&plugin);
    markers.push_back(plugin.markers);
    for (const std::string& program : plugin.programs) {
      tools.programs.push_back(program);
      const std::string name(sdk::file_name(sdk::before(program, " ")));
      if (!program.starts_with("./")) {
        hints.push_back(name);
      } else {
        hints.insert(hints.end(), {"/" + name, "\\" + name});
      }
    }
  }
  markers[crash_list] = Crashes::markers(tools);
  markers[command_list] = hints;
  std::vector<std::size_t> precedence(chosen.size());
  std::iota(precedence.begin(), precedence.end(), 0);
  const auto rank = [&](std::size_t i) {
    return std::pair(!muted.contains(chosen[i]), chosen[i]->load_order);
  };
  std::ranges::sort(precedence, [&](std::size_t a, std::size_t b) { return rank(a) > rank(b); });
  return {std::move(chosen), std::move(muted), std::move(precedence), std::move(tools),
          Markers(markers),  plugins.metrics,  std::move(audience)};
}

Dispatcher::Dispatcher(const RunFile& file, const Formats& formats, Trace* trace)
    : formats_(formats),
      trace_(trace),
      log_context_(formats.tools),
      collector_(file, formats.metrics, formats.muted, formats.audience, log_context_, trace) {
  readers_.reserve(formats.plugins.size());
  for (const Plugin* plugin : formats.plugins)
    readers_.push_back(std::make_unique<FormatReader>(*plugin, collector_));
}

bool Dispatcher::may_be_output(std::string_view text) const {
  return marks_in(text) >> first_plugin_list != 0;
}

void Dispatcher::see(const Line& line) {
  if (trace_ != nullptr) trace_->see(line);
}

bool Dispatcher::offer(std::size_t position, const tokgate_piece& piece) {
  FormatReader& reader = *readers_[position];
  const bool claimed = reader.offer(piece);
  if (reader.awake()) awake_ |= Markers::bit_of(first_plugin_list + position);
  if (claimed && trace_ != nullptr)
    trace_->claim(reader.plugin(), piece, formats_.muted.contains(&reader.plugin()));
  return claimed;
}

bool Dispatcher::offer_line(const Line& line, std::uint64_t due) {
  constexpr std::size_t first_sharing = Markers::last_bit - first_plugin_list;
  tokgate_piece piece = piece_of(
      TOKGATE_PIECE_LINE, line.unterminated ? TOKGATE_PIECE_UNTERMINATED : 0, line.number, nullptr);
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

void Dispatcher::take_output(std::uint64_t line) {
  log_context_.take_output(line);
  collector_.crashes().take_output(line);
}

[[gnu::flatten]] void Dispatcher::line(const Line& line) {
  if (!line.text.empty()) {
    last_line_ = line.number;
    after_json_ = false;
    after_broken_ = after_broken_ && line.number == damage_.back().line;
    if (first_line_ == 0) first_line_ = line.number;
  }
  const std::uint64_t marks = line.is_marked ? line.marks : marks_in(line.text);
  if (log_context_.take_command(line, (marks & Markers::bit_of(command_list)) != 0)) {
    if (trace_ != nullptr) trace_->withheld(line, "it was taken for a command line");
    return collector_.crashes().take_output(line.number);
  }
  if ((marks & Markers::bit_of(crash_list)) != 0) collector_.crashes().consider(line);
  // What a shell was told is no tool's output, whatever it quotes.
  if (line.text.starts_with("$ ") || line.text.starts_with("##[")) {
    if (trace_ != nullptr)
      trace_->withheld(line, "it was typed at a shell, or is a CI runner's own");
    collector_.crashes().take_output(line.number);
    return log_context_.take_text(line);
  }
  const std::uint64_t due = (marks | std::exchange(awake_, 0)) >> first_plugin_list;
  offered_to_.clear();
  if (due != 0 && offer_line(line, due)) return take_output(line.number);
  if (trace_ != nullptr) trace_->unclaimed(line, offered_to_);
  log_context_.take_text(line);
  collector_.crashes().take_text(line);
}

const Plugin* Dispatcher::offer_record(const Framing& framing, const tokgate_value& value) {
  const tokgate_piece piece = piece_of(framing.kind, framing.flags, value.line, &value);
  const bool is_row = framing.kind == TOKGATE_PIECE_ROW || framing.kind == TOKGATE_PIECE_RAGGED_ROW;
  const Plugin* table_owner = is_row ? table_owners_.at(framing.header_line) : nullptr;
  for (const std::size_t position : formats_.precedence) {
    const Plugin& plugin = readers_[position]->plugin();
    // One that was chosen may need it whole.
    if (framing.kind == TOKGATE_PIECE_LARGE_JSON && formats_.muted.contains(&plugin)) break;
    if (offer(position, piece)) {
      if (trace_ != nullptr) explain_keys(plugin, framing, value);
      return &plugin;
    }
    if (&plugin == table_owner) break;
  }
  return nullptr;
}

void Dispatcher::explain_keys(const Plugin& plugin, const Framing& framing,
                              const tokgate_value& value) {
  const std::string shape = first_keys(value);
  if ((framing.kind & (TOKGATE_PIECE_ROW | TOKGATE_PIECE_JSON | TOKGATE_PIECE_NESTED_JSON)) == 0 ||
      formats_.muted.contains(&plugin) || !trace_->wants_keys(plugin, shape))
    return;
  const auto unread = unread_keys(value, [&] {
    const Muted none;
    LogContext log_context(formats_.tools);
    Collector scratch({collector_.name(), {}, {}}, formats_.metrics, none, formats_.audience,
                      log_context, nullptr);
    FormatReader reader(plugin, scratch);
    if (framing.kind == TOKGATE_PIECE_ROW)
      reader.offer(piece_of(TOKGATE_PIECE_HEADER, 0, value.line, &value));
    reader.offer(piece_of(framing.kind, 0, value.line, &value));
    reader.finish(UINT64_MAX);
    return scratch.finish();
  });
  if (unread) trace_->unread(plugin, shape, *unread);
}

bool Dispatcher::record(const Framing& framing, const tokgate_value& value) {
  const bool is_json = framing.kind == TOKGATE_PIECE_JSON;
  if (is_json && read_notebook(collector_.name(), value, *this)) return true;
  last_line_ = value.line;
  if (first_line_ == 0) first_line_ = value.line;
  after_json_ = false;
  collector_.set_layout(framing.layout);
  collector_.set_large_json(framing.large);
  const Plugin* owner = offer_record(framing, value);
  if (owner == nullptr && is_json) {
    offer_wrapped(value, [&](const tokgate_value& inner, const Fields& around) {
      collector_.set_outer_dimensions(&around);
      const Plugin* found = offer_record({TOKGATE_PIECE_NESTED_JSON, 0, framing.layout}, inner);
      collector_.set_outer_dimensions(nullptr);
      if (found != nullptr) owner = found;
      return found != nullptr;
    });
  }
  if (owner != nullptr && framing.kind == TOKGATE_PIECE_HEADER) table_owners_[value.line] = owner;
  if (owner != nullptr && (is_json || framing.large != nullptr)) take_json(*owner, value);
  after_broken_ = false;
  collector_.set_layout("text");
  collector_.set_large_json(nullptr);
  if (owner != nullptr) take_output(value.line);
  if (owner == nullptr && trace_ != nullptr) trace_->unclaimed(framing, value);
  return owner != nullptr;
}

// The other runs of a log must not cover for one that died.
void Dispatcher::rowless_table(std::uint64_t line) {
  const std::uint64_t result = collector_.begin(*table_owners_.at(line), line, 0);
  if (collector_.is_counting()) return;
  collector_.set(result, TOKGATE_SET_INVALID, {},
                 "its table has a header but no whole row, so the benchmark failed or was cut off");
}

void Dispatcher::add(Damage damage) {
  // Broken JSON in a model's text must not crowd out a broken result.
  if (damage_.size() == max_blamed) damage_.erase(damage_.begin() + max_blamed / 2);
  damage_.push_back(std::move(damage));
}

void Dispatcher::broken_row(std::uint64_t header_line, std::uint64_t line) {
  add({line, table_owners_.at(header_line), "its row at line {} is cut off or garbled"});
}

void Dispatcher::unclosed_array(std::uint64_t line) {
  add({std::max(line, last_line_), json_owner_,
       "its JSON array is still open at line {}, so it crashed or was cut off"});
}

void Dispatcher::take_json(const Plugin& plugin, const tokgate_value& value) {
  if (after_broken_ && damage_.back().plugin == nullptr) damage_.back().plugin = &plugin;
  if (std::exchange(json_owner_, &plugin) != &plugin)
    json_owners_.emplace(first_keys(value), &plugin);
  after_json_ = true;
}

// Readers of their own are asked, so that no figure of half an object reaches a result.
const Plugin* Dispatcher::recognise(const tokgate_value& remains) const {
  if (remains.first == nullptr) return nullptr;
  const tokgate_piece piece = piece_of(TOKGATE_PIECE_JSON, 0, remains.line, &remains);
  for (const std::size_t position : formats_.precedence) {
    const auto& reader = readers_[position];
    if (!reader->takes(piece.kind)) continue;
    const Muted muted{&reader->plugin()};
    LogContext log_context(formats_.tools);
    Collector scratch({collector_.name(), {}, {}}, formats_.metrics, muted, formats_.audience,
                      log_context, nullptr);
    if (FormatReader(reader->plugin(), scratch).offer(piece)) return &reader->plugin();
  }
  return nullptr;
}

// It was a result if a plugin knows what is left of it, or if it stands next to one, or starts as
// one does.
void Dispatcher::broken_json(std::uint64_t line, const tokgate_value& remains) {
  if (first_line_ == 0) first_line_ = line;
  const Plugin* plugin = after_json_ ? json_owner_ : recognise(remains);
  add({line, plugin, "its JSON at line {} is cut off or garbled", first_keys(remains)});
  after_broken_ = true;
}

std::uint64_t Dispatcher::blame_damage() {
  std::uint64_t unowned = 0;
  for (const Damage& damage : damage_) {
    const Plugin* plugin = damage.plugin;
    if (plugin == nullptr && !damage.keys.empty() && json_owners_.contains(damage.keys))
      plugin = json_owners_.at(damage.keys);
    if (plugin != nullptr) {
      collector_.blame(damage.line, plugin, fmt::format(fmt::runtime(damage.what), damage.line));
    } else if (damage.line == first_line_) {
      unowned = damage.line;
    }
  }
  return unowned;
}

// Whether figures follow before the next command line or heading.
bool Dispatcher::run_completes(std::uint64_t line) const {
  const std::uint64_t next = collector_.result_from(line);
  if (next == 0) return false;
  const ShownCommand* command = log_context_.command_at(next);
  const Title* title = log_context_.title_at(next);
  return (command == nullptr || command->line < line) &&
         (title == nullptr || title->level == 0 || title->line < line);
}

// The plugin whose tool was started above `line`, and has given no result.
const Plugin* Dispatcher::plugin_run_at(std::uint64_t line) const {
  const ShownCommand* command = log_context_.command_at(line);
  if (command == nullptr || command->first_result != 0) return nullptr;
  for (const Plugin* plugin : formats_.plugins) {
    if (contains(plugin->programs, command->text.program)) return plugin;
  }
  return nullptr;
}

std::uint64_t Dispatcher::blame_crashes() {
  std::size_t blamed = 0;
  for (const Crashes::Sign& sign : collector_.crashes().signs()) {
    if (!sign.is_fatal && run_completes(sign.line)) continue;
    if (collector_.results() == 0) {
      warn(sign.line, "a program crashed here");
      return sign.line;
    }
    collector_.blame(sign.line, plugin_run_at(sign.line),
                     fmt::format("a program crashed at line {}", sign.line));
    if (++blamed == max_blamed) break;
  }
  return 0;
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
  log_context_.finish();
  for (const auto& reader : readers_) reader->finish(lines);
  const std::uint64_t cut = blame_damage();
  const std::uint64_t crash = blame_crashes();
  Reading reading = collector_.finish();
  reading.unowned_damage = std::max(cut, crash);
  if (trace_ != nullptr) trace_->finish();
  for (Result& result : reading.results) {
    if (result.invalid.empty()) result.invalid = incomplete_;
  }
  return reading;
}

}  // namespace tokgate
