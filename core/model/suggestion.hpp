// Limits that fit a baseline's noise.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/history_summary.hpp"
#include "model/selector.hpp"

namespace tokgate {

struct SuggestedLimit {
  std::string metric;
  std::string hardware{};
  bool is_one_of_several = false;  ///< Of the machines that the case runs on.
  bool is_downward = true;
  bool is_absolute = false;  ///< The present limit is in the metric's unit, and stays.
  std::size_t records = 0;
  /// Nothing if there are too few records; then the rest means nothing.
  std::optional<double> noise{};
  double limit = 0;  ///< A share, like the next two.
  double drift = 0;
  double detectable = 0;  ///< The regression that fails four times in five.
};

struct SuggestedCase {
  std::string name;
  std::optional<std::vector<Selector>> where{};  ///< Nothing if no glob tells it from another.
  std::vector<SuggestedLimit> limits{};
};

struct Suggestion {
  std::string extends{};
  std::string baseline{};
  std::vector<SuggestedCase> cases{};
};

}  // namespace tokgate
