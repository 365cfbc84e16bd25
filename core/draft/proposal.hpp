// What each key or column of one shape is taken for.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "draft/survey.hpp"

namespace tokgate {

struct ProposedMetric {
  const Attribute* column;
  std::string name;
  std::map<std::string, double> scales{};  ///< By the unit in its cells, which may be "".
  bool is_whole = false;
  bool complement = false;
  bool is_latency = false;
  bool has_statistic = false;
  bool is_median = false;  ///< The median of a metric that has no percentiles.
  std::string variant{};
};

struct ProposedName {
  const Attribute* column;
  std::string text;
};

struct Proposal {
  const Shape* shape;
  std::vector<ProposedMetric> metrics{};
  std::vector<ProposedName> dimensions{};
  std::vector<ProposedName> environment{};
  std::vector<ProposedName> failures{};  ///< With the pattern of a failure.
  std::vector<ProposedName> left_out{};  ///< With the reason.
  const Attribute* sent = nullptr;
  const Attribute* answer = nullptr;
  bool is_per_request = false;
};

/// One for each shape that is worth reading. If there is none, `left_out` gets the reasons.
std::vector<Proposal> propose(const std::vector<Shape>& shapes, const Vocabulary& vocabulary,
                              std::vector<ProposedName>& left_out);

}  // namespace tokgate
