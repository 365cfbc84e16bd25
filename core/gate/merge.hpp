#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace tokgate {

struct Shard {
  std::string name;  ///< Short, and different from the others'.
  std::string path;
  Report report;
};

/// The worst verdict, with every finding. It is `error` if fewer than `expected` shards reported.
/// A case that no shard selects is missing, and one that several have gets the dimension `shard`.
Report merge(std::vector<Shard> shards, std::uint64_t expected);

}  // namespace tokgate
