#include "read/trace.hpp"

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "context/line_kind.hpp"
#include "context/secrets.hpp"

namespace tokgate {
namespace {

// A huge log must not fill memory with its explanation.
constexpr std::size_t max_recent = 5000;
constexpr std::size_t max_spans = 10'000;
constexpr std::size_t max_reasons = 1000;
constexpr std::size_t longest_text = 300;

void add(LineSet& set, LineSpan span) {
  if (span.last == set.last) return;
  if (span.last > set.last) span.first = std::max(span.first, set.last + 1);
  if (!set.spans.empty() && span.first == set.spans.back().last + 1) {
    set.spans.back().last = span.last;
  } else if (set.spans.size() < max_spans) {
    set.spans.push_back(span);
  }
  set.count += span.last - span.first + 1;
  set.last = span.last;
}

std::uint64_t last_line_of(const tokgate_value& value) {
  const tokgate_value* last = value.first;
  while (last != nullptr && last->next != nullptr) last = last->next;
  return last == nullptr ? value.line : last_line_of(*last);
}

bool has_number(const tokgate_value& value) {
  for (const tokgate_value* member = value.first; member != nullptr; member = member->next) {
    if (has_number(*member)) return true;
  }
  return value.kind == TOKGATE_VALUE_NUMBER;
}

std::string excerpt(std::string_view text) {
  const std::string safe = without_secrets(text.substr(0, 4 * longest_text));
  return well_formed(safe.substr(0, longest_text)) + (safe.size() > longest_text ? "..." : "");
}

}  // namespace

void Trace::see(const Line& line) {
  explanation_.lines = std::max(explanation_.lines, line.number);
  if (recent_.size() == max_recent) recent_.pop_front();
  recent_.emplace_back(Line{line.text.substr(0, 4 * longest_text), line.number});
}

std::string Trace::text_at(std::uint64_t line) const {
  const auto found = std::find_if(recent_.rbegin(), recent_.rend(),
                                  [&](const HeldLine& held) { return held.number == line; });
  return found == recent_.rend() ? "" : excerpt(found->text);
}

void Trace::claim(const Plugin& plugin, const tokgate_piece& piece, bool is_muted) {
  const LineSpan lines{piece.line,
                       piece.value == nullptr ? piece.line : last_line_of(*piece.value)};
  if (is_muted) return drop(lines, &plugin, "--format leaves this plugin out");
  Claim& claim = explanation_.claims[plugin.id];
  claim.path = plugin.path;
  add(claim.lines, lines);
  if (!has_figure(sdk::view(piece.text))) return;
  Drop& drop = in_vain_[plugin.id];
  if (drop.plugin.empty())
    drop = {plugin.id, "it claimed this, and made no result of it", text_at(piece.line)};
  add(drop.lines, lines);
}

void Trace::count_result(const Plugin& plugin) {
  Claim& claim = explanation_.claims[plugin.id];
  claim.path = plugin.path;
  ++claim.results;
}

void Trace::caption(std::uint64_t line, const char* dimension, std::string_view text) {
  if (!text.empty() && !explanation_.log_context.contains(line))
    explanation_.log_context.emplace(line, Caption{dimension, excerpt(text)});
}

void Trace::drop(std::uint64_t line, const Plugin* plugin, std::string_view reason) {
  drop({line, line}, plugin, reason);
}

void Trace::drop(LineSpan lines, const Plugin* plugin, std::string_view reason) {
  std::pair key(plugin == nullptr ? "" : plugin->id, without_secrets(well_formed(reason)));
  if (drop_of_.size() >= max_reasons && !drop_of_.contains(key)) key = {"", "for other reasons"};
  const auto [entry, is_new] = drop_of_.emplace(key, explanation_.drops.size());
  if (is_new) explanation_.drops.push_back({key.first, key.second, text_at(lines.first)});
  add(explanation_.drops[entry->second].lines, lines);
}

void Trace::unclaimed(const Line& line, std::span<const Plugin* const> offered_to) {
  if (line.number == unclaimed_header_)
    return drop(line.number, nullptr, "no plugin claimed this header, so none is offered its rows");
  bool is_told = false;
  std::vector<std::string_view> ids;
  for (const Plugin* plugin : offered_to) {
    const auto is_in_line = [&](const std::string& marker) {
      return !marker.empty() && sdk::contains(line.text, marker);
    };
    ids.push_back(plugin->id);
    // Bundled markers are also in start-up lines and errors. An author wants to see every miss.
    if (plugin->is_bundled() || std::ranges::none_of(plugin->markers, is_in_line)) continue;
    drop(line.number, plugin, "it has a marker of this plugin, which didn't claim it");
    is_told = true;
  }
  if (is_told || !has_figure(line.text)) return;
  drop(line.number, nullptr,
       ids.empty() ? "it has a figure with a unit, but no plugin's marker"
                   : "it has a figure with a unit, but no plugin claimed it. It was offered to " +
                         sdk::join(ids, ", "));
}

void Trace::unclaimed(const Framing& framing, const tokgate_value& value) {
  if (framing.kind == TOKGATE_PIECE_JSON && has_number(value)) {
    drop({value.line, last_line_of(value)}, nullptr, "no plugin knows this JSON object");
  } else if (framing.kind == TOKGATE_PIECE_ROW) {
    drop(value.line, nullptr, "the plugin that knows this table didn't claim this row");
  } else if (framing.kind == TOKGATE_PIECE_HEADER) {
    // Any sentence with a comma is tried as a header. It comes back as a line, to be claimed still.
    const bool is_prose =
        framing.layout == std::string_view("csv") &&
        (value.first->next->next == nullptr || sdk::contains(text_at(value.line), ", "));
    if (!is_prose) unclaimed_header_ = value.line;
  }
}

bool Trace::wants_keys(const Plugin& plugin, const std::string& shape) {
  constexpr std::size_t max_shapes = 20;
  constexpr int tries = 20;
  if (tries_left_.size() == max_shapes) return false;
  int& left = tries_left_.try_emplace({plugin.id, shape}, tries).first->second;
  if (left == 0) return false;
  --left;
  return true;
}

void Trace::unread(const Plugin& plugin, const std::string& shape,
                   std::span<const std::string> keys) {
  tries_left_[{plugin.id, shape}] = 0;
  for (const std::string& key : keys) {
    std::vector<std::string>& known = explanation_.unread[plugin.id];
    const std::string shown = excerpt(key);
    if (!contains(known, shown)) known.push_back(shown);
  }
}

void Trace::finish() {
  for (auto& entry : in_vain_) {
    Drop& drop = entry.second;
    const bool has_own_reason = std::ranges::any_of(explanation_.drops, [&](const Drop& told) {
      return told.plugin == drop.plugin && told.lines.spans == drop.lines.spans;
    });
    if (explanation_.claims[drop.plugin].results == 0 && !has_own_reason)
      explanation_.drops.push_back(std::move(drop));
  }
}

void Trace::withheld(const Line& line, std::string_view reason) {
  if (has_figure(line.text)) drop(line.number, nullptr, reason);
}

}  // namespace tokgate
