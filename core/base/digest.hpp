#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace tokgate {

/// 64-bit FNV-1a. Unlike std::hash it is the same on every platform, so it can be stored.
constexpr std::uint64_t digest(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

/// For long texts, which it takes eight bytes at a time. It can be stored too.
inline std::uint64_t fast_digest(std::string_view text, std::uint64_t seed = 0) {
  const auto mixed = [](std::uint64_t bits) {
    bits *= 0x9e3779b97f4a7c15;
    return bits ^ (bits >> 32);
  };
  std::uint64_t hash = mixed(mixed(seed) + text.size());
  std::uint64_t word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    hash = mixed(hash ^ word);
  }
  word = 0;
  for (const char c : text) word = word << 8 | static_cast<unsigned char>(c);
  return mixed(mixed(hash ^ word));
}

}  // namespace tokgate
