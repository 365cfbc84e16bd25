#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/case_names.hpp"
#include "model/history_summary.hpp"
#include "model/interval.hpp"
#include "model/reason.hpp"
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

/// What became of one metric of one case.
struct Finding {
  Status status = Status::pass;
  bool blocking = false;  ///< It makes the verdict `fail`.
  Case id{};
  std::string metric{};  ///< Empty if the finding is about the whole run.
  std::string unit{};
  std::optional<double> baseline{};
  std::optional<double> value{};
  std::optional<double> change{};  ///< value / baseline - 1
  std::optional<Interval> interval{};
  Noise noise = Noise::none;
  double excess = 0;     ///< How far beyond its limit, for ordering.
  std::size_t runs = 0;  ///< How often `run` started its benchmark; 0 from other commands.
  Source source{};
  Source baseline_source{};
  Reason reason{};
  std::shared_ptr<const TextEvidence> text{};
  std::shared_ptr<const Capacity> capacity{};
};

/// Null unless the finding has that kind of reason.
template <typename Kind>
const Kind* reason_as(const Finding& finding) {
  return std::get_if<Kind>(&finding.reason);
}

/// Whether it was held against a limit that can fail.
bool is_gating(const Finding& finding);
/// Whether the case is new or missing, not just this metric.
bool is_whole_case(const Finding& finding);
/// Whether it is an invalid run on the baseline's side.
bool is_in_baseline(const Finding& finding);
/// The limit in the metric's unit; nothing for a limit on change without a baseline.
std::optional<double> bound_of(const Limit& limit, std::optional<double> baseline);

/// Noise between runs isn't known well enough for `comparisons` of `all`.
struct NoiseUnknown {
  std::size_t comparisons = 0;
  std::size_t all = 0;
  bool is_roughly_known = false;
  std::optional<std::size_t> records{};  ///< The fewest that one has; nothing without a baseline.
};

struct EnvironmentChanged {
  Transitions changes{};
};

struct WithoutBaseline {};
struct RequestsOverlapped {};

/// Runs have no answers, which these flags of their tools would save.
struct NoText {
  std::set<std::string> flags{};
};

/// The base's own runs don't show that answers repeat.
struct AgreementUnknown {
  std::size_t cases = 0;
  Agreement first{};
};

using Note = std::variant<std::string, NoiseUnknown, EnvironmentChanged, WithoutBaseline, NoText,
                          AgreementUnknown, RequestsOverlapped>;

struct NoBaseline {};
/// The baseline has these cases, but not from the run's hardware.
struct OtherHardware {
  Source first;
  std::size_t cases = 0;
  Fields hardware{};
};
struct NoCommonCase {};
/// For --same-output, one side of this case has no answers.
struct LacksAnswers {
  Source source;
  std::string flag{};  ///< What would make its tool save them.
};
struct NoAnswers {};
struct NoRule {};
/// Why there is no verdict, although nothing failed.
using Obstacle =
    std::variant<NoBaseline, OtherHardware, NoCommonCase, LacksAnswers, NoAnswers, NoRule>;

/// Gated metrics of the baseline that the run's layout never has.
struct Unprinted {
  std::set<std::string> metrics{};
  Source first{};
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
  /// From the top of the checkout, which each runner may have in another place.
  std::string baseline{};
};

/// A sweep's capacity on both sides. The base may have none.
struct CapacityPair {
  Case id;
  std::shared_ptr<const Capacity> now;
  std::shared_ptr<const Capacity> base{};
};

/// The outcome of a command that gives a verdict: all that any report shows.
struct Report {
  Verdict verdict = Verdict::pass;
  std::vector<Finding> findings{};  ///< Worst first.
  std::vector<Overall> overall{};
  std::string undecided{};  ///< What `ab` could not rule out.
  CaseKeys keys{};
  std::vector<Warning> warnings{};
  std::vector<Note> notes{};
  std::vector<std::string> ungated{};
  std::string policy{};
  std::string baseline{};
  std::optional<std::uint64_t> rounds{};               ///< How many `ab` completed.
  std::optional<std::uint64_t> shards{};               ///< How many reports were merged into it.
  std::optional<std::vector<std::string>> culprits{};  ///< The commits that `bisect` blames.
  std::optional<Scope> scope{};
  std::optional<Obstacle> obstacle{};
  Unprinted unprinted{};
  std::optional<Error> error{};
  std::vector<Step> remedy{};
  std::vector<std::string> main_metrics{};  ///< In the order of columns.
  std::vector<CapacityPair> capacities{};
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
