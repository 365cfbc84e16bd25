#include "analysis/sweeps.hpp"

#include <set>

#include "analysis/axes.hpp"
#include "analysis/layout.hpp"
#include "base/ranges.hpp"
#include "stats/interval.hpp"

namespace tokgate {
namespace {

// As many as can be told apart by colour.
constexpr std::size_t max_lines = 6;
constexpr std::size_t max_panels = 6;

using InvalidRuns = std::multimap<Case, const Finding*>;

// Of a case, or of a family of them.
struct Line {
  Case id;
  std::map<double, const Pairing*> members{};
  const Curve* curve = nullptr;
};

// What can fail the gate; failing that, whatever is better one way. Rates come first.
std::vector<Panel> speed_panels(const Pairing& pair, const Rules& rules) {
  std::vector<Panel> gated;
  std::vector<Panel> directed;
  for (const Better better : {Better::higher, Better::lower, Better::unknown}) {
    for (const std::string_view metric : metrics_of(*pair.run)) {
      const MetricInfo& info = info_of(rules.metrics, metric);
      if (info.better != better || info.of_answers != OfAnswers::none) continue;
      const std::vector<AppliedLimit> limits = rules.limits(*pair.id, metric);
      const Panel panel{std::string(metric), unit_in(std::array{pair.run}, metric, rules.metrics)};
      const bool has_direction = better != Better::unknown;
      if (std::ranges::any_of(limits, [&](const AppliedLimit& applied) {
            return applied.rule->severity == Severity::fail &&
                   (has_direction || !applied.rule->shipped);
          }))
        gated.push_back(panel);
      if (has_direction) directed.push_back(panel);
    }
  }
  return gated.empty() ? directed : gated;
}

Panel culprit_panel(const Finding& finding) {
  if (const auto* saved = reason_as<Worded>(finding))
    return {finding.metric,
            finding.unit,
            {},
            saved->floor ? saved->floor : saved->ceiling,
            saved->limit};
  const Limit& limit = std::get<Invalid>(finding.reason).cited.value().limit;
  return {finding.metric, finding.unit, {}, bound_of(limit, finding.baseline), to_text(limit)};
}

// The first speed, then what made runs invalid, so that the two stand side by side.
std::vector<Panel> panels_for(std::span<const Line> lines, const InvalidRuns& invalid,
                              const Rules& rules) {
  std::vector<Panel> speeds;
  std::vector<Panel> culprits;
  std::set<std::string> taken{""};
  for (const Line& line : lines) {
    for (const auto& member : line.members) {
      for (auto [next, last] = invalid.equal_range(*member.second->id); next != last; ++next) {
        const Finding& finding = *next->second;
        if (taken.insert(finding.metric).second) culprits.push_back(culprit_panel(finding));
      }
    }
  }
  for (const Line& line : lines) {
    for (Panel& panel : speed_panels(*line.members.begin()->second, rules)) {
      if (taken.insert(panel.metric).second) speeds.push_back(std::move(panel));
    }
  }
  std::stable_partition(speeds.begin(), speeds.end(), [&](const Panel& panel) {
    return info_of(rules.metrics, panel.metric).column > 0;
  });
  speeds.insert(speeds.begin() + (speeds.empty() ? 0 : 1), culprits.begin(), culprits.end());
  if (speeds.size() > max_panels) speeds.resize(max_panels);
  return speeds;
}

std::vector<SweepPoint> points_of(const Line& line, const std::string& metric,
                                  const InvalidRuns& invalid) {
  std::vector<SweepPoint> points;
  if (line.curve != nullptr) {
    const bool is_invalid = invalid.contains(line.id);
    for (std::size_t i = 0; i < line.curve->x.size(); ++i)
      points.push_back({line.curve->x[i], line.curve->y[i], {}, is_invalid});
  }
  for (const auto& [x, pair] : line.members) {
    const std::optional<Estimate> now = estimate(*pair->run, metric);
    if (!now) continue;
    SweepPoint point{x, now->value, {}, invalid.contains(*pair->id)};
    if (const Point* base = newest_with(pair->history, metric))
      point.baseline = estimate(*base, metric).value().value;
    points.push_back(point);
  }
  return points;
}

void fill(Sweep& sweep, std::span<const Line> lines, const CaseKeys& keys,
          const InvalidRuns& invalid, const std::set<Case>& failed) {
  for (const Line& line : lines) {
    sweep.names.push_back(case_name(line.id, keys));
    for (Panel& panel : sweep.panels) panel.lines.push_back(points_of(line, panel.metric, invalid));
    sweep.cases += std::max<std::size_t>(1, line.members.size());
    if (line.curve != nullptr && invalid.contains(line.id)) ++sweep.invalid_cases;
    sweep.failed_cases += failed.count(line.id);
    for (const auto& [x, pair] : line.members) {
      if (invalid.contains(*pair->id)) ++sweep.invalid_cases;
      sweep.failed_cases += failed.count(*pair->id);
    }
  }
}

}  // namespace

std::vector<Sweep> sweeps_of(std::span<const Pairing> pairs, std::span<const Finding> findings,
                             const Rules& rules) {
  InvalidRuns invalid;
  std::set<Case> failed;
  for (const Finding& finding : findings) {
    if (finding.status == Status::fail) failed.insert(finding.id);
    if (finding.status == Status::invalid && !is_in_baseline(finding))
      invalid.emplace(finding.id, &finding);
  }
  // By format and axis, and for a curve inside a run, by its metric.
  std::map<std::array<std::string, 3>, std::vector<Line>> groups;
  std::vector<const Pairing*> measured;
  std::vector<const Case*> cases;
  for (const Pairing& pair : pairs) {
    if (pair.run == nullptr) continue;
    measured.push_back(&pair);
    cases.push_back(pair.id);
    for (const Curve& curve : pair.run->runs.back()->curves) {
      if (curve.x.size() > 1)
        groups[{pair.id->format, curve.axis, curve.metric}].push_back({*pair.id, {}, &curve});
    }
  }
  for (const Family& family : families_in(cases)) {
    Line line{family.shared};
    for (const auto& [x, position] : family.members) line.members.emplace(x, measured[position]);
    groups[{family.shared.format, family.axis, ""}].push_back(std::move(line));
  }

  std::vector<Sweep> sweeps;
  for (const auto& [key, lines] : groups) {
    const CaseKeys keys = telling_keys(mapped(lines, &Line::id));
    for (std::size_t first = 0; first < lines.size(); first += max_lines) {
      const auto some = std::span(lines).subspan(first, std::min(max_lines, lines.size() - first));
      Sweep sweep{key[0], key[1]};
      sweep.panels = key[2].empty()
                         ? panels_for(some, invalid, rules)
                         : std::vector<Panel>{{key[2], info_of(rules.metrics, key[2]).unit}};
      fill(sweep, some, keys, invalid, failed);
      if (!sweep.panels.empty()) sweeps.push_back(std::move(sweep));
    }
  }
  std::ranges::stable_sort(sweeps, std::greater(), [](const Sweep& sweep) {
    return std::tuple(sweep.invalid_cases > 0, sweep.failed_cases, sweep.cases);
  });
  return sweeps;
}

}  // namespace tokgate
