#include "judge/rules.hpp"

#include <algorithm>
#include <cmath>

#include "base/wording.hpp"

namespace tokgate {
namespace {

// With the figures of `run` in place of {names}.
std::string with_figures(std::string_view rest, const Result& run) {
  std::string text;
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

}  // namespace

std::optional<double> excess_over(const Limit& limit, double value,
                                  std::optional<double> baseline) {
  // From 100 to 95 is no more than 5%, whatever rounding makes of it.
  constexpr double rounding = 1e-12;
  if (needs_baseline(limit.kind) && !baseline) return std::nullopt;
  const double reference = needs_baseline(limit.kind) ? baseline.value_or(0) : limit.amount;
  double beyond = is_downward(limit) ? reference - value : value - reference;
  if (needs_baseline(limit.kind))
    beyond -= limit.amount * (limit.is_share ? std::abs(reference) : 1);
  return reference == 0 ? beyond : beyond / std::abs(reference) - rounding;
}

Proportion proportion_of(const Measurement& share) {
  const double count = std::round(std::clamp(share.value, 0.0, 1.0) * static_cast<double>(share.n));
  return {std::min(static_cast<std::uint64_t>(count), share.n), share.n};
}

double excess_of(const Measurement& figures, const AppliedLimit& applied,
                 std::optional<double> baseline) {
  if (figures.n > 0 && proportion_of(figures).count < applied.rule->min_count) return 0;
  return excess_over(applied.limit, figures.value, baseline).value_or(0);
}

Finding finding_for(const Case& id, const Result& run, std::string_view metric,
                    const Rules& rules) {
  const Measurement* own = find_metric(run, metric);
  const MetricInfo& info = info_of(rules.metrics, metric);
  Finding finding{.id = id,
                  .metric = std::string(metric),
                  .unit = own == nullptr ? info.unit : unit_of(rules.metrics, metric, *own),
                  .source = source_of(run, metric),
                  .capacity = run.capacity};
  if (own != nullptr && own->n > 0 && info.of_answers == OfAnswers::share)
    finding.text = std::make_shared<const TextEvidence>(
        CountedAnswers{.now = proportion_of(*own), .first = own->first ? *own->first : Instance()});
  return finding;
}

Citation cite(const AppliedLimit& applied, const Result& run, bool is_broken) {
  const Rule& rule = *applied.rule;
  Citation cited{rule.name, applied.limit, rule.severity};
  if (!is_broken) return cited;
  cited.explain = with_figures(rule.explain, run);
  if (rule.severity == Severity::warn && applied.softens != nullptr)
    cited.replaces = applied.softens->name;
  return cited;
}

}  // namespace tokgate
