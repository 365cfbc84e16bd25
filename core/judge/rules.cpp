#include "judge/rules.hpp"

#include <cmath>

#include "base/wording.hpp"

namespace tokgate {

std::optional<double> excess_over(const Limit& limit, double value,
                                  std::optional<double> baseline) {
  // From 100 to 95 is no more than 5%, whatever rounding makes of it.
  constexpr double rounding = 1e-12;
  if (needs_baseline(limit.kind) && !baseline) return std::nullopt;
  const double reference = needs_baseline(limit.kind) ? baseline.value_or(0) : limit.amount;
  const bool downward = limit.kind == LimitKind::min || limit.kind == LimitKind::max_drop;
  double beyond = downward ? reference - value : value - reference;
  if (needs_baseline(limit.kind))
    beyond -= limit.amount * (limit.is_share ? std::abs(reference) : 1);
  return reference == 0 ? beyond : beyond / std::abs(reference) - rounding;
}

void cite(Finding& finding, const AppliedLimit& applied) {
  const Limit& limit = applied.limit;
  const bool downward = limit.kind == LimitKind::min || limit.kind == LimitKind::max_drop;
  finding.rule = applied.rule->name;
  finding.limit = to_text(limit);
  finding.floor = finding.ceiling = std::nullopt;
  std::optional<double>& bound = downward ? finding.floor : finding.ceiling;
  if (!needs_baseline(limit.kind)) {
    bound = limit.amount;
  } else if (finding.baseline) {
    const double room = limit.amount * (limit.is_share ? std::abs(*finding.baseline) : 1);
    bound = *finding.baseline + (downward ? -room : room);
  }
}

Finding finding_for(const Case& id, const Result& run, std::string_view metric,
                    const Rules& rules) {
  const Measurement* own = find_metric(run, metric);
  return {.id = id,
          .metric = std::string(metric),
          .unit = own == nullptr ? info_of(rules.metrics, metric).unit
                                 : unit_of(rules.metrics, metric, *own),
          .source = source_of(run, metric)};
}

std::string explanation(const Rule& rule, const Result& run) {
  std::string text;
  std::string_view rest = rule.explain;
  for (std::size_t close = 0; (close = rest.find('}')) != std::string_view::npos;
       rest.remove_prefix(close + 1)) {
    const std::size_t open = rest.rfind('{', close);
    const Measurement* named = open == std::string_view::npos
                                   ? nullptr
                                   : find_metric(run, rest.substr(open + 1, close - open - 1));
    text += named == nullptr ? std::string(rest.substr(0, close + 1))
                             : std::string(rest.substr(0, open)) + figure_text(named->value);
  }
  return text.append(rest);
}

}  // namespace tokgate
