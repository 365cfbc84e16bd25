#pragma once

#include <cstdint>
#include <string>

#include "base/wording.hpp"

namespace tokgate {

/// The record of a baseline that some results come from.
struct Origin {
  std::uint64_t sequence = 0;
  std::string commit{};
  std::string accept{};  ///< Why it starts a new level; empty if it doesn't.
  std::string recorded_at{};
  std::string path{};
  std::string date{};     ///< The day on which it was measured, or failing that, recorded.
  std::size_t order = 0;  ///< Its place in the history.
};

/// "commit 3f2a9c1", or "record 12" if none was given.
inline std::string to_text(const Origin& origin) {
  return origin.commit.empty() ? "record " + std::to_string(origin.sequence)
                               : "commit " + short_commit(origin.commit);
}

}  // namespace tokgate
