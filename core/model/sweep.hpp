// Metrics as curves over a number in which cases differ, such as concurrency or context depth.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tokgate {

struct SweepPoint {
  double x = 0;
  double y = 0;
  std::optional<double> baseline{};
  bool invalid = false;
};

/// One metric's plot.
struct Panel {
  std::string metric;
  std::string unit{};
  /// One for each of the sweep's `names`, ordered by x. Some may be empty.
  std::vector<std::vector<SweepPoint>> lines{};
  /// The limit of validity that some runs broke.
  std::optional<double> bound{};
  std::string bound_name{};
};

struct Sweep {
  std::string format;
  std::string axis;
  std::vector<std::string> names{};  ///< Of its lines.
  std::vector<Panel> panels{};
  std::size_t cases = 0;
  std::size_t invalid_cases = 0;
  std::size_t failed_cases = 0;
};

}  // namespace tokgate
