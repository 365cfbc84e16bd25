// A JSON value or a table row, safe to index where nothing is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tokgate/number.hpp"
#include "tokgate/plugin.h"
#include "tokgate/text.hpp"

namespace tokgate::sdk {

/// Borrowed: valid as long as the piece that it came with.
class Value {
 public:
  class Iterator {
   public:
    explicit Iterator(const tokgate_value* node) : node_(node) {}
    Value operator*() const { return Value(node_); }
    Iterator& operator++() {
      node_ = node_->next;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const tokgate_value* node_;
  };

  explicit Value(const tokgate_value* node = nullptr) : node_(node) {}

  /// False for null and for what is absent.
  explicit operator bool() const { return kind() != TOKGATE_VALUE_NULL; }
  bool exists() const { return node_ != nullptr; }
  bool is_object() const { return kind() == TOKGATE_VALUE_OBJECT; }
  bool is_array() const { return kind() == TOKGATE_VALUE_ARRAY; }
  bool is_string() const { return kind() == TOKGATE_VALUE_STRING; }
  bool is_number() const { return kind() == TOKGATE_VALUE_NUMBER; }
  bool is_true() const { return kind() == TOKGATE_VALUE_BOOLEAN && node_->number != 0; }

  std::uint64_t line() const { return exists() ? node_->line : 0; }
  std::string_view key() const { return exists() ? view(node_->key) : std::string_view(); }
  std::string_view text() const { return *this ? view(node_->text) : std::string_view(); }

  /// A number, also from a string that holds one; else not_measured.
  double number() const {
    if (is_number()) return node_->number;
    return is_string() ? parse_number(text()).value_or(not_measured) : not_measured;
  }

  /// For a dimension: 8.0 is "8". Whole numbers keep their digits, since a seed may not fit a
  /// double.
  std::string spelling() const {
    return is_number() && contains(text(), ".") ? spell(number()) : std::string(text());
  }

  Value operator[](std::string_view name) const {
    for (const Value member : *this) {
      if (member.key() == name) return member;
    }
    return Value();
  }

  /// What a path such as "config.models.0.name" leads to.
  Value at(std::string_view path) const {
    if (begin() == end()) return Value();
    const std::size_t dot = path.find('.');
    if (dot != std::string_view::npos && !(*this)[path].exists())
      return at(path.substr(0, dot)).at(path.substr(dot + 1));
    if (!is_array()) return (*this)[path];
    double index = parse_plain(path).value_or(-1);
    for (const Value element : *this) {
      if (index-- == 0) return element;
    }
    return Value();
  }

  /// This value, or `other` where it is null or absent: for keys that a producer renamed.
  Value otherwise(Value other) const { return *this ? *this : other; }

  Iterator begin() const { return Iterator(exists() ? node_->first : nullptr); }
  Iterator end() const { return Iterator(nullptr); }

 private:
  std::uint32_t kind() const { return exists() ? node_->kind : std::uint32_t{TOKGATE_VALUE_NULL}; }

  const tokgate_value* node_;
};

/// Offers `value` and the objects inside it, at any depth, to `take`, but nothing inside one that
/// it took. For replies that a harness has wrapped. Returns whether it took any.
template <typename Take>
bool take_nested(Value value, const Take& take) {
  if (value.is_object() && take(value)) return true;
  bool taken = false;
  for (const Value member : value) {
    if (member.is_object() || member.is_array()) taken = take_nested(member, take) || taken;
  }
  return taken;
}

}  // namespace tokgate::sdk
