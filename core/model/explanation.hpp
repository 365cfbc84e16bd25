// What became of the lines of one input.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tokgate {

struct LineSpan {
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  bool operator==(const LineSpan&) const = default;
};

struct LineSet {
  std::vector<LineSpan> spans{};  ///< Only the first ones, if there are very many.
  std::uint64_t count = 0;
  std::uint64_t last = 0;
};

struct Claim {
  std::string path{};  ///< Of the plugin.
  std::uint64_t results = 0;
  LineSet lines{};
};

/// A line that went into the name of a case.
struct Caption {
  std::string dimension;
  std::string text;
};

/// The lines that were left out for one reason.
struct Drop {
  std::string plugin;  ///< Empty if the reason is the host's.
  std::string reason;
  std::string text;  ///< Of the first one.
  LineSet lines{};
};

struct Explanation {
  std::string file;
  std::uint64_t lines = 0;
  std::map<std::string, Claim> claims{};  ///< By the plugin's id.
  std::map<std::uint64_t, Caption> log_context{};
  std::vector<Drop> drops{};
  /// By plugin, the keys and columns that make no difference to what it reads.
  std::map<std::string, std::vector<std::string>> unread{};
};

}  // namespace tokgate
