#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace tokgate {

struct MergeOptions {
  std::vector<std::string> reports;  ///< Files, and folders that hold some.
  std::uint64_t expected = 1;
  std::vector<std::string> outputs{};  ///< Files in those folders that the result will replace.
};

/// Reads the shards' JSON reports, and merges them.
Report merge_reports(const MergeOptions& options);

}  // namespace tokgate
