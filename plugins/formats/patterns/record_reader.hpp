// Claims the JSON and the tables that a definition's mappings recognise.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "record_results.hpp"

namespace patterns {

class RecordReader {
 public:
  RecordReader(Output out, const std::vector<Mapping>& mappings)
      : out_(out), mappings_(mappings), results_(out) {}

  // One record that fits claims the whole document, so failed runs that lack its keys are read too.
  bool json(Value document) {
    std::set<const tokgate_value*> taken;
    bool is_own = false;
    for (const Mapping& mapping : mappings_) {
      if (mapping.shape != Mapping::Shape::json) continue;
      bool fits = false;
      bool has_failure = false;
      walk({document}, mapping.path, [&](const Record& record) {
        fits = fits || has_all(mapping.has, record);
        has_failure = has_failure || (!fits && any_holds(mapping.failed, record));
      });
      if (!fits && has_failure && &mapping != latest_) hold_failures(mapping, document);
      if (!fits && (!has_failure || &mapping != latest_)) continue;
      if (!std::exchange(is_own, true)) count_document(document.line());
      latest_ = &mapping;
      walk({document, {}, documents_}, mapping.path, [&](const Record& record) {
        if (record.value.is_object() && is_wanted(mapping, record) &&
            taken.insert(record.value.node()).second)
          results_.take(mapping, record);
      });
    }
    return is_own;
  }

  // Any line of words and commas is tried as a header, so one that isn't claimed ends no table.
  bool header(Value columns) {
    std::vector<const Mapping*> fitting;
    for (const Mapping& mapping : mappings_) {
      if (mapping.shape != Mapping::Shape::json &&
          has_all(is_by_rows(mapping) ? mapping.has : mapping.header, {columns}) &&
          (fitting.empty() || is_by_rows(mapping) == is_by_rows(*fitting.front())))
        fitting.push_back(&mapping);
    }
    if (fitting.empty()) return false;
    end_table();
    of_table_ = std::move(fitting);
    for (const Value column : columns) columns_.emplace_back(column.key());
    if (!is_by_rows(*of_table_.front())) held_.emplace(columns);
    return true;
  }

  bool row(Value cells) {
    // It may be a row of another plugin's table, or of an earlier one in another syntax.
    if (!is_of_table(cells) && !header(cells)) return false;
    if (held_) held_->add(cells);
    const Record record{cells, {}, ++rows_};
    const auto fits = [&](const Mapping* mapping) { return is_wanted(*mapping, record); };
    const auto first = std::find_if(of_table_.begin(), of_table_.end(), fits);
    // A row with one cell filled is a heading inside the table.
    std::size_t filled = 0;
    for (const Value cell : cells) filled += cell.text().empty() ? 0U : 1U;
    if (!held_ && first != of_table_.end() && (filled > 1 || cells.size() == 1))
      results_.take(**first, record);
    return true;
  }

  void finish() {
    end_table();
    results_.close();
  }

 private:
  static bool is_by_rows(const Mapping& mapping) { return mapping.shape == Mapping::Shape::rows; }

  bool is_of_table(Value cells) const {
    auto column = columns_.begin();
    for (const Value cell : cells) {
      if (column == columns_.end() || *column++ != cell.key()) return false;
    }
    return !columns_.empty() && column == columns_.end();
  }

  static bool has_all(const std::vector<std::string>& sources, const Record& record) {
    return std::all_of(sources.begin(), sources.end(), [&](const std::string& source) {
      return value_at(record, source).exists();
    });
  }

  static bool is_wanted(const Mapping& mapping, const Record& record) {
    return !any_holds(mapping.unless, record) &&
           std::all_of(mapping.only.begin(), mapping.only.end(),
                       [&](const Condition& condition) { return holds(condition, record); });
  }

  void hold_failures(const Mapping& mapping, Value document) {
    walk({document}, mapping.path, [&](const Record& record) {
      if (any_holds(mapping.failed, record) && is_wanted(mapping, record))
        results_.hold_failure(mapping, record);
    });
  }

  // The members of an array at the top come one by one, as the lines of JSONL do.
  void count_document(std::uint64_t line) {
    const std::uint64_t section = out_.section(line);
    documents_ = std::exchange(section_, section) == section ? documents_ + 1 : 1;
  }

  void end_table() {
    if (held_) read_held(*held_);
    held_.reset();
    columns_.clear();
    rows_ = 0;
  }

  void read_held(HeldTable& held) {
    std::uint64_t line = 0;
    for (const Mapping* mapping : of_table_) {
      const bool by_column = mapping->shape == Mapping::Shape::columns;
      const Value table = held.as_object(by_column);
      line = table.line();
      bool fits = false;
      walk({table}, by_column ? "*" : "", [&](const Record& record) {
        if (!has_all(mapping->has, record)) return;
        fits = true;
        if (is_wanted(*mapping, record)) results_.take(*mapping, record);
      });
      if (fits) return;
    }
    out_.note(line, "this table has the header of a mapping, but not the rows that it needs");
  }

  Output out_;
  const std::vector<Mapping>& mappings_;
  RecordResults results_;
  const Mapping* latest_ = nullptr;
  std::vector<const Mapping*> of_table_;
  std::vector<std::string> columns_;
  std::optional<HeldTable> held_;
  std::size_t rows_ = 0;
  std::size_t documents_ = 0;  ///< Under the latest title.
  std::uint64_t section_ = 0;
};

}  // namespace patterns
