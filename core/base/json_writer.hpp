#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/fields.hpp"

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

  /// A member. What is unknown is null: no number, or a place without a file.
  JsonWriter& set(std::string_view name, const auto& value) { return key(name).add(value); }
  /// The same, but an empty text and a count of 0 are unknown too.
  template <typename Value>
  JsonWriter& set_or_null(std::string_view name, const Value& value) {
    return value == Value() ? key(name).null() : set(name, value);
  }

  /// A value, after a key or in an array.
  JsonWriter& null() { return raw("null"); }
  JsonWriter& add(std::same_as<bool> auto value) { return raw(value ? "true" : "false"); }
  JsonWriter& add(std::uint64_t value) { return raw(std::to_string(value)); }
  JsonWriter& add(std::same_as<double> auto value) { return add(std::optional(value)); }
  JsonWriter& add(const std::optional<double>& value);
  JsonWriter& add(std::string_view value);
  JsonWriter& add(std::span<const double> values) { return add_array(values); }
  JsonWriter& add(std::span<const std::string> values) { return add_array(values); }
  JsonWriter& add(const Fields& values);
  JsonWriter& add(const Source& place);

  /// The text, with a final newline.
  std::string finish();

 private:
  JsonWriter& add_array(const auto& values) {
    begin_array();
    for (const auto& value : values) add(value);
    return end();
  }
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
