#include "judge/judge.hpp"

#include <numeric>
#include <set>
#include <utility>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "judge/agreement.hpp"
#include "judge/confirmation.hpp"
#include "judge/left_behind.hpp"
#include "judge/missing.hpp"
#include "judge/notes.hpp"
#include "judge/overall.hpp"
#include "judge/tallies.hpp"
#include "judge/validity.hpp"
#include "match/pooling.hpp"

namespace tokgate {
namespace {

class Judge {
 public:
  Judge(const Matching& matching, const Rules& rules, const Setting& setting)
      : matching_(matching),
        rules_(rules),
        mode_(setting.mode),
        may_start_history_(setting.may_start_history),
        strictness_{
            .looks = setting.looks, .inherited = setting.inherited, .max_runs = setting.max_runs},
        agreement_(rules),
        left_behind_(left_behind(matching)) {}

  void take(const Pairing& pair) {
    if (pair.run == nullptr) return append_range(findings_, missing_case(pair, rules_));
    if (left_behind_.contains(&pair))
      return append_range(findings_, missing_from_newest_build(pair, rules_));
    paired_ = paired_ || !pair.history.empty();
    if (!is_valid(pair)) return;
    const std::size_t before = comparisons_.size();
    const std::vector<const Point*> history = valid_points(pair.history, rules_);
    for (const std::string_view metric : metrics_of(*pair.run))
      take_metric(pair, pair.history.empty() ? sibling_history(pair, metric) : std::span(history),
                  metric);
    agreement_.take(pair, history, findings_);
    if (!pair.history.empty()) {
      append_range(findings_, missing_metrics(pair, history, rules_, unprinted_));
      if (is_from_logs(pair))
        append_range(findings_, missing_from_newest_run(pair, history, rules_));
    } else if (has_baseline() && comparisons_.size() == before) {
      Finding& finding =
          findings_.emplace_back(finding_for(*pair.id, *pair.run->runs.front(), {}, rules_));
      finding.status = Status::new_;
      finding.reason = Unpaired{.whole_case = true};
    }
  }

  Report report() {
    const auto noisy = std::ranges::count_if(comparisons_, [](const Comparison& one) {
      return can_fail_by_chance(one.limits, one.evidence);
    });
    strictness_.comparisons = std::max<std::size_t>(1, static_cast<std::size_t>(noisy));
    for (Comparison& comparison : comparisons_) find_level(comparison, strictness_);
    strictness_.shared_luck = shared_luck_in(comparisons_);
    findings_.reserve(findings_.size() + comparisons_.size());
    for (const std::span<Comparison> of_case :
         chunks_by(comparisons_, [](const Comparison& one) { return &one.pair; }))
      judge_case(of_case);
    std::vector<Overall> overall = judge_overall(comparisons_, rules_, strictness_);
    for (const Overall& suite : overall) add_if_news(suite);
    Report report{.findings = std::move(findings_),
                  .overall = std::move(overall),
                  .ungated = {ungated_.begin(), ungated_.end()},
                  .policy = rules_.policy.name,
                  .unprinted = unprinted_};
    report.notes = notes_on(matching_, comparisons_, mode_);
    agreement_.annotate(report.notes);

    if (std::ranges::any_of(report.findings, &Finding::blocking)) {
      report.verdict = Verdict::fail;
    } else if (report.obstacle = obstacle(); report.obstacle) {
      report.verdict = Verdict::error;
    } else if (!unprinted_.metrics.empty() ||
               std::ranges::any_of(report.findings, [](const Finding& finding) {
                 return finding.status < Status::improved;
               })) {
      report.verdict = Verdict::warn;
    }
    return report;
  }

 private:
  bool has_baseline() const { return mode_ == Mode::baseline || mode_ == Mode::sides; }
  bool is_from_logs(const Pairing& pair) const {
    return pair.rounds.empty() && strictness_.max_runs == 0;
  }

  // A base without text has nothing to say of it, which is no news.
  void take_tally(const Pairing& pair, std::span<const Point* const> history,
                  std::string_view metric, std::vector<AppliedLimit> limits) {
    const bool has_base = newest_with(history, metric) != nullptr;
    std::erase_if(limits, [&](const AppliedLimit& applied) {
      return applied.rule->severity == Severity::invalid ||
             (!has_base && needs_baseline(applied.limit.kind));
    });
    if (limits.empty()) return;
    findings_.push_back(judge_tally(pair, history, metric, limits, rules_, strictness_.inherited));
    // Sound text must not cover for speed that no rule gates.
    const std::vector<std::string_view> own = metrics_of(*pair.run);
    compared_ = compared_ || std::ranges::all_of(own, [&](std::string_view name) {
                  return rules_.is_of_answers(name);
                });
  }

  void judge_case(std::span<Comparison> comparisons) {
    const Pairing& pair = comparisons.front().pair;
    const std::vector<Point> newest =
        is_from_logs(pair) ? newest_runs(*pair.run) : std::vector<Point>();
    bool other_work = false;
    for (Comparison& comparison : comparisons) {
      Finding& finding = findings_.emplace_back(judge_attempts(comparison, rules_, strictness_));
      for (const Point& point : newest) judge_alone(point, comparison, finding);
      other_work = other_work || (finding.status <= Status::warn && finding.change &&
                                  describes_work(comparison.metric));
    }
    // A rate that rose because the work changed is no gain.
    for (Finding& finding : std::span(findings_).last(comparisons.size())) {
      if (other_work && finding.status == Status::improved) finding.status = Status::pass;
    }
  }

  // A suite that fails is news only if none of its cases does.
  void add_if_news(const Overall& suite) {
    const auto fails = [&](const Finding& finding) {
      return finding.status == Status::fail && finding.metric == suite.finding.metric;
    };
    if (!fails(suite.finding) || std::ranges::any_of(findings_, fails)) return;
    std::get<Compared>(findings_.emplace_back(suite.finding).reason).subject =
        SuiteMean{suite.cases, true};
  }

  bool describes_work(std::string_view metric) const {
    const MetricInfo& info = info_of(rules_.metrics, metric);
    return info.better == Better::unknown && (info.unit == "count" || info.work != Work::none);
  }

  // Older runs must not outvote the newest, so it takes the place of `pooled` if it fails alone.
  void judge_alone(const Point& newest, const Comparison& all, Finding& pooled) const {
    if (pooled.status == Status::fail || run_with(newest, all.metric) == nullptr) return;
    const Pairing pair{all.pair.id, &newest, all.pair.history};
    const Comparison comparison{
        pair,
        all.metric,
        all.limits,
        {estimate(newest, all.metric).value(), all.evidence.trend, {}, all.evidence.level}};
    Finding alone = judge_metric(comparison, rules_, strictness_);
    if (alone.status != Status::fail) return;
    std::get<Compared>(alone.reason).subject =
        NewestRun{all.pair.run->runs.size(), all.evidence.current.value};
    pooled = std::move(alone);
  }

  // A repeat whose answers came back short must not pass as a new workload, so their size is held
  // against the recorded case that differs in nothing else.
  std::span<const Point* const> sibling_history(const Pairing& pair,
                                                std::string_view metric) const {
    if (info_of(rules_.metrics, metric).work != Work::returned ||
        !pair.id->dimensions.contains(metric))
      return {};
    const auto without_size = [&](Case id) {
      id.dimensions.erase(metric);
      return id;
    };
    const Case wanted = without_size(*pair.id);
    for (const Pairing& other : matching_.pairs) {
      if (!other.history.empty() && without_size(*other.id) == wanted) return other.history;
    }
    return {};
  }

  // An invalid base is no yardstick, so the new run is then judged for validity alone.
  bool is_valid(const Pairing& pair) {
    std::vector<Finding> base;
    if (!pair.history.empty()) base = invalid_findings(*pair.history.back(), {}, rules_);
    const std::vector<Finding> own = invalid_findings(
        *pair.run, std::span(pair.history).first(base.empty() ? pair.history.size() : 0), rules_);
    append_range(findings_, own);
    for (Finding& finding : base) {
      const auto repeats = [&](const Finding& other) {
        return other.id == finding.id && other.metric == finding.metric;
      };
      if (std::ranges::any_of(own, repeats)) continue;
      std::get<Invalid>(finding.reason).side = mode_ == Mode::sides ? Side::base : Side::baseline;
      findings_.push_back(finding);
    }
    return base.empty() && own.empty();
  }

  void take_metric(const Pairing& pair, std::span<const Point* const> history,
                   std::string_view metric) {
    std::vector<AppliedLimit> limits = rules_.limits(*pair.id, metric, run_with(*pair.run, metric));
    if (mode_ == Mode::sides)
      std::erase_if(limits, [](const AppliedLimit& applied) { return applied.limit.is_drift; });
    if (limits.empty() && info_of(rules_.metrics, metric).work != Work::sent)
      ungated_.emplace(metric);
    if (!has_baseline()) {
      std::erase_if(limits,
                    [](const AppliedLimit& applied) { return needs_baseline(applied.limit.kind); });
    }
    if (limits.empty()) return;
    if (rules_.is_of_answers(metric)) return take_tally(pair, history, metric, std::move(limits));
    Evidence evidence = evidence_for(pair, history, metric);
    for (const Point& attempt :
         strictness_.max_runs > 1 ? attempts_of(*pair.run) : std::vector<Point>()) {
      const std::optional<Estimate> figure = estimate(attempt, metric);
      if (figure) evidence.attempts.push_back(*figure);
    }
    // Validity and the size of the workload say nothing about how well it went.
    const bool directed = info_of(rules_.metrics, metric).better != Better::unknown;
    compared_ = compared_ || std::ranges::any_of(limits, [&](const AppliedLimit& applied) {
                  const bool ran = !evidence.trend.empty() || !needs_baseline(applied.limit.kind);
                  return ran && applied.rule->severity != Severity::invalid &&
                         (directed || !applied.rule->shipped);
                });
    comparisons_.push_back({pair, metric, std::move(limits), std::move(evidence)});
  }

  bool sets_targets() const {
    return std::ranges::any_of(rules_.policy.rules, [](const Rule& rule) {
      const auto is_bound = [](const Limit& limit) { return !needs_baseline(limit.kind); };
      return rule.severity == Severity::fail && std::ranges::any_of(rule.limits, is_bound);
    });
  }

  std::optional<Obstacle> obstacle() const {
    if (mode_ == Mode::lacks_baseline) return NoBaseline();
    if (may_start_history_ && !paired_) return std::nullopt;
    if (const auto& runs = matching_.recorded_elsewhere; !may_start_history_ && !runs.empty())
      return OtherHardware{runs[0]->runs.front()->source, runs.size(), hardware_of(*runs[0])};
    if (has_baseline() && !paired_) return NoCommonCase();
    if (std::optional<Obstacle> of_answers = agreement_.obstacle()) return of_answers;
    if (compared_ || (mode_ == Mode::no_baseline && !sets_targets())) return std::nullopt;
    return NoRule();
  }

  const Matching& matching_;
  const Rules& rules_;
  Mode mode_;
  bool may_start_history_;
  Strictness strictness_;
  AgreementJudge agreement_;
  std::set<const Pairing*> left_behind_;
  std::vector<Comparison> comparisons_;
  std::vector<Finding> findings_;
  std::set<std::string> ungated_;
  Unprinted unprinted_;
  bool paired_ = false;
  bool compared_ = false;
};

// Findings are large, so each is moved only once.
void put_worst_first(std::vector<Finding>& findings) {
  std::vector<Finding*> order(findings.size());
  std::iota(order.begin(), order.end(), findings.data());
  std::ranges::stable_sort(order, [](const Finding* a, const Finding* b) {
    if (is_worse(*a, *b) || is_worse(*b, *a)) return is_worse(*a, *b);
    return std::tie(a->source.file, a->source.line) < std::tie(b->source.file, b->source.line);
  });
  std::vector<Finding> sorted;
  sorted.reserve(order.size());
  for (Finding* finding : order) sorted.push_back(std::move(*finding));
  findings = std::move(sorted);
}

}  // namespace

Report judge(const Matching& matching, const Rules& rules, const Setting& setting) {
  Judge judging(matching, rules, setting);
  for (const Pairing& pair : matching.pairs) judging.take(pair);
  Report report = judging.report();
  add_warnings(report, matching.warnings);

  std::vector<Case> cases = mapped(matching.pairs, [](const Pairing& pair) { return *pair.id; });
  for (const Finding& finding : report.findings) {
    if (is_in_baseline(finding)) cases.push_back(finding.id);
  }
  report.keys = telling_keys(std::move(cases));
  for (const Pairing& pair : matching.pairs) {
    if (pair.run == nullptr || !pair.run->runs.front()->capacity) continue;
    report.capacities.push_back(
        {*pair.id, pair.run->runs.front()->capacity,
         pair.history.empty() ? nullptr : pair.history.back()->runs.front()->capacity});
  }
  for (const auto& [name, info] : rules.metrics) {
    if (info.column > 0) report.main_metrics.push_back(name);
  }
  sort_as_columns(report.main_metrics, rules.metrics);
  std::erase_if(report.main_metrics, [&](const std::string& name) {
    return std::ranges::none_of(report.findings,
                                [&](const Finding& finding) { return finding.metric == name; });
  });
  put_worst_first(report.findings);
  return report;
}

}  // namespace tokgate
