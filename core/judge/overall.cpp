#include "judge/overall.hpp"

#include <cmath>
#include <deque>
#include <map>
#include <set>

#include "base/ranges.hpp"
#include "judge/confirmation.hpp"

namespace tokgate {
namespace {

struct Member {
  const Evidence* evidence;
  const Level* level;
  const Result* run;
  AppliedLimit step;
  std::optional<AppliedLimit> drift{};
};

using Suite = std::vector<Member>;

// Its cases are taken to err together, since nothing in one run tells that they don't.
class GeometricMean {
 public:
  void add(const Estimate& estimate, double factor = 1) {
    logs_.value += std::log(factor * estimate.value);
    logs_.lowest += std::log(factor * estimate.lowest);
    logs_.highest += std::log(factor * estimate.highest);
    logs_.error += estimate.error / estimate.value;
    const bool is_first = ++count_ == 1;
    logs_.noise = std::max(logs_.noise, estimate.noise);
    logs_.degrees_of_freedom = std::max(logs_.degrees_of_freedom, estimate.degrees_of_freedom);
    logs_.runs = is_first ? estimate.runs : std::min(logs_.runs, estimate.runs);
    logs_.samples = is_first ? estimate.samples : std::min(logs_.samples, estimate.samples);
  }

  Estimate estimate() const {
    Estimate mean = logs_;
    for (double* figure : {&mean.value, &mean.lowest, &mean.highest})
      *figure = std::exp(*figure / count_);
    mean.error *= mean.value / count_;
    return mean;
  }

 private:
  Estimate logs_;
  double count_ = 0;
};

std::span<const Figure> window_of(const Evidence& evidence) {
  return last_n(evidence.trend, remembered_steps + 1);
}

bool has_logarithms(const Evidence& evidence, const Level& level) {
  const std::span<const Figure> window = window_of(evidence);
  return evidence.current.lowest > 0 && level.accepted.estimate.lowest > 0 &&
         std::ranges::all_of(window,
                             [](const Figure& figure) { return figure.estimate.lowest > 0; }) &&
         std::ranges::all_of(evidence.attempts,
                             [](const Estimate& attempt) { return attempt.lowest > 0; }) &&
         std::ranges::all_of(evidence.rounds, [](const RoundFigures& round) {
           return round.base > 0 && round.current > 0;
         });
}

std::map<std::pair<std::string_view, LimitKind>, Suite> suites_of(
    std::span<const Comparison> comparisons, const Rules& rules) {
  std::map<std::pair<std::string_view, LimitKind>, Suite> suites;
  for (const Comparison& comparison : comparisons) {
    const Evidence& evidence = comparison.evidence;
    const auto guard = [&](bool is_drift) {
      const auto found = std::ranges::find_if(comparison.limits, [&](const AppliedLimit& applied) {
        return gates_change(applied) && applied.limit.is_drift == is_drift &&
               guards(applied, comparison.limits, info_of(rules.metrics, comparison.metric).better);
      });
      return found == comparison.limits.end() ? std::nullopt : std::optional(*found);
    };
    const std::optional<AppliedLimit> step = guard(false);
    if (!step || !evidence.level || !has_logarithms(evidence, *evidence.level)) continue;
    suites[{comparison.metric, step->limit.kind}].push_back(
        {&evidence, &*evidence.level, run_with(*comparison.pair.run, comparison.metric), *step,
         guard(true)});
  }
  std::erase_if(suites, [](const auto& entry) { return entry.second.size() < 2; });
  return suites;
}

// The mean of the cases' limits, as a share. Nothing unless all have one.
std::optional<AppliedLimit> mean_limit(const Suite& suite, bool is_drift) {
  std::optional<AppliedLimit> mean;
  double count = 0;
  for (const Member& member : suite) {
    const std::optional<AppliedLimit> own = is_drift ? member.drift : member.step;
    if (!own) return std::nullopt;
    const Figure& from = is_drift ? member.level->accepted : member.level->typical;
    const double share = own->limit.amount / (own->limit.is_share ? 1 : from.estimate.value);
    if (!mean) mean = {own->rule, {own->limit.kind, share, true, is_drift}};
    mean->limit.amount += (share - mean->limit.amount) / ++count;
  }
  return mean;
}

// One figure of one case, and what brings it to the suite's scale.
struct Entry {
  const Member* member;
  const Figure* figure;
  double factor;
};

// Each case is measured against its own level, so that one which a record lacks moves nothing. Nor
// does an accepted step: the figures before it are scaled to meet it.
std::vector<Entry> entries_newest_first(const Suite& suite, double scale) {
  std::vector<Entry> entries;
  for (const Member& member : suite) {
    const std::span<const Figure> window = window_of(*member.evidence);
    double factor = scale / member.level->typical.estimate.value;
    for (std::size_t i = window.size(); i-- > 0;) {
      entries.push_back({&member, &window[i], factor});
      if (i > 0 && window[i].accepted != nullptr)
        factor *= window[i].estimate.value / window[i - 1].estimate.value;
    }
  }
  std::ranges::stable_sort(entries, [](const Entry& a, const Entry& b) {
    return a.figure->point->order > b.figure->point->order;
  });
  return entries;
}

std::string_view commit_of(const Entry& entry) {
  const Origin* origin = entry.figure->point->origin;
  return origin == nullptr ? std::string_view() : origin->commit;
}

// Shards record one run of the suite in several records. So records are taken together until the
// commit changes, or a case comes again.
std::vector<std::span<const Entry>> suite_runs(std::span<const Entry> entries) {
  std::vector<std::span<const Entry>> runs;
  std::set<const Member*> seen;
  const auto order_of = [](const Entry& entry) { return entry.figure->point->order; };
  for (const std::span<const Entry> record : chunks_by(entries, order_of)) {
    if (runs.empty() || commit_of(record.front()) != commit_of(runs.back().front()) ||
        std::ranges::any_of(record,
                            [&](const Entry& entry) { return seen.contains(entry.member); })) {
      if (runs.size() > remembered_steps) break;
      runs.push_back(record);
      seen.clear();
    }
    runs.back() = {runs.back().begin(), record.end()};
    for (const Entry& entry : record) seen.insert(entry.member);
  }
  std::ranges::reverse(runs);
  return runs;
}

std::vector<RoundFigures> mean_rounds(const Suite& suite) {
  std::vector<RoundFigures> rounds(suite.front().evidence->rounds.size(), {1, 1});
  const double weight = 1 / static_cast<double>(suite.size());
  for (const Member& member : suite) {
    rounds.resize(std::min(rounds.size(), member.evidence->rounds.size()));
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      rounds[i].base *= std::pow(member.evidence->rounds[i].base, weight);
      rounds[i].current *= std::pow(member.evidence->rounds[i].current, weight);
    }
  }
  return rounds;
}

// As many as every case has. One that was run more often takes part with the figure that it came
// to.
std::vector<Estimate> mean_attempts(const Suite& suite) {
  std::size_t count = suite.front().evidence->attempts.size();
  for (const Member& member : suite) count = std::min(count, member.evidence->attempts.size());
  std::vector<Estimate> means;
  for (std::size_t i = 0; i < count; ++i) {
    GeometricMean mean;
    for (const Member& member : suite) {
      const Evidence& evidence = *member.evidence;
      mean.add(evidence.attempts.size() == count ? evidence.attempts[i] : evidence.current);
    }
    means.push_back(mean.estimate());
  }
  return means;
}

// The suite is judged as one more case, with the format "overall" and no dimensions.
Finding judge_suite(const Suite& suite, std::string_view metric, const Rules& rules,
                    const Strictness& strictness) {
  GeometricMean current;
  GeometricMean typical;
  GeometricMean accepted;
  for (const Member& member : suite) {
    current.add(member.evidence->current);
    typical.add(member.level->typical.estimate);
    accepted.add(member.level->accepted.estimate);
  }
  const Result& first = *suite.front().run;
  const Result whole{.id = {"overall"},
                     .metrics = {{std::string(metric), {.unit = find_metric(first, metric)->unit}}},
                     .source = {first.source.file}};
  std::deque<Point> points{{{&whole}}};
  const Pairing pair{&whole.id, &points.front()};
  Comparison comparison{pair,
                        metric,
                        {},
                        {.current = current.estimate(),
                         .rounds = mean_rounds(suite),
                         .attempts = mean_attempts(suite)}};
  for (const bool is_drift : {false, true}) {
    if (const auto limit = mean_limit(suite, is_drift)) comparison.limits.push_back(*limit);
  }
  const std::vector<Entry> entries = entries_newest_first(suite, typical.estimate().value);
  for (const std::span<const Entry> run : suite_runs(entries)) {
    GeometricMean mean;
    const Origin* accepting = run.front().figure->accepted;
    for (const Entry& entry : run) {
      mean.add(entry.figure->estimate, entry.factor);
      if (entry.figure->accepted == nullptr) accepting = nullptr;
    }
    const Point& recorded = *run.front().figure->point;
    points.push_back({{&whole}, recorded.order, recorded.origin});
    comparison.evidence.trend.push_back({&points.back(), mean.estimate(), accepting});
  }
  find_level(comparison, strictness);
  if (comparison.evidence.level) comparison.evidence.level->accepted.estimate = accepted.estimate();
  Finding finding = judge_attempts(comparison, rules, strictness);
  finding.baseline_source = {};
  std::get<Compared>(finding.reason).subject = SuiteMean{suite.size()};
  return finding;
}

}  // namespace

std::vector<Overall> judge_overall(std::span<const Comparison> comparisons, const Rules& rules,
                                   Strictness strictness) {
  const auto suites = suites_of(comparisons, rules);
  strictness.comparisons = suites.size();
  strictness.is_overall = true;
  std::vector<Overall> overall;
  overall.reserve(suites.size());
  for (const auto& [key, suite] : suites)
    overall.push_back({judge_suite(suite, key.first, rules, strictness), suite.size()});
  return overall;
}

}  // namespace tokgate
