#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/case_names.hpp"
#include "model/history_summary.hpp"
#include "model/interval.hpp"
#include "model/result.hpp"
#include "model/selector.hpp"
#include "model/sweep.hpp"

namespace tokgate {

/// Worst first.
enum class Status { invalid, fail, missing, warn, inconclusive, new_, improved, pass };

inline constexpr std::array all_statuses{Status::invalid,  Status::fail,         Status::missing,
                                         Status::warn,     Status::inconclusive, Status::new_,
                                         Status::improved, Status::pass};

enum class Verdict { pass, warn, fail, error };

/// As changes from the baseline: the limit, and what would fail it four times in five.
struct Sensitivity {
  double limit = 0;
  double detectable = 0;
};

/// What became of one metric of one case.
struct Finding {
  Status status = Status::pass;
  bool blocking = false;  ///< It makes the verdict `fail`.
  Case id{};
  std::string metric{};  ///< Empty if the finding is about the whole run.
  std::string unit{};
  std::string rule{};
  std::string limit{};  ///< As a policy would write it: "max_drop 5%".
  /// That limit in the metric's unit: the least or the most that it allows.
  std::optional<double> floor{};
  std::optional<double> ceiling{};
  std::optional<double> baseline{};
  std::optional<double> value{};
  std::optional<double> change{};  ///< value / baseline - 1
  std::optional<Interval> interval{};
  Noise noise = Noise::none;
  std::optional<double> drift{};  ///< value / the last accepted level - 1
  std::optional<Sensitivity> sensitivity{};
  std::string message{};
  std::string advice{};
  std::vector<std::string> command{};   ///< What would settle it, word by word.
  std::vector<std::string> renaming{};  ///< The same, if a missing case only has a new name.
  Source source{};
  Source baseline_source{};
  bool in_baseline = false;   ///< The invalid run is on the baseline's side.
  bool whole_case = false;    ///< The case is new or missing, not just this metric.
  bool inherited = false;     ///< The baseline already had this regression.
  bool gating = false;        ///< Its rule is one that can fail.
  bool unsettled = false;     ///< Its interval reaches beyond a limit.
  bool beyond_noise = true;   ///< Noise doesn't excuse its change.
  bool beyond_twice = false;  ///< Its estimate is beyond twice a limit.
  double excess = 0;          ///< How far beyond its limit, for ordering.
};

/// The verdict on the geometric mean of one metric over several cases.
struct Overall {
  Finding finding;
  std::size_t cases = 0;
};

/// One thing to do, so that a deliberate change can merge.
struct Step {
  std::string text;
  std::vector<std::string> command{};
  bool closes = false;  ///< It comes after every shard's other steps.
};

/// The part of a baseline that a check was narrowed to. Some other shard must cover the rest.
struct Scope {
  std::vector<Selector> selectors{};
  std::vector<Case> left_out{};
  bool blocking = true;  ///< A missing case fails.
};

/// The outcome of `check`, `compare`, `ab` or `report`: all that any report shows.
struct Report {
  Verdict verdict = Verdict::pass;
  std::vector<Finding> findings{};  ///< Worst first.
  std::vector<Overall> overall{};
  std::string undecided{};  ///< What `ab` could not rule out.
  CaseKeys keys{};
  std::vector<Warning> warnings{};
  std::vector<std::string> notes{};
  std::vector<std::string> ungated{};
  std::string policy{};
  std::string baseline{};
  std::optional<std::uint64_t> rounds{};  ///< How many `ab` completed.
  std::optional<std::uint64_t> shards{};  ///< How many reports were merged into it.
  std::optional<Scope> scope{};
  std::optional<Error> error{};
  std::vector<Step> remedy{};
  /// Only where a report draws them.
  std::vector<Sweep> sweeps{};
  HistorySummary history_summary{};
};

/// A pass with warnings is the verdict `warn`.
void add_warnings(Report& report, const std::vector<Warning>& warnings);

std::size_t count_of(const Report& report, Status status);

/// Blocking findings first, then by status, then by how far they are beyond their limits.
bool is_worse(const Finding& a, const Finding& b);

std::string_view to_text(Status status);
std::string_view to_text(Noise noise);
std::string_view to_text(Verdict verdict);

}  // namespace tokgate
