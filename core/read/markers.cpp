#include "read/markers.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

namespace tokgate {
namespace {

constexpr std::size_t window_size = 8;
constexpr std::size_t table_size = 1 << 16;
using Window = std::array<char, window_size>;

std::size_t slot_of(const char* pair) {
  std::uint16_t both = 0;
  std::memcpy(&both, pair, sizeof both);
  return both;
}

std::size_t hash_of(std::uint64_t window) { return window * 0x9E3779B97F4A7C15 >> 55; }

// With zeros past the end of the line.
std::uint64_t window_at(std::string_view line, std::size_t start) {
  std::uint64_t window = 0;
  if (start >= line.size()) return window;
  if (line.size() < window_size) {
    std::memcpy(&window, line.data() + start, line.size() - start);
    return window;
  }
  const std::size_t from = std::min(start, line.size() - window_size);
  std::memcpy(&window, line.data() + from, window_size);
  const std::size_t surplus = 8 * (start - from);
  return std::endian::native == std::endian::little ? window >> surplus : window << surplus;
}

}  // namespace

Markers::Markers(const std::vector<std::vector<std::string>>& lists)
    : misfits_(table_size, ~std::uint64_t{0}) {
  std::map<std::string, std::uint64_t> owners;
  for (std::size_t list = 0; list < lists.size(); ++list) {
    for (const std::string& marker : lists[list])
      (marker.empty() ? in_every_line_ : owners[marker]) |= bit_of(list);
  }
  std::uint64_t fit_anything = 0;
  for (const auto& [marker, its_lists] : owners) {
    fit_anything |= add(marker, 0, its_lists);
    // At an odd position, a long marker can spare its first letter.
    fit_anything |= add(marker, marker.size() > window_size ? -1 : 1, its_lists);
  }
  for (std::uint64_t& misfits : misfits_) misfits &= ~fit_anything;
}

std::uint64_t Markers::add(const std::string& marker, std::ptrdiff_t start, std::uint64_t lists) {
  Window bytes{};
  Window mask{};
  for (std::size_t i = 0; i < window_size; ++i) {
    const std::ptrdiff_t at = static_cast<std::ptrdiff_t>(i) - start;
    if (at < 0 || at >= std::ssize(marker)) continue;
    bytes[i] = marker[static_cast<std::size_t>(at)];
    mask[i] = '\xFF';
  }
  const Entry entry{std::bit_cast<std::uint64_t>(bytes), std::bit_cast<std::uint64_t>(mask), start,
                    marker, lists};
  const bool is_short = ~entry.mask != 0;
  const std::size_t bucket =
      is_short ? std::clamp<std::size_t>(marker.size(), 3, 2 + short_buckets) - 3
               : short_buckets + hash_of(entry.bytes) % (bucket_count - short_buckets);
  (is_short ? short_ones_[bucket] : by_window_[hash_of(entry.bytes)]).push_back(entry);

  std::uint64_t fit_anything = 0;
  for (std::size_t i = 0; i < window_size; i += 2) {
    const std::uint64_t bit = std::uint64_t{1} << (i / 2 * bucket_count + bucket);
    if (mask[i] == 0 && mask[i + 1] == 0) {
      fit_anything |= bit;
      continue;
    }
    std::array pair{bytes[i], bytes[i + 1]};
    misfits_[slot_of(pair.data())] &= ~bit;
    for (int any = 0; (mask[i] == 0 || mask[i + 1] == 0) && any < 256; ++any) {
      pair[mask[i] == 0 ? 0 : 1] = static_cast<char>(any);
      misfits_[slot_of(pair.data())] &= ~bit;
    }
  }
  return fit_anything;
}

[[gnu::flatten, gnu::noinline]] std::uint64_t Markers::compare(std::string_view line,
                                                               std::size_t window,
                                                               std::uint64_t buckets,
                                                               std::uint64_t found) const {
  const std::uint64_t bytes = window_at(line, window);
  const auto try_all = [&](const std::vector<Entry>& entries) {
    for (const Entry& entry : entries) {
      if ((bytes & entry.mask) != entry.bytes || (entry.lists & ~found) == 0) continue;
      const std::ptrdiff_t start = static_cast<std::ptrdiff_t>(window) + entry.start;
      if (start >= 0 && start <= std::ssize(line) &&
          line.substr(static_cast<std::size_t>(start)).starts_with(entry.marker))
        found |= entry.lists;
    }
  };
  if (buckets >> short_buckets != 0) try_all(by_window_[hash_of(bytes)]);
  for (buckets %= 1U << short_buckets; buckets != 0; buckets &= buckets - 1)
    try_all(short_ones_[static_cast<std::size_t>(std::countr_zero(buckets))]);
  return found;
}

[[gnu::flatten]] std::uint64_t Markers::find(std::string_view line) const {
  constexpr unsigned last_pair = 3 * bucket_count;
  const std::uint64_t* const misfits = misfits_.data();
  std::uint64_t found = in_every_line_;
  std::uint64_t state = ~std::uint64_t{0};
  const auto step = [&](const char* pair, std::size_t at) {
    state = state << bucket_count | misfits[slot_of(pair)];
    if (state < ~std::uint64_t{0} << last_pair) [[unlikely]]
      found = compare(line, at + 2 - window_size, ~state >> last_pair, found);
  };
  const auto steps = [&](const char* window, std::size_t at) {
    step(window, at);
    step(window + 2, at + 2);
    step(window + 4, at + 4);
    step(window + 6, at + 6);
  };
  std::size_t at = 0;
  for (; at + window_size <= line.size(); at += window_size) steps(line.data() + at, at);
  // A short marker at the very end shows only when its window is complete.
  steps(std::bit_cast<Window>(window_at(line, at)).data(), at);
  steps(Window{}.data(), at + window_size);
  return found;
}

}  // namespace tokgate
