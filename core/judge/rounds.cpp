#include "judge/rounds.hpp"

#include <cmath>

#include "base/ranges.hpp"
#include "judge/judge.hpp"

namespace tokgate {
namespace {

// Successive looks share most of their data, so they count for far less than their number. The
// factor comes from simulation, which the tests repeat.
double independent_looks(std::size_t max_rounds) {
  const auto looks = static_cast<double>(std::max(max_rounds, min_rounds) - min_rounds + 1);
  return std::min(looks, 1 + 4 * std::log(looks));
}

Points merged(std::span<const Round> rounds, Points Round::*side) {
  Points all;
  for (const Round& round : rounds) {
    for (const auto& [id, point] : round.*side) append_range(all[id].runs, point.runs);
  }
  return all;
}

// For a report that a missing case or Ctrl-C may bring out early.
void withhold_failures(Report& report) {
  bool blocked = false;
  for (Finding& finding : report.findings) {
    if (finding.status == Status::fail && !finding.text) {
      finding.status = Status::inconclusive;
      finding.blocking = false;
      std::get<Compared>(finding.reason).circumstance = TooFewRounds{min_rounds};
    }
    blocked = blocked || finding.blocking;
  }
  for (Overall& suite : report.overall)
    suite.finding.status = std::max(suite.finding.status, Status::inconclusive);
  std::ranges::stable_sort(report.findings, is_worse);
  if (report.verdict == Verdict::fail && !blocked) report.verdict = Verdict::warn;
}

// One stalled run can halve the mean of a few rounds. More rounds show whether it was only that.
bool is_sure_failure(const Finding& finding) {
  const bool may_be_none = is_unsettled(finding) && finding.interval && finding.interval->low < 0 &&
                           finding.interval->high > 0;
  return finding.status == Status::fail && !may_be_none;
}

}  // namespace

bool is_unsettled(const Finding& finding) {
  const auto* compared = reason_as<Compared>(finding);
  return compared != nullptr && compared->unsettled;
}

bool is_beyond_twice(const Finding& finding) {
  const auto* compared = reason_as<Compared>(finding);
  return compared != nullptr && compared->beyond_twice;
}

Report judge_rounds(std::span<const Round> rounds, const Rules& rules, std::size_t max_rounds,
                    const std::function<void(Report&, const Matching&)>& annotate) {
  const Points base = merged(rounds, &Round::base);
  const Points current = merged(rounds, &Round::current);
  Matching matching = match_sides(base, current, {}, {});
  for (Pairing& pair : matching.pairs) {
    if (pair.run == nullptr || pair.history.empty()) continue;
    const Case& partner = pair.history.back()->runs.front()->id;
    for (const Round& round : rounds)
      pair.rounds.emplace_back(&round.base.at(partner), &round.current.at(*pair.id));
  }
  Report report =
      judge(matching, rules, {.mode = Mode::sides, .looks = independent_looks(max_rounds)});
  if (rounds.size() < std::min(min_rounds, max_rounds)) withhold_failures(report);
  if (annotate) annotate(report, matching);
  return report;
}

bool is_decided(const Report& report, std::size_t rounds) {
  const bool broken = std::ranges::any_of(report.findings, [](const Finding& finding) {
    return finding.blocking &&
           (finding.status == Status::invalid || finding.status == Status::missing ||
            (finding.text && finding.status == Status::fail));
  });
  if (broken || report.verdict == Verdict::error) return true;
  if (rounds < min_rounds) return false;
  return std::ranges::any_of(report.findings, is_sure_failure) ||
         (rounds >= rounds_to_pass && !std::ranges::any_of(report.findings, is_unsettled));
}

const Finding* most_doubtful(const Report& report) {
  const auto far = std::ranges::find_if(report.findings, is_beyond_twice);
  if (far != report.findings.end()) return &*far;
  const Finding* first = nullptr;
  for (const Finding& finding : report.findings) {
    if (is_unsettled(finding)) return &finding;
    if (first == nullptr && is_gating(finding) && finding.change) first = &finding;
  }
  return first;
}

}  // namespace tokgate
