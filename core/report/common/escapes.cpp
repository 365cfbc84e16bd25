#include "report/common/escapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace tokgate {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != npos; }

// A list of what is known to be safe: both platforms keep adding syntax.
bool is_plain(std::string_view word) {
  const std::string lower = sdk::lowercase(word);
  if (sdk::contains(lower, "www.") || sdk::contains(lower, "gh-") || word.starts_with('/'))
    return false;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const char c = word[i];
    const char before = i > 0 ? word[i - 1] : ' ';
    const char after = i + 1 < word.size() ? word[i + 1] : ' ';
    const bool safe =
        sdk::is_alnum(c) || static_cast<unsigned char>(c) >= 0x80 ||
        is_one_of(c, ".,;()'\"=+-/?") ||
        (c == '_' && sdk::is_alnum(before) && sdk::is_alnum(after)) ||
        (c == '%' && sdk::is_digit(before) && !sdk::is_alnum(after) && after != '"') ||
        (c == ':' && i > 0 && after == ' ') || (c == '>' && word == "->");
    if (!safe) return false;
  }
  return true;
}

}  // namespace

// A CI runner obeys ##[ anywhere in a line. `?` is also what a glob needs in place of a character.
std::string harmless(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    const char32_t code = code_point(character);
    if (is_within(
            code,
            {{0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}, {0xFFFE, 0xFFFF}}) ||
        text.starts_with("##[")) {
      safe += '?';
    } else {
      append_utf8(safe, code);
    }
    text.remove_prefix(character.size());
  }
  return safe;
}

std::string one_line(std::string_view text) {
  std::string flat(text);
  std::ranges::replace_if(flat, sdk::is_space, ' ');
  return harmless(flat);
}

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  std::size_t end = bytes - 3;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80) --end;
  return std::string(text.substr(0, end)) + "...";
}

std::string xml_text(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  for (const char c : one_line(text)) {
    const std::size_t at = special.find(c);
    at == npos ? escaped += c : escaped += entities.at(at);
  }
  return escaped;
}

std::string markdown_code(std::string_view text) {
  const std::string flat(sdk::trim(one_line(text)));
  if (flat.empty()) return {};
  // Parsers disagree on these three between backticks in a table.
  if (flat.find_first_of("`|\\") == npos) return "`" + flat + "`";
  std::string escaped;
  for (const char c : flat) {
    const bool plain = sdk::is_alnum(c) || c == ' ' || static_cast<unsigned char>(c) >= 0x80;
    escaped += plain ? std::string(1, c) : fmt::format("&#{};", static_cast<int>(c));
  }
  return "<code>" + escaped + "</code>";
}

std::string markdown_prose(std::string_view text) {
  const std::string flat = one_line(text);
  std::vector<std::string> words;
  for (std::string_view rest = sdk::trim(flat); !rest.empty();) {
    // tokgate's own messages put commands between backticks.
    const std::size_t closer = rest.starts_with('`') ? rest.find('`', 1) : npos;
    const bool quoted = closer != npos && closer > 1;
    const std::string_view word = rest.substr(0, rest.find(' ', quoted ? closer : 0));
    const std::string_view core = word.substr(0, word.find_last_not_of(".,;:") + 1);
    const bool is_quotation = quoted && core.size() == closer + 1;
    if (is_plain(word)) {
      words.emplace_back(word);
    } else if (core.empty()) {
      words.push_back(markdown_code(word));
    } else {
      words.push_back(markdown_code(is_quotation ? core.substr(1, closer - 1) : core) +
                      std::string(word.substr(core.size())));
    }
    rest = sdk::trim(rest.substr(word.size()));
  }
  std::string prose = sdk::join(words, " ");
  // At the start of a line these would begin a list or a rule.
  const std::size_t mark = prose.find_first_not_of("0123456789");
  const std::string_view start = std::string_view(prose).substr(std::min(mark, prose.size()), 2);
  if (mark == 0 ? sdk::is_among(start, {"- ", "--", "+ ", "=="})
                : sdk::is_among(start, {". ", ") "}))
    prose.insert(mark, "\\");
  return prose;
}

std::string yaml_text(std::string_view text) {
  const bool is_word =
      !text.empty() && sdk::is_alnum(text.front()) && sdk::lowercase(text) != "null" &&
      std::ranges::all_of(text, [](char c) { return sdk::is_alnum(c) || is_one_of(c, "_-./"); });
  if (is_word) return std::string(text);
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    const char32_t code = code_point(character);
    if (is_within(code, {{0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x2029}, {0xFEFF, 0xFEFF}}) ||
        text.starts_with("##[")) {
      quoted += fmt::format("\\u{:04X}", static_cast<std::uint32_t>(code));
    } else {
      quoted.append(code == '"' || code == '\\' ? "\\" : "").append(character);
    }
    text.remove_prefix(character.size());
  }
  return quoted + "\"";
}

std::string csv_text(std::string_view text) {
  if (text.empty()) return {};
  std::string cell = "\"";
  // Where the list separator is a semicolon, a cell also starts after each of those.
  bool at_start = true;
  for (const char c : one_line(text)) {
    if (at_start && is_one_of(c, "=+-@")) cell += '\'';
    cell.append(c == '"' ? 2 : 1, c);
    at_start = c == ';' || (at_start && is_one_of(c, " \""));
  }
  return cell + "\"";
}

}  // namespace tokgate
