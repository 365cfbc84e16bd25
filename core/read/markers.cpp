#include "read/markers.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <utility>

#include "tokgate/search.hpp"

namespace tokgate {
namespace {

constexpr std::size_t window_size = 8;
constexpr std::size_t table_size = 1 << 16;
constexpr std::size_t bucket_count = 16;
// A marker that doesn't fill a window lets much through, so each such length has its bucket.
constexpr std::size_t short_buckets = 6;
using Window = std::array<char, window_size>;

std::size_t slot_of(const char* pair) {
  std::uint16_t both = 0;
  std::memcpy(&both, pair, sizeof both);
  return both;
}

std::size_t hash_of(std::uint64_t window) { return window * 0x9E3779B97F4A7C15 >> 54; }

// By bucket, the bytes of a window that are known of all its markers, wherever they start.
constexpr auto hashed = [] {
  std::array<std::uint64_t, bucket_count> masks{};
  for (std::size_t bucket = 1; bucket < bucket_count; ++bucket) {
    Window mask{};
    const bool is_short = bucket < short_buckets;
    std::fill(mask.begin() + (is_short ? 1 : 0), is_short ? mask.begin() + bucket + 3 : mask.end(),
              '\xFF');
    masks[bucket] = std::bit_cast<std::uint64_t>(mask);
  }
  return masks;
}();

// With zeros past the end of the line.
std::uint64_t window_at(std::string_view line, std::size_t start) {
  if (start + window_size <= line.size()) return sdk::detail::word_at(&line[start]);
  if (start >= line.size()) return 0;
  if (line.size() < window_size) {
    Window bytes{};
    for (std::size_t i = start; i < line.size(); ++i) bytes[i - start] = line[i];
    return std::bit_cast<std::uint64_t>(bytes);
  }
  const std::uint64_t window = sdk::detail::word_at(&line[line.size() - window_size]);
  const std::size_t surplus = 8 * (start + window_size - line.size());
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
  // Long markers that start alike share a bucket, so a window's first pair rules out the others.
  const std::size_t bucket =
      is_short ? std::clamp<std::size_t>(marker.size(), 3, 2 + short_buckets) - 3
               : short_buckets + hash_of(slot_of(bytes.data())) % (bucket_count - short_buckets);
  entries_[hash_of(entry.bytes & hashed[bucket])].push_back(entry);

  std::uint64_t fit_anything = 0;
  for (std::size_t i = 0; i < window_size; i += 2) {
    const std::uint64_t bit = std::uint64_t{1} << ((3 - i / 2) * bucket_count + bucket);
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
                                                               std::size_t at, std::uint64_t fits,
                                                               std::uint64_t found) const {
  while (fits != 0) {
    const auto bit = static_cast<std::size_t>(std::countr_zero(fits));
    fits &= fits - 1;
    const std::size_t window = at + bit / bucket_count * 2 + 2 - window_size;
    const std::size_t bucket = bit % bucket_count;
    const std::uint64_t bytes = window_at(line, window);
    for (const Entry& entry : entries_[hash_of(bytes & hashed[bucket])]) {
      if ((bytes & entry.mask) != entry.bytes || (entry.lists & ~found) == 0) continue;
      const std::size_t start = window + static_cast<std::size_t>(entry.start);
      if (start < line.size() &&
          sdk::same_text(line.substr(start, entry.marker.size()), entry.marker))
        found |= entry.lists;
    }
  }
  return found;
}

[[gnu::flatten, gnu::noinline]] std::uint64_t Markers::find(std::string_view line) const {
  const std::uint64_t* const misfits = misfits_.data();
  std::uint64_t found = in_every_line_;
  // For the three windows that have begun and not ended. None begins before the line.
  std::uint64_t open = ~std::uint64_t{0} >> bucket_count;
  // Judges the four windows that end in these bytes. No pair waits for the one before it.
  const auto step = [&](const char* bytes, std::size_t at) {
    std::uint64_t ended = std::exchange(open, 0) | misfits[slot_of(bytes)];
#pragma GCC unroll 3
    for (std::size_t pair = 1; pair < 4; ++pair) {
      const std::uint64_t own = misfits[slot_of(bytes + 2 * pair)];
      ended |= own << pair * bucket_count;
      open |= own >> (4 - pair) * bucket_count;
    }
    if (~ended != 0) [[unlikely]]
      found = compare(line, at, ~ended, found);
  };
  const std::size_t whole = line.size() - line.size() % window_size;
  for (std::size_t at = 0; at < whole; at += window_size) step(line.data() + at, at);
  // A short marker at the very end shows only when its window is complete.
  step(std::bit_cast<Window>(window_at(line, whole)).data(), whole);
  step(Window{}.data(), whole + window_size);
  return found;
}

}  // namespace tokgate
