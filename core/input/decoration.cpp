#include "input/decoration.hpp"

#include <algorithm>

#include "base/charset.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace tokgate {
namespace {

constexpr char escape = '\x1b';

// The length of the control sequence that `text` starts with.
std::size_t escape_length(std::string_view text) {
  if (text.size() < 2) return text.size();
  std::size_t end = 2;
  if (text[1] == '[') {
    while (end < text.size() && text[end] >= ' ' && text[end] < '@') ++end;
    return std::min(end + 1, text.size());
  }
  // A title or a link runs to BEL, or to the ESC of its terminator.
  if (text[1] == ']') return std::min(text.find_first_of("\a\x1b", 2), text.size());
  return text[1] == '(' || text[1] == ')' ? std::min<std::size_t>(3, text.size()) : end;
}

// The length of a leading 2026-01-02T03:04:05.1234567Z, or 0.
std::size_t stamp_length(std::string_view text) {
  constexpr std::string_view shape = "0000-00-00T00:00:00";
  if (!may_be_stamped(text)) return 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == '0' ? !sdk::is_digit(text[i]) : text[i] != shape[i]) return 0;
  }
  const std::size_t end = text.find_first_not_of(".0123456789", shape.size());
  if (end == npos) return 0;
  // kubectl gives the node's time zone.
  const std::string_view zone = text.substr(end, 7);
  if (sdk::trim(zone).size() == 6 && (zone[0] == '+' || zone[0] == '-') && zone[3] == ':')
    return end + 6;
  return text[end] == 'Z' ? end + 1 : 0;
}

// `gh run view --log` puts the job and the step before the stamp. Its seven decimals tell it from
// a table's third column.
std::size_t job_and_step_length(std::string_view text) {
  const std::size_t first = text.find('\t');
  const std::size_t second = first == npos ? first : text.find('\t', first + 1);
  constexpr std::size_t stamp = std::string_view("2026-01-02T03:04:05.1234567Z").size();
  return second != npos && stamp_length(text.substr(second + 1)) == stamp ? second + 1 : 0;
}

// "engine-1  | ": a service, its replica number, padding and a bar.
std::size_t compose_length(std::string_view text) {
  static constexpr Charset name = Charset("-_.").with_letters_and_digits();
  if (!sdk::is_letter(text[0])) return 0;
  const std::size_t end = name.run_in(text);
  std::size_t bar = end;
  while (bar < text.size() && text[bar] == ' ') ++bar;
  if (bar == end || bar == text.size() || text[bar] != '|') return 0;
  const std::size_t mark = text.substr(0, end).find_last_not_of("0123456789");
  const bool numbered = mark + 1 < end && (text[mark] == '-' || text[mark] == '_');
  // A container with a name of its own has no number, but is always followed by two spaces.
  return numbered || (bar - end >= 2 && sdk::is_lower(text[0])) ? bar + 1 : 0;
}

// BuildKit's "#8 12.34 ": a step, and its seconds in at least four digits.
std::size_t buildkit_length(std::string_view text) {
  static constexpr Charset digits("0123456789");
  static constexpr Charset figure("0123456789.");
  const std::size_t start = 2 + digits.run_in(text.substr(1));
  if (start == 2 || start >= text.size() || text[start - 1] != ' ') return 0;
  const std::string_view seconds = text.substr(start, figure.run_in(text.substr(start)));
  const std::size_t end = start + seconds.size();
  const bool fits =
      seconds.size() >= 5 && sdk::decimals_of(seconds) > 0 && sdk::parse_plain(seconds);
  return fits && (end == text.size() || text[end] == ' ') ? end : 0;
}

// act's "[workflow/job]   | ".
std::size_t act_length(std::string_view text) {
  const std::size_t end = text.substr(0, 200).find("]   |");
  return end != npos && sdk::contains(text.substr(0, end), "/") ? end + 5 : 0;
}

std::size_t prefix_length(std::string_view text, bool may_have_tabs) {
  if (text[0] == '#') return buildkit_length(text);
  if (const std::size_t job = text[0] == '[' ? act_length(text) : 0) return job;
  if (text[0] == '>') return 1;
  if (text.starts_with("[pod/")) return text.find(']') + 1;
  if (const std::size_t stamp = stamp_length(text)) {
    const std::string_view next = text.substr(stamp, 1);
    const bool is_first_cell =
        next == "," || next == ";" || (next == "\t" && text.find('\t', stamp + 1) != npos);
    return is_first_cell ? 0 : stamp;
  }
  // Jenkins
  if (const std::size_t stamp = text[0] == '[' ? stamp_length(text.substr(1)) : 0;
      stamp > 0 && text.substr(stamp + 1).starts_with(']') && text.substr(stamp + 2, 1) != "[")
    return stamp + 2;
  if (const std::size_t service = compose_length(text)) return service;
  return may_have_tabs ? job_and_step_length(text) : 0;
}

}  // namespace

std::string without_escapes(std::string_view line) {
  std::string text;
  text.reserve(line.size());
  while (!line.empty()) {
    const std::size_t plain = plain_length(line);
    text += line.substr(0, plain);
    line.remove_prefix(plain);
    if (line.empty()) break;
    const char c = line.front();
    if (static_cast<unsigned char>(c) >= ' ' || c == '\t' || c == '\r') text += c;
    const std::size_t length = c == escape ? escape_length(line) : 1;
    // A broken sequence must not take the first byte of a character along.
    const bool ends_in_one = length > 1 && static_cast<unsigned char>(line[length - 1]) >= 0xC0;
    line.remove_prefix(ends_in_one ? length - 1 : length);
  }
  return text;
}

[[gnu::flatten]] std::string_view without_prefixes(std::string_view line, bool may_have_tabs) {
  constexpr int max_layers = 8;
  line = sdk::trim(line);
  for (int layer = 0; layer < max_layers && !line.empty(); ++layer) {
    const char first = line.front();
    const bool may_have_one = may_have_tabs || first == '>' || first == '[' || first == '#' ||
                              sdk::is_letter(first) || may_be_stamped(line);
    const std::size_t length = may_have_one ? prefix_length(line, may_have_tabs) : 0;
    if (length == 0) break;
    line = sdk::trim(line.substr(length));
  }
  return line;
}

std::uint16_t tabs_before(std::string_view bare, std::string_view line) {
  if (bare.empty()) return 0;
  const std::string_view lead = line.substr(0, static_cast<std::size_t>(bare.data() - line.data()));
  return static_cast<std::uint16_t>(lead.size() - (lead.find_last_not_of('\t') + 1));
}

std::string_view side_in_front(std::string_view text) {
  const std::size_t colon = text.substr(0, 16).find(':');
  if (colon == npos) return {};
  std::string word(text.substr(0, colon));
  std::erase(word, '*');
  // Not "main" in lower case: programs put that before what their main function logs.
  if (!sdk::is_among(word, {"Before", "before", "After", "after", "Old", "old", "New", "new",
                            "Main", "Master", "Baseline", "PR", "This PR"}))
    return {};
  return text.substr(0, colon + (text.substr(colon).starts_with(":**") ? 3 : 1));
}

std::string_view without_section_mark(std::string_view text) {
  if (!sdk::contains(text, "section_")) return text;
  for (const std::string_view mark : {"section_start:", "section_end:"}) {
    const std::size_t at = text.rfind(mark);
    if (at != npos && at > 0 && sdk::scan<1>(text.substr(at), ":{}:")) return text.substr(0, at);
  }
  return text;
}

std::optional<GitlabLine> gitlab_line(std::string_view line) {
  if (line.starts_with("\uFEFF")) line.remove_prefix(3);
  const std::size_t stamp = stamp_length(line);
  if (stamp == 0) return std::nullopt;
  // " 01O+": two hex digits of stream, O or E, and whether it continues a line.
  const std::string_view head = line.substr(stamp, 5);
  if (head.size() < 4 || head[0] != ' ' || !sdk::is_digit(head[1]) || !sdk::is_alnum(head[2]) ||
      (head[3] != 'O' && head[3] != 'E')) {
    return std::nullopt;
  }
  if (head.size() == 5 && head[4] != '+' && !sdk::is_space(head[4])) return std::nullopt;
  return GitlabLine{head.substr(1, 3), head.ends_with('+'), line.substr(stamp + head.size())};
}

}  // namespace tokgate
