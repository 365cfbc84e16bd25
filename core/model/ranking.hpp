#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace tokgate {

struct Place {
  Case id;
  std::size_t rank = 0;  ///< Equal for cases that noise can't tell apart; 0 for an invalid one.
  bool tied = false;
  double value = 0;
  std::optional<double> stddev{};
  std::optional<double> from_best{};  ///< value / best - 1
  std::size_t runs = 1;
  std::optional<Finding> invalid{};
  Source source{};
  Fields work{};  ///< Its format and the size of its work. Only cases with the same are ranked
                  ///< together.
  std::optional<double> beside{};
};

struct Ranking {
  std::string metric;
  std::string beside{};         ///< Another main metric, which the winner may have paid with.
  std::vector<Place> places{};  ///< By their work; within that best first, and invalid last.
  std::size_t without_metric = 0;
};

}  // namespace tokgate
