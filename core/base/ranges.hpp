// Stand-ins for what C++23 adds to ranges.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <vector>

namespace tokgate {

bool contains(const auto& items, const auto& wanted) {
  return std::find(std::begin(items), std::end(items), wanted) != std::end(items);
}

template <typename Item>
void append_range(std::vector<Item>& items, const auto& more) {
  items.insert(items.end(), std::begin(more), std::end(more));
}

/// What `function`, which may be a member, gives for each item.
auto mapped(const auto& items, const auto& function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

auto pointers_to(const auto& items) {
  return mapped(items, [](const auto& item) { return &item; });
}

/// That many, or all if there are fewer.
auto first_n(const auto& items, std::size_t count) {
  return std::span(items.data(), std::min(items.size(), count));
}

auto last_n(const auto& items, std::size_t count) {
  return std::span(items.data(), items.size()).last(std::min(items.size(), count));
}

/// The stretches of neighbours that have the same key.
auto chunks_by(auto& items, const auto& key) {
  std::vector<decltype(std::span(items.data(), 0))> chunks;
  for (auto& item : items) {
    if (chunks.empty() || std::invoke(key, chunks.back().front()) != std::invoke(key, item))
      chunks.emplace_back(&item, 0);
    chunks.back() = {chunks.back().data(), chunks.back().size() + 1};
  }
  return chunks;
}

/// The items with each key, in the order in which the keys first come.
template <typename Item>
std::vector<std::vector<Item>> groups_by(std::vector<Item> items, const auto& key) {
  std::vector<std::vector<Item>> groups;
  std::map<std::decay_t<decltype(std::invoke(key, items.front()))>, std::size_t> positions;
  for (Item& item : items) {
    const auto [position, is_new] = positions.emplace(std::invoke(key, item), groups.size());
    (is_new ? groups.emplace_back() : groups[position->second]).push_back(std::move(item));
  }
  return groups;
}

/// There must be a value.
inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2] / 2 + values[(values.size() - 1) / 2] / 2;
}

}  // namespace tokgate
