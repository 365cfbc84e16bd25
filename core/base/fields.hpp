#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tokgate {

/// Texts by name: a flat map, as in C++23. Each of a million results has two with a few entries,
/// and trees of them would be half of its memory. Adding an entry moves the others.
class Fields : std::vector<std::pair<std::string, std::string>> {
 public:
  Fields() = default;
  Fields(std::initializer_list<value_type> entries);

  using vector::begin, vector::end, vector::empty, vector::size, vector::reserve;
  using vector::const_iterator, vector::iterator, vector::value_type;

  /// Null if there is none.
  const std::string* find(std::string_view key) const;
  bool contains(std::string_view key) const { return find(key) != nullptr; }

  /// Adds it unless the key is there, and returns the value that the key then has.
  std::string& add(std::string_view key, std::string_view value);
  void add_all(const Fields& others);
  std::string& operator[](std::string_view key) { return add(key, {}); }

  /// Returns whether it was there.
  bool erase(std::string_view key);
  void erase_if(const auto& test) { vector::erase(std::remove_if(begin(), end(), test), end()); }

  bool operator==(const Fields&) const = default;
  bool operator<(const Fields& other) const;
};

/// The value of `key`, or nothing.
std::string_view field(const Fields& fields, std::string_view key);

}  // namespace tokgate
