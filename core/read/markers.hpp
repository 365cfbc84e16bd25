#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tokgate {

/// Finds, in one pass over a line, which of several lists has a string in it.
///
/// It is a shift-or filter over pairs of bytes, and compares markers only where eight bytes in a
/// row may be the start of one. RE2's set of patterns takes several times as long on short lines.
class Markers {
 public:
  /// The lists from this position on share one bit.
  static constexpr std::size_t last_bit = 63;
  static constexpr std::uint64_t bit_of(std::size_t list) {
    return std::uint64_t{1} << (list < last_bit ? list : last_bit);
  }

  explicit Markers(const std::vector<std::vector<std::string>>& lists);

  /// The bits of those lists.
  std::uint64_t find(std::string_view line) const;

 private:
  /// A marker, as it shows in a window that begins at an even position.
  struct Entry {
    std::uint64_t bytes = 0;
    std::uint64_t mask = 0;    ///< Zero for the bytes that aren't the marker's.
    std::ptrdiff_t start = 0;  ///< Of the marker, from that of the window.
    std::string marker;
    std::uint64_t lists = 0;
  };

  /// Returns the bits of `misfits_` for the pairs that lie past its end.
  std::uint64_t add(const std::string& marker, std::ptrdiff_t start, std::uint64_t lists);
  /// Returns `found`, and the lists of the markers in the four windows that end in the eight bytes
  /// from `at`. `fits` has the buckets that each of them may be in.
  std::uint64_t compare(std::string_view line, std::size_t at, std::uint64_t fits,
                        std::uint64_t found) const;

  /// By pair of bytes: for a window's four pairs, last first, the buckets that can't have it there.
  std::vector<std::uint64_t> misfits_;
  std::array<std::vector<Entry>, 1024> entries_;  ///< By the hash of their window.
  std::uint64_t in_every_line_ = 0;
};

}  // namespace tokgate
