#include "base/fields.hpp"

namespace tokgate {

Fields::Fields(std::initializer_list<value_type> entries) {
  for (const auto& [key, value] : entries) add(key, value);
}

const std::string* Fields::find(std::string_view key) const {
  constexpr std::size_t few = 8;
  // Among a few, comparing lengths mostly settles it.
  auto at = size() <= few ? std::ranges::find(*this, key, &value_type::first)
                          : std::ranges::lower_bound(*this, key, {}, &value_type::first);
  return at == end() || at->first != key ? nullptr : &at->second;
}

std::string& Fields::add(std::string_view key, std::string_view value) {
  const auto at = std::ranges::lower_bound(*this, key, {}, &value_type::first);
  return (at != end() && at->first == key ? at : insert(at, value_type(key, value)))->second;
}

void Fields::add_all(const Fields& others) {
  for (const auto& [key, value] : others) add(key, value);
}

bool Fields::erase(std::string_view key) {
  const auto at = std::ranges::find(*this, key, &value_type::first);
  if (at == end()) return false;
  vector::erase(at);
  return true;
}

bool Fields::operator<(const Fields& other) const {
  return std::ranges::lexicographical_compare(*this, other);
}

std::string_view field(const Fields& fields, std::string_view key) {
  const std::string* value = fields.find(key);
  return value == nullptr ? std::string_view() : *value;
}

}  // namespace tokgate
