#include "base/wording.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "base/ranges.hpp"
#include "base/text.hpp"

namespace tokgate {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view word, std::span<const std::string> choices) {
  constexpr std::size_t longest_name = 100;
  const std::string typed = sdk::lowercase(word.substr(0, longest_name));
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const std::string& choice : choices) {
    const std::string name = sdk::lowercase(choice.substr(0, longest_name));
    const bool abbreviated = typed.size() > 2 && name.starts_with(typed);
    const std::size_t distance = std::min(edit_distance(typed, name), abbreviated ? 2 : least);
    if (distance < least && distance < typed.size()) {
      least = distance;
      nearest = &choice;
    }
  }
  if (nearest != nullptr) return fmt::format("did you mean '{}'?", *nearest);
  return choices.empty() ? "leave it out" : "use one of: " + some_of(choices, 14);
}

std::string some_of(std::span<const std::string> items, std::size_t max_items) {
  if (items.size() <= max_items) return sdk::join(items, ", ");
  return fmt::format("{} and {} more", sdk::join(items.first(max_items), ", "),
                     items.size() - max_items);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string figure_text(double value) {
  const double size = std::abs(value);
  if (size != 0 && (size < 0.1 || size >= 1e15)) return fmt::format("{:.3g}", value);
  std::string text = fmt::format("{:.{}f}", value, size < 10 ? 3 : size < 1e5 ? 2 : 0);
  if (sdk::contains(text, ".")) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return text;
}

std::string quantity_text(double value, std::string_view unit) {
  return unit.empty() || unit == "count" ? figure_text(value)
                                         : figure_text(value) + " " + std::string(unit);
}

std::string percent_text(double change) {
  const double percent = 100 * change;
  if (std::abs(percent) >= 1e7) return fmt::format("{:+.2g}%", percent);
  if (std::abs(percent) < 0.05) return "0.0%";
  return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 1000 ? 1 : 0);
}

std::pair<std::string, std::string> contrasted(std::string_view from, std::string_view to) {
  constexpr std::size_t short_enough = 70;
  const std::vector<std::string_view> a = sdk::split(from, " ");
  const std::vector<std::string_view> b = sdk::split(to, " ");
  std::size_t head = 0;
  std::size_t tail = 0;
  if (from.size() + to.size() > short_enough) {
    const std::size_t most = std::min(a.size(), b.size());
    while (head < most && a[head] == b[head]) ++head;
    while (head + tail < most && a[a.size() - 1 - tail] == b[b.size() - 1 - tail]) ++tail;
    // One word stays on each end, since a value means little without its flag.
    head -= std::min<std::size_t>(head, 1);
    tail -= std::min<std::size_t>(tail, 1);
  }
  const auto shown = [&](std::string_view whole,
                         std::span<const std::string_view> words) -> std::string {
    if (whole.empty()) return "not set";
    return fmt::format("'{}{}{}'", head > 0 ? "... " : "",
                       sdk::join(words.subspan(head, words.size() - head - tail), " "),
                       tail > 0 ? " ..." : "");
  };
  return {shown(from, a), shown(to, b)};
}

std::string transition_text(std::string_view key, std::string_view from, std::string_view to) {
  const auto [before, after] = contrasted(from, to);
  return fmt::format("{} from {} to {}", key, before, after);
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](char c) {
    return sdk::is_alnum(c) || sdk::contains("_-./=:+,", {&c, 1});
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string shell_line(std::span<const std::string> words) {
  return sdk::join(mapped(words, shell_quoted), " ");
}

std::vector<std::string> shell_words(std::string_view line) {
  std::vector<std::string> words(line.empty() ? 0 : 1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '\'') {
      quoted = !quoted;
    } else if (line[i] == ' ' && !quoted) {
      words.emplace_back();
    } else {
      words.back() += line[i] == '\\' && !quoted && i + 1 < line.size() ? line[++i] : line[i];
    }
  }
  return words;
}

}  // namespace tokgate
