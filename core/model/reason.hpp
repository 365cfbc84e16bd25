// Why a finding has its status, as types. The sentences are made in core/report.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/limit.hpp"
#include "model/origin.hpp"
#include "model/result.hpp"

namespace tokgate {

using CommandWords = std::vector<std::string>;

/// The limit that decided a finding.
struct Citation {
  std::string rule;
  Limit limit;
  Severity severity = Severity::fail;
  std::string explain{};   ///< The policy's own words, with the run's figures in them.
  std::string replaces{};  ///< The failing rule whose place a warning took.
};

/// What the interval of a change rests on, and how it came out.
struct Basis {
  std::size_t count = 0;        ///< Of the records or rounds.
  std::size_t comparisons = 1;  ///< That share the risk of a false alarm.
  bool is_significant = true;   ///< The interval excludes zero.
  bool is_short_history = false;
  double runs_needed = 0;  ///< About how many a side would show a change of this size.
};

/// The runs whose mean was judged.
struct PooledRuns {
  std::size_t count = 1;
  double lowest = 0;
  double highest = 0;
};

/// As changes from the baseline: the limit, and what would fail it four times in five.
struct Sensitivity {
  double limit = 0;
  double detectable = 0;
};

/// The limit is on drift, and is measured from the level that starts at that record.
struct Drifted {
  std::optional<Origin> start{};
  double newest = 0;
  bool adds_to_drift = false;  ///< The baseline had drifted too far, and the run is worse still.
};

/// The baseline had this regression already.
struct AlreadyRecorded {
  double level = 0;
  std::optional<Origin> since{};
};

/// It is beyond the limit only from the newest record.
struct LuckyRecord {
  double typical = 0;
};

/// The newest record is as bad, but doesn't count yet.
struct UnconfirmedRecord {
  double value = 0;
};

struct TooFewRounds {
  std::size_t needed = 0;
};

/// It fails only as the newest of several runs.
struct NewestRun {
  std::size_t runs = 0;
  double mean = 0;
};

/// It is the geometric mean of a suite.
struct SuiteMean {
  std::size_t cases = 0;
  bool is_finding = false;  ///< It fails, and none of its cases does.
};

/// What came of measuring a suspect figure again.
struct Confirmation {
  enum class Outcome {
    open,         ///< It needs another run.
    cleared,      ///< Enough of its runs didn't fail.
    confirmed,    ///< Most of its runs failed.
    shared_luck,  ///< They did, but agree so well that they count for little more than one.
    late,         ///< They did, but the first was within the limit.
  };
  Outcome outcome = Outcome::open;
  std::size_t runs = 1;
  std::size_t failures = 0;
  double best = 0;
  double worst = 0;
};

/// A figure was held against its limits.
struct Compared {
  Citation cited;
  std::optional<Basis> basis{};  ///< Only for a limit on change.
  PooledRuns runs{};
  std::optional<Drifted> drifted{};
  std::variant<std::monostate, AlreadyRecorded, LuckyRecord, UnconfirmedRecord, TooFewRounds>
      circumstance{};
  std::variant<std::monostate, NewestRun, SuiteMean> subject{};
  std::optional<Confirmation> confirmation{};
  // Over all its limits that can fail:
  std::optional<double> drift{};  ///< value / the last accepted level - 1
  std::optional<Sensitivity> sensitivity{};
  bool beyond_noise = true;   ///< Noise doesn't excuse its change.
  bool unsettled = false;     ///< Its interval reaches beyond a limit.
  bool beyond_twice = false;  ///< Its estimate is beyond twice a limit.
};

struct Quantity {
  std::string metric;
  double value = 0;
  std::string unit;
};

/// Where an invalid run was found.
enum class Side { run, baseline, base, base_command };

/// A run can't be believed.
struct Invalid {
  std::optional<Citation> cited{};  ///< Nothing if its own output says so.
  std::string own_words{};
  Side side = Side::run;
  std::size_t invalid_runs = 1;
  std::size_t runs = 1;
  std::vector<Quantity> not_judged{};
};

/// A case or a metric is new, or missing.
struct Unpaired {
  bool whole_case = false;
  std::string rule{};
  std::optional<Limit> limit{};
  bool no_shard_selects_it = false;
  bool is_in_older_runs = false;
  std::optional<Case> nearest{};  ///< On the other side.
  bool may_be_renamed = false;
  CommandWords command{};   ///< What would settle it.
  CommandWords renaming{};  ///< The same, if it only has a new name.
};

/// A finding in words: what any reason becomes in a report, and what a saved report gives back.
struct Worded {
  std::string rule{};
  std::string limit{};
  std::optional<double> floor{};
  std::optional<double> ceiling{};
  std::optional<double> drift{};
  std::optional<double> detectable{};
  bool whole_case = false;
  bool in_baseline = false;
  bool inherited = false;
  std::string headline{};  ///< Its figures; empty if it has no metric.
  std::string detail{};
  std::string advice{};
  CommandWords command{};
  CommandWords renaming{};
  std::string quotation{};  ///< Of what the model wrote, for a terminal alone.
};

using Reason = std::variant<Unpaired, Compared, Invalid, Worded>;

}  // namespace tokgate
