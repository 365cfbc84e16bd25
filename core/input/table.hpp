#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/ranges.hpp"
#include "input/pieces.hpp"

namespace tokgate {

using Cells = std::vector<std::string_view>;

/// A table whose header a plugin claimed, in whichever syntax.
class Table {
 public:
  /// Offers the header. Nothing if no plugin claims it.
  static std::optional<Table> open(PieceSink& sink, const char* layout, const Cells& columns,
                                   std::uint64_t line);

  std::size_t width() const { return columns_.size(); }
  bool has_columns(const Cells& names) const;
  bool has_column(const std::string& name) const {
    return !name.empty() && contains(columns_, name);
  }
  /// They have no names.
  void add_first_columns(std::size_t count) { columns_.insert(columns_.begin(), count, ""); }
  /// Offers a row, as ragged if it hasn't one cell for each column. Returns whether it was claimed.
  bool offer(const Cells& cells, std::uint64_t line);
  /// Reports a broken row. `cells` is 0 for one that is cut off.
  void refuse(std::size_t cells, std::uint64_t line) const;
  /// Reports a table that got no row.
  void close() const;

 private:
  Table(PieceSink& sink, const char* layout, const Cells& columns, std::uint64_t line);
  bool offer_as(std::uint32_t kind, const Cells& cells, std::uint64_t line) const;

  PieceSink* sink_;
  const char* layout_;
  std::vector<std::string> columns_;
  std::uint64_t line_;
  bool has_rows_ = false;
  bool has_runs_ = false;  ///< A row that is no statistic.
  bool is_skipping_ = false;
};

/// Closes `table`, if there is one, and puts `next` in its place.
void replace_table(std::optional<Table>& table, std::optional<Table> next = std::nullopt);

}  // namespace tokgate
