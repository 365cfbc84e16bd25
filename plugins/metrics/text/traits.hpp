// What the end of one answer looks like. It needs no tokenizer, and knows no language.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace text {

inline constexpr char32_t replacement = 0xFFFD;

/// The last characters of an answer: faults that begin anywhere last until there, and the cost of
/// an answer doesn't grow with its length.
class Tail {
 public:
  static constexpr std::size_t capacity = 256;

  explicit Tail(std::string_view text) {
    const auto byte = [&](std::size_t at) {
      return static_cast<char32_t>(static_cast<unsigned char>(text[at]));
    };
    std::size_t end = text.size();
    for (; end > 0 && size_ < capacity; ++size_) {
      std::size_t start = end - 1;
      char32_t code = byte(start);
      if (code >= 0x80) {
        while (start > 0 && end - start < 4 && (byte(start) & 0xC0) == 0x80) --start;
        code = byte(start) & (0x7FU >> (end - start));
        for (std::size_t at = start + 1; at < end; ++at) code = code << 6 | (byte(at) & 0x3F);
        is_ascii_ = false;
      }
      reversed_[size_] = code;
      end = start;
    }
    text_ = text.substr(end);
  }

  std::size_t size() const { return size_; }
  std::string_view text() const { return text_; }

  /// The share of its 4-grams that are distinct. A cheap stand-in for the compression ratio.
  double novelty() const {
    if (size_ < 4) return 1;
    // A set of 15-bit hashes, in which one 4-gram in 250 collides.
    std::array<std::uint64_t, 512> seen{};
    std::uint64_t gram = 0;
    std::size_t distinct = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      gram = gram << 16 | (reversed_[i] & 0xFFFF);
      if (i < 3) continue;
      const std::uint64_t hash = (gram * 0x9e3779b97f4a7c15) >> 49;
      const std::uint64_t bit = std::uint64_t{1} << (hash % 64);
      distinct += (seen[hash / 64] & bit) == 0 ? 1U : 0U;
      seen[hash / 64] |= bit;
    }
    return static_cast<double>(distinct) / static_cast<double>(size_ - 3);
  }

  /// NaN logits pick one token for good: `!` or `G` in common vocabularies, else a control byte.
  bool ends_like_nan() const {
    const char32_t last = size_ == 0 ? U' ' : reversed_[0];
    const bool is_control =
        (last < U' ' || last == 0x7F) && last != U'\n' && last != U'\t' && last != U'\r';
    return (last == U'!' || last == U'G' || is_control) && repeats(1, 16);
  }

  /// A hash of the unit of up to four characters that its end repeats, or 0. Every rotation of the
  /// unit has the same hash.
  std::uint64_t stuck_unit() const {
    for (std::size_t period = 1; period <= 4; ++period) {
      if (!repeats(period, 32)) continue;
      std::uint64_t unit = period;
      for (std::size_t i = 0; i < period; ++i)
        unit += std::uint64_t{reversed_[i]} * reversed_[i] * 8;
      return unit;
    }
    return 0;
  }

  /// A last character that the token limit cut in two is normal.
  bool is_undecodable() const {
    if (is_ascii_) return false;
    const auto count = static_cast<std::size_t>(
        std::count(reversed_.begin(), reversed_.begin() + size_, replacement));
    return count >= 3 && 20 * count >= size_;
  }

  /// Tokens drawn from all over a vocabulary change their script every few words.
  bool mixes_scripts() const {
    if (is_ascii_) return false;
    std::array<int, 3> scripts{};
    std::size_t letters = 0;
    std::size_t switches = 0;
    int previous = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      const int script = script_of(reversed_[i]);
      if (script == 0) continue;
      ++letters;
      switches += previous != 0 && previous != script ? 1U : 0U;
      previous = script;
      auto* slot = std::find_if(scripts.begin(), scripts.end(),
                                [&](int known) { return known == 0 || known == script; });
      if (slot != scripts.end()) *slot = script;
    }
    return scripts.back() != 0 && letters >= 32 && 100 * switches >= 4 * letters;
  }

 private:
  bool repeats(std::size_t period, std::size_t length) const {
    return size_ >= length &&
           std::equal(reversed_.begin() + period, reversed_.begin() + length, reversed_.begin());
  }

  // 0 for what is no letter, and for Greek, which mathematics mixes with any script. Han, kana and
  // Hangul are one, since Japanese and Korean mix them.
  static int script_of(char32_t code) {
    const auto within = [&](char32_t first, char32_t last) {
      return code >= first && code <= last;
    };
    if (within(U'a', U'z') || within(U'A', U'Z') || within(0xC0, 0x24F) || within(0x1E00, 0x1EFF))
      return 1;
    if (within(0x3040, 0x30FF) || within(0x3400, 0x9FFF) || within(0xAC00, 0xD7AF)) return 2;
    if (within(0x400, 0x52F)) return 3;
    if (within(0x530, 0x58F)) return 4;
    if (within(0x590, 0x5FF)) return 5;
    if (within(0x600, 0x6FF)) return 6;
    if (within(0xF00, 0xFFF)) return 7;
    if (within(0x1000, 0x109F)) return 8;
    if (within(0x1200, 0x137F)) return 9;
    // The danda ends sentences in many scripts, not only in Devanagari.
    if (within(0x964, 0x965)) return 0;
    // The other scripts of India and South-East Asia have 128 code points each.
    return within(0x900, 0x137F) ? static_cast<int>(code / 128) : 0;
  }

  std::array<char32_t, capacity> reversed_;
  std::size_t size_ = 0;
  bool is_ascii_ = true;
  std::string_view text_;
};

}  // namespace text
