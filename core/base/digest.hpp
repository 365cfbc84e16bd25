#pragma once

#include <cstdint>
#include <string_view>

namespace tokgate {

/// 64-bit FNV-1a. Unlike std::hash it is the same on every platform, so it can be stored.
constexpr std::uint64_t digest(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

}  // namespace tokgate
