// Finding records in JSON and in tables, and values in a record.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tokgate/printed.hpp"
#include "tokgate/value.hpp"

namespace patterns {

using namespace tokgate::sdk;

struct Record {
  Value value{};
  std::vector<Value> outer{};  ///< The objects around it, the outermost first.
  std::size_t position = 1;
  std::map<std::string, std::string> captured{};  ///< The keys that {name} stood for in its path.
};

/// Calls `visit` for each record that `path` leads to. A key may itself hold dots.
template <typename Visit>
void walk(const Record& from, std::string_view path, const Visit& visit) {
  if (path.empty()) return visit(from);
  const std::string_view step = path.substr(0, path.find('.'));
  const bool captures = step.size() > 2 && step.starts_with('{') && step.ends_with('}');
  const bool is_array = from.value.is_array();
  std::size_t position = 0;
  for (const Value member : from.value) {
    const std::string index = is_array ? std::to_string(position) : "";
    const std::string_view key = is_array ? index : member.key();
    ++position;
    const std::size_t length = step == "*" || captures ? step.size() : key.size();
    const bool fits = step == "*" || captures ||
                      (equal_in_any_case(path.substr(0, length), key) &&
                       (length == path.size() || path[length] == '.'));
    if (!fits) continue;
    Record next{member, from.outer, position, from.captured};
    if (!is_array) next.outer.push_back(from.value);
    if (captures) next.captured.emplace(step.substr(1, step.size() - 2), key);
    walk(next, path.substr(std::min(length + 1, path.size())), visit);
  }
}

/// All that `source` names. Each ../ goes out to the next object.
inline std::vector<Value> values_at(const Record& record, std::string_view source) {
  Value start = record.value;
  for (std::size_t depth = record.outer.size(); source.starts_with("../"); source.remove_prefix(3))
    start = depth == 0 ? Value() : record.outer[--depth];
  if (const Value direct = start[source]; direct.exists()) return {direct};
  std::vector<Value> found;
  walk({start}, source, [&](const Record& leaf) { found.push_back(leaf.value); });
  return found;
}

/// The same, with the members of each list in its place.
inline std::vector<Value> items_at(const Record& record, std::string_view source) {
  std::vector<Value> items;
  for (const Value found : values_at(record, source)) {
    if (!found.is_array()) items.push_back(found);
    for (const Value item : found.is_array() ? found : Value()) items.push_back(item);
  }
  return items;
}

inline Value value_at(const Record& record, std::string_view source) {
  const std::vector<Value> found = values_at(record, source);
  return found.empty() ? Value() : found.front();
}

/// A list is joined with commas.
inline std::string text_at(const Record& record, std::string_view source) {
  if (source == "$position") return std::to_string(record.position);
  if (source == "$key") return plain_text(record.value.key());
  const Value value = value_at(record, source);
  if (!value.is_array()) return plain_text(value.text());
  std::vector<std::string> items;
  for (const Value item : value) items.push_back(item.spelling());
  return join(items, ",");
}

/// A table whose first column names the figures, kept until its end.
class HeldTable {
 public:
  explicit HeldTable(Value header) : line_(header.line()) {
    for (const Value column : header) columns_.emplace_back(column.key());
  }

  void add(Value row) {
    constexpr std::size_t max_rows = 10'000;
    if (rows_.size() == max_rows) return;
    Row& held = rows_.emplace_back(Row{row.line()});
    for (const Value cell : row) held.cells.push_back(plain_text(cell.text()));
  }

  /// As {column: {row: cell}}, or as {row: {column: cell}}.
  Value as_object(bool by_column) {
    tokgate_value& root = node("", line_);
    const std::size_t columns = columns_.size() - 1;
    const tokgate_value** outer_link = &root.first;
    for (std::size_t i = 0; i < (by_column ? columns : rows_.size()); ++i) {
      tokgate_value& group = node(by_column ? columns_[i + 1] : rows_[i].cells[0], line_);
      *std::exchange(outer_link, &group.next) = &group;
      const tokgate_value** link = &group.first;
      for (std::size_t j = 0; j < (by_column ? rows_.size() : columns); ++j) {
        const Row& row = rows_[by_column ? j : i];
        tokgate_value& cell = node(by_column ? row.cells[0] : columns_[j + 1], row.line);
        cell.kind = TOKGATE_VALUE_STRING;
        cell.text = borrow(row.cells[1 + (by_column ? i : j)]);
        *std::exchange(link, &cell.next) = &cell;
      }
    }
    return Value(&root);
  }

 private:
  struct Row {
    std::uint64_t line;
    std::vector<std::string> cells{};
  };

  tokgate_value& node(std::string_view key, std::uint64_t line) {
    tokgate_value& made = nodes_.emplace_back();
    made.size = sizeof(tokgate_value);
    made.kind = TOKGATE_VALUE_OBJECT;
    made.line = line;
    made.key = borrow(key);
    return made;
  }

  std::uint64_t line_;
  std::vector<std::string> columns_;
  std::vector<Row> rows_;
  std::deque<tokgate_value> nodes_;
};

}  // namespace patterns
