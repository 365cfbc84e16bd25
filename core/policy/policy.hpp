#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "model/limit.hpp"
#include "model/selector.hpp"

namespace re2 {
class RE2;
}

namespace tokgate {

enum class Reaction { fail, warn, ignore };
enum class Files { repeats, cases };

struct MetricGlob {
  std::string glob;
  Source source{};
};

struct Rule {
  std::string name;
  std::vector<MetricGlob> metrics{};
  std::vector<Selector> where{};
  /// Metrics that a run must have, or must lack, for the rule to apply to it.
  std::vector<MetricGlob> if_measured{};
  std::vector<MetricGlob> unless_measured{};
  std::vector<Limit> limits{};  ///< Empty only if the rule is off.
  std::uint64_t min_count = 0;  ///< A share of fewer answers breaks none of its limits.
  Severity severity = Severity::fail;
  std::string explain{};
  Source source{};
  bool shipped = false;
};

struct Split {
  std::vector<std::shared_ptr<const re2::RE2>> patterns;  ///< The first that matches applies.
  Source source{};
};

struct Dimensions {
  std::map<std::string, Split> split{};
  std::vector<std::string> drop{};
  Source drop_source{};
  std::optional<Files> files{};
};

struct Server {
  std::string start;
  std::string ready;  ///< Repeated until it succeeds.
  std::chrono::nanoseconds timeout = std::chrono::minutes(10);
};

/// One variable of a benchmark's matrix.
struct MatrixAxis {
  std::string name;
  std::vector<std::string> values;
};

struct Benchmark {
  std::string name;
  std::string run;
  std::vector<MatrixAxis> matrix{};
  std::optional<Server> server{};
};

/// An entry of `capacity`.
struct CapacityGoal {
  std::string name;
  std::string over;
  std::vector<std::pair<MetricGlob, double>> within{};
  std::vector<Selector> where{};
  Source source{};
};

struct Policy {
  std::string name{};
  std::vector<Rule> rules{};           ///< Those of what it extends come first.
  std::vector<std::string> files{};    ///< Its own and what it extends, without the shipped ones.
  std::vector<std::string> plugins{};  ///< The paths of YAML files.
  std::string baseline{};
  Reaction on_missing = Reaction::fail;
  Reaction on_inconclusive = Reaction::warn;
  Dimensions dimensions{};
  std::vector<CapacityGoal> capacity{};
  std::string build{};
  std::vector<Benchmark> benchmarks{};
  bool same_output = false;  ///< From the flag of that name.
  bool shipped = false;
};

}  // namespace tokgate
