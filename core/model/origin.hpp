#pragma once

#include <cstdint>
#include <string>

namespace tokgate {

/// The record of a baseline that some results come from.
struct Origin {
  std::uint64_t sequence = 0;
  std::string commit{};
  std::string accept{};  ///< Why it starts a new level; empty if it doesn't.
  std::string recorded_at{};
  std::string path{};
};

/// A hash cut short as git does, or any other name as it is.
inline std::string short_commit(const std::string& commit) {
  const bool is_hash =
      commit.size() >= 40 && commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? commit.substr(0, 12) : commit;
}

/// "commit 3f2a9c1", or "record 12" if none was given.
inline std::string to_text(const Origin& origin) {
  return origin.commit.empty() ? "record " + std::to_string(origin.sequence)
                               : "commit " + short_commit(origin.commit);
}

}  // namespace tokgate
