#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace tokgate {

/// Builds JSON text. Containers nested deeper than `broken_levels` stay on one line, which gives
/// a line per result or finding: easy to grep, and to read in a diff.
class JsonWriter {
 public:
  explicit JsonWriter(std::size_t broken_levels = 2) : broken_levels_(broken_levels) {}

  JsonWriter& key(std::string_view name);
  JsonWriter& begin_object() { return open('{', '}'); }
  JsonWriter& begin_array() { return open('[', ']'); }
  JsonWriter& end();

  JsonWriter& null() { return raw("null"); }
  JsonWriter& boolean(bool value) { return raw(value ? "true" : "false"); }
  JsonWriter& integer(std::uint64_t value) { return raw(std::to_string(value)); }
  JsonWriter& string(std::string_view value);
  /// What is unknown is null: no value, an empty text, a count of 0.
  JsonWriter& number(std::optional<double> value);
  JsonWriter& string_or_null(std::string_view value) {
    return value.empty() ? null() : string(value);
  }
  JsonWriter& integer_or_null(std::uint64_t value) { return value == 0 ? null() : integer(value); }

  JsonWriter& numbers(std::span<const double> values);
  JsonWriter& strings(std::span<const std::string> values);
  JsonWriter& fields(const std::map<std::string, std::string, std::less<>>& values);
  JsonWriter& source(const Source& place);

  /// The text, with a final newline.
  std::string finish();

 private:
  JsonWriter& open(char opener, char closer);
  JsonWriter& raw(std::string_view token);
  void separate();
  void break_line();

  std::size_t broken_levels_;
  std::string text_;
  std::string closers_;
  bool first_ = true;
  bool after_key_ = false;
};

}  // namespace tokgate
