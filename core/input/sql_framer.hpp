#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "input/table.hpp"

namespace tokgate {

/// Takes CREATE TABLE as a header, and each one-line INSERT as a row.
class SqlFramer {
 public:
  /// `rest` gets the lines that turn out to be no part of a claimed table.
  SqlFramer(PieceSink& sink, LineSink rest) : sink_(sink), rest_(std::move(rest)) {}

  [[gnu::flatten]] bool may_take(std::string_view text) const {
    return !definition_.empty() || text.starts_with(create) || text.starts_with(insert);
  }
  void take(const Line& line);
  void finish();

 private:
  static constexpr std::string_view create = "CREATE TABLE ";
  static constexpr std::string_view insert = "INSERT INTO ";
  void take_definition(const Line& line);
  void release_definition();
  bool take_insert(const Line& line);

  PieceSink& sink_;
  LineSink rest_;
  /// The lines of an unfinished CREATE TABLE.
  std::vector<HeldLine> definition_;
  std::optional<Table> table_;
};

}  // namespace tokgate
