#include "analysis/suggest.hpp"

#include <cmath>
#include <numbers>

#include "base/ranges.hpp"
#include "judge/level.hpp"
#include "match/selectors.hpp"

namespace tokgate {
namespace {

// Even quiet series jump by a percent or two now and then, more often than their noise suggests.
constexpr double tightest = 0.03;

// Noise excuses no more than a halving or a doubling.
double share_of(double logarithm, bool is_downward) {
  const double bounded = std::min(logarithm, std::numbers::ln2);
  return is_downward ? -std::expm1(-bounded) : std::expm1(bounded);
}

double rounded_up(double share) { return std::ceil(share * 200 - 1e-9) / 200; }

SuggestedLimit limit_for(const Timeline& timeline, const Limit& present) {
  const bool is_downward = present.kind == LimitKind::max_drop;
  SuggestedLimit suggested{.metric = timeline.metric,
                           .is_downward = is_downward,
                           .is_absolute = !present.is_share,
                           .records = timeline.points.size()};
  if (!timeline.noise || timeline.noise->records < enough_records) return suggested;
  suggested.noise = timeline.noise->stddev;
  // An amount is no share of a level of 0.
  if (!present.is_share && timeline.level == 0) return suggested;
  const double floor = present.is_share
                           ? std::min(tightest, present.amount)
                           : std::min(present.amount / timeline.level, is_downward ? 1.0 : 1e6);
  suggested.limit = std::max(floor, rounded_up(share_of(timeline.noise->margin, is_downward)));
  suggested.drift = rounded_up(drift_allowance * suggested.limit);
  const double failing = is_downward ? -std::log1p(-suggested.limit) : std::log1p(suggested.limit);
  const double found = failing + four_in_five * timeline.noise->error;
  suggested.detectable = is_downward ? -std::expm1(-found) : std::expm1(found);
  return suggested;
}

std::optional<SuggestedLimit> suggestion_for(const CaseHistory& entry, const Timeline& timeline,
                                             const Rules& rules) {
  const std::vector<AppliedLimit> limits = rules.limits(entry.id, timeline.metric, timeline.newest);
  for (const AppliedLimit& applied : limits) {
    const Limit& limit = applied.limit;
    const bool is_downward = limit.kind == LimitKind::max_drop;
    const bool guards_worse = timeline.better == Better::unknown
                                  ? !applied.rule->shipped
                                  : is_downward == (timeline.better == Better::higher);
    if (gates_change(applied) && !limit.is_drift && guards_worse) return limit_for(timeline, limit);
  }
  if (std::ranges::any_of(entry.timelines, &Timeline::gated) ||
      timeline.better == Better::unknown || !limits.empty())
    return std::nullopt;
  return limit_for(timeline,
                   {timeline.better == Better::higher ? LimitKind::max_drop : LimitKind::max_rise,
                    tightest, true});
}

// A rule can't name hardware, so the noisiest machine sets it.
void add(std::vector<SuggestedLimit>& limits, SuggestedLimit limit, const std::string& hardware) {
  limit.hardware = hardware;
  const auto same = std::ranges::find(limits, limit.metric, &SuggestedLimit::metric);
  if (same == limits.end()) return limits.push_back(limit);
  if (limit.detectable > same->detectable) *same = limit;
  same->is_one_of_several = true;
}

}  // namespace

Suggestion suggest_limits(const HistorySummary& summary, const Rules& rules) {
  // A rule must tell its case from all that are recorded, also from those that weren't selected.
  const auto recorded = mapped(summary.keys, [](const auto& entry) { return &entry.first; });
  Suggestion suggestion;
  const Case* previous = nullptr;
  for (const CaseHistory& entry : summary.cases) {
    if (previous == nullptr || *previous != entry.id) {
      suggestion.cases.push_back({case_name(entry.id, summary.keys)});
    }
    previous = &entry.id;
    for (const Timeline& timeline : entry.timelines) {
      if (const auto limit = suggestion_for(entry, timeline, rules))
        add(suggestion.cases.back().limits, *limit, entry.hardware);
    }
    // This looks at every other case, so it is done only for one that gets a rule.
    SuggestedCase& latest = suggestion.cases.back();
    if (std::ranges::any_of(latest.limits,
                            [](const SuggestedLimit& limit) { return limit.noise.has_value(); }))
      latest.where = selectors_for(entry.id, summary.keys.at(entry.id).keys, recorded);
  }
  std::erase_if(suggestion.cases, [](const SuggestedCase& entry) { return entry.limits.empty(); });
  return suggestion;
}

}  // namespace tokgate
