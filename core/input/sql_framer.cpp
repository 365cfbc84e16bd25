#include "input/sql_framer.hpp"

#include <string>

#include "base/ranges.hpp"
#include "base/text.hpp"

namespace tokgate {
namespace {

// The first word of each entry in the brackets of "name (a TEXT, b INTEGER)".
Cells column_names(std::string_view statement) {
  const std::string_view list = sdk::after(statement, "(");
  if (list.empty()) return {};
  Cells names = sdk::split(list.substr(0, list.rfind(')')), ",");
  for (std::string_view& name : names) name = sdk::before(name, " ");
  return names;
}

// Some producers don't escape quotes, so one closes a value only before a comma or the end.
std::size_t closing_quote(std::string_view text) {
  for (std::size_t at = text.find('\'', 1); at != npos; at = text.find('\'', at + 1)) {
    const std::string_view rest = sdk::trim(text.substr(at + 1));
    if (rest.empty() || rest.front() == ',') return at;
    if (text[at + 1] == '\'' && at + 2 < text.size() && text[at + 2] != ',') ++at;
  }
  return npos;
}

// From the text between the brackets behind VALUES. Empty if a quote is never closed.
std::vector<std::string> values_of(std::string_view list) {
  std::vector<std::string> values;
  for (; !list.empty(); list = sdk::after(list, ",")) {
    if (!list.starts_with('\'')) {
      values.emplace_back(sdk::before(list, ","));
      continue;
    }
    const std::size_t end = closing_quote(list);
    if (end == npos) return {};
    std::string& value = values.emplace_back();
    for (std::size_t at = 1; at < end; ++at) {
      value += list[at];
      if (at + 1 < end && list[at] == '\'' && list[at + 1] == '\'') ++at;
    }
    list.remove_prefix(end);
  }
  return values;
}

}  // namespace

void SqlFramer::take(const Line& line) {
  constexpr std::size_t max_columns = 500;
  const bool is_insert = line.text.starts_with(insert);
  if (is_insert || line.text.starts_with(create) || definition_.size() == max_columns)
    release_definition();
  if (!is_insert && may_take(line.text)) return take_definition(line);
  if (!is_insert || !take_insert(line)) rest_(line);
}

void SqlFramer::finish() {
  release_definition();
  replace_table(table_);
}

void SqlFramer::take_definition(const Line& line) {
  definition_.emplace_back(line);
  if (!line.text.ends_with(';')) {
    if (line.text.empty() || line.text.starts_with('{') || line.text.starts_with('|'))
      release_definition();
    return;
  }
  const std::string statement = sdk::join(mapped(definition_, &HeldLine::text), " ");
  replace_table(table_);
  table_ = Table::open(sink_, "sql", column_names(statement), definition_.front().number);
  if (table_) definition_.clear();
  release_definition();
}

void SqlFramer::release_definition() {
  for (const HeldLine& held : std::exchange(definition_, {})) rest_(held.line());
}

bool SqlFramer::take_insert(const Line& line) {
  std::string_view list = sdk::after(line.text, "VALUES");
  if (const Cells names = column_names(sdk::before(line.text, "VALUES"));
      !list.empty() && !names.empty() && !(table_ && table_->has_columns(names))) {
    // Not replace_table, which would report the created table as having no rows.
    table_ = Table::open(sink_, "sql", names, line.number);
  }
  if (!table_) return false;
  if (list.ends_with(';')) list = sdk::trim(list.substr(0, list.size() - 1));
  const bool closed = list.starts_with('(') && list.ends_with(')');
  const std::vector<std::string> values =
      values_of(closed ? sdk::trim(list.substr(1, list.size() - 2)) : "");
  if (values.size() == table_->width())
    return table_->offer({values.begin(), values.end()}, line.number);
  table_->refuse(values.size(), line.number);
  return true;
}

}  // namespace tokgate
