// What the use cases that change a baseline have done.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace tokgate {

struct Recorded {
  Report invalid{};
  Report regressions{};
  std::vector<Warning> warnings{};
  std::string accept{};
  bool accept_is_file = false;
  std::size_t valid = 0;
  std::size_t stored = 0;  ///< Fewer than `valid` if a case had more than `max_runs`.
  std::size_t max_runs = 0;
  std::string path{};      ///< Empty if nothing was stored.
  bool is_repeat = false;  ///< That file already held these results.
  bool is_first = false;
  std::string duplicate{};       ///< An earlier record with the same figures.
  std::string other_baseline{};  ///< The policy's, if the record went elsewhere.
};

struct Initialised {
  Report invalid{};  ///< If it has findings, nothing was written.
  std::vector<Warning> warnings{};
  std::string policy{};
  std::string folder{};
  std::size_t records = 0;
  std::size_t cases = 0;
  std::size_t min_records = 0;    ///< Of any case.
  std::string noisiest_metric{};  ///< Empty if no gated metric has a known noise.
  std::string noisiest_case{};
  double noise = 0;
  std::vector<std::string> runs{};   ///< The RUN arguments that together hold every case, if any.
  std::vector<std::string> flags{};  ///< Those that every check of such runs needs.
};

struct Retired {
  std::string path;
  std::vector<Case> cases;
  CaseKeys keys;
};

struct Renamed {
  std::string path;
  std::map<Case, Case> names;  ///< From old to new.
  CaseKeys keys;
};

struct Pruned {
  std::string folder;
  std::size_t records = 0;  ///< Before.
  std::vector<std::string> deleted;
  /// How many of a case's last records, and of the first of its level, a verdict rests on.
  std::size_t recent_records = 0;
  std::size_t level_records = 0;
};

}  // namespace tokgate
