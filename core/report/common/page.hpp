// Text for a terminal or a CI log: wrapped, and harmless whatever a log held.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "report/common/style.hpp"

namespace tokgate {

enum class Tone { plain, bold, dim, red, yellow, green };

struct Cell {
  std::string text{};
  Tone tone = Tone::plain;
};

using Row = std::vector<Cell>;

/// The first row of a table.
Row heading(std::initializer_list<std::string_view> titles);

/// In terminal columns.
std::size_t width_of(std::string_view text);

/// What becomes of a word that is too long for a line.
enum class LongWords { split, keep };

/// Lines of at most `width` columns, broken at spaces where there are any, without control
/// characters.
std::vector<std::string> wrap(std::string_view text, std::size_t width,
                              LongWords long_words = LongWords::split);

class Page {
 public:
  explicit Page(const Style& style)
      : colour_(style.colour), is_verbose_(style.verbose), width_(style.width) {}

  /// An empty line, unless there just was one.
  void gap();
  /// `lead` starts the first line, and all lines of `text` start at `indent`.
  void paragraph(const Cell& lead, std::size_t indent, const Cell& text,
                 LongWords long_words = LongWords::split);
  void paragraph(const Cell& text, std::size_t indent = 0) { paragraph({}, indent, text); }
  /// `alignment` has 'l' or 'r' for each column. The widest ones wrap until the table fits.
  void table(std::span<const Row> rows, std::string_view alignment, std::size_t indent = 0);
  /// A command that still works when it is copied with its line breaks.
  void command(std::span<const std::string> words, std::size_t indent);
  void warnings(std::span<const Warning> all, std::size_t max_listed = SIZE_MAX);
  /// Never breaks a word, so that paths can be searched for.
  void error(const Error& error);

  const std::string& text() const { return text_; }

 private:
  std::string painted(const std::string& text, Tone tone) const;
  void add_line(std::string line);

  bool colour_;
  bool is_verbose_;
  std::size_t width_;
  std::string text_;
};

}  // namespace tokgate
