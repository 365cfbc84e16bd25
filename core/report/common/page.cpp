#include "report/common/page.hpp"

#include <fmt/format.h>

#include <array>
#include <numeric>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "report/common/escapes.hpp"

namespace tokgate {
namespace {

// The length in bytes of the longest start that fits, but at least one character.
std::size_t fitting(std::string_view text, std::size_t width) {
  std::size_t length = 0;
  for (std::size_t used = 0; length < text.size();) {
    const std::string_view character = first_character(text.substr(length));
    used += columns_of(code_point(character));
    if (used > width && length > 0) break;
    length += character.size();
  }
  return length;
}

}  // namespace

std::vector<std::string> wrap(std::string_view text, std::size_t width, LongWords long_words) {
  const std::string flat = one_line(text);
  std::vector<std::string> lines;
  for (std::string_view rest = sdk::trim(flat); !rest.empty();) {
    std::size_t end = fitting(rest, width);
    if (end < rest.size()) {
      const std::size_t space = rest.rfind(' ', end);
      if (space != npos) {
        end = space;
      } else if (long_words == LongWords::keep) {
        end = std::min(rest.find(' '), rest.size());
      }
    }
    std::string& line = lines.emplace_back(sdk::trim(rest.substr(0, end)));
    // A runner also obeys :: at the start of a line, however far it is indented.
    if (line.starts_with("::")) line[0] = '?';
    rest = sdk::trim(rest.substr(end));
  }
  return lines;
}

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    width += columns_of(code_point(character));
    text.remove_prefix(character.size());
  }
  return width;
}

Row heading(std::initializer_list<std::string_view> titles) {
  return mapped(titles, [](std::string_view title) { return Cell{std::string(title), Tone::dim}; });
}

void Page::gap() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

void Page::paragraph(const Cell& lead, std::size_t indent, const Cell& text, LongWords long_words) {
  std::string start = painted(lead.text, lead.tone) +
                      std::string(indent - std::min(indent, width_of(lead.text)), ' ');
  for (const std::string& line : wrap(text.text, width_ - indent, long_words)) {
    add_line(start + painted(line, text.tone));
    start.assign(indent, ' ');
  }
}

void Page::table(std::span<const Row> rows, std::string_view alignment, std::size_t indent) {
  std::vector<std::size_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], std::min(width_of(row[i].text), width_));
  }
  const auto total = [&] {
    return std::accumulate(
        widths.begin(), widths.end(), indent,
        [](std::size_t sum, std::size_t width) { return width == 0 ? sum : sum + width + 2; });
  };
  while (total() > width_ + 2) --*std::max_element(widths.begin(), widths.end());

  for (const Row& row : rows) {
    std::vector<std::vector<std::string>> cells;
    std::size_t height = 0;
    for (std::size_t i = 0; i < row.size(); ++i)
      height = std::max(height, cells.emplace_back(wrap(row[i].text, widths[i])).size());
    for (std::size_t y = 0; y < height; ++y) {
      std::string line(indent, ' ');
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (widths[i] == 0) continue;
        const std::string text = y < cells[i].size() ? cells[i][y] : "";
        const std::string padding(widths[i] - std::min(widths[i], width_of(text)), ' ');
        line += (alignment[i] == 'r' ? padding + painted(text, row[i].tone)
                                     : painted(text, row[i].tone) + padding) +
                "  ";
      }
      add_line(std::move(line));
    }
  }
}

void Page::command(std::span<const std::string> words, std::size_t indent) {
  const std::size_t room = width_ - 2;
  std::string line(indent, ' ');
  for (std::size_t i = 0; i < words.size(); ++i) {
    // A flag stays with its value.
    std::string lead = words[i].starts_with("--") && i + 1 < words.size() ? words[i++] + " " : "";
    const std::string word = harmless(words[i]);
    if (i > 0 && width_of(line + lead + shell_quoted(word)) >= room) {
      add_line(line + " \\");
      line.assign(indent + 2, ' ');
    } else if (i > 0) {
      line += ' ';
    }
    line += lead;
    // A word that is too long for any line goes on in column one, where the shell joins it up.
    std::string_view rest = word;
    while (width_of(line + shell_quoted(rest)) > room) {
      std::size_t length = fitting(rest, room - std::min(room, width_of(line)));
      while (length > 1 && width_of(line + shell_quoted(rest.substr(0, length))) > room) {
        length = std::min(length - 1, fitting(rest, width_of(rest.substr(0, length)) - 1));
      }
      add_line(line + shell_quoted(rest.substr(0, length)) + "\\");
      rest.remove_prefix(length);
      line = rest.starts_with(':') ? "''" : "";
    }
    line += shell_quoted(rest);
  }
  add_line(std::move(line));
}

void Page::warnings(std::span<const Warning> all, std::size_t max_listed) {
  constexpr std::size_t indent = 9;
  if (is_verbose_) max_listed = all.size();
  for (const Warning& warning : first_n(all, max_listed))
    paragraph({"warning:", Tone::yellow}, indent, {placed(warning.source, warning.message)});
  if (all.size() > max_listed)
    paragraph(
        {fmt::format("and {} more; --verbose lists them", all.size() - max_listed), Tone::dim},
        indent);
}

void Page::error(const Error& error) {
  constexpr std::size_t indent = 7;
  paragraph({"error:", Tone::red}, indent, {placed(error.source(), error.what())}, LongWords::keep);
  paragraph({"  try:", Tone::bold}, indent, {error.advice()}, LongWords::keep);
}

std::string Page::painted(const std::string& text, Tone tone) const {
  constexpr std::array codes{"", "1", "2", "1;31", "33", "32"};
  if (!colour_ || tone == Tone::plain || text.empty()) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

void Page::add_line(std::string line) {
  line.erase(line.find_last_not_of(' ') + 1);
  text_.append(line).append("\n");
}

}  // namespace tokgate
