#include "run/repeats.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tokgate {
namespace {

void require_all_of(const Points& wanted, const Points& given, const Rules& rules) {
  for (const auto& [id, point] : wanted) {
    const auto found = given.find(id);
    std::string lacking;
    for (const std::string_view metric : metrics_of(point)) {
      if (found == given.end() || run_with(found->second, metric) != nullptr ||
          info_of(rules.metrics, metric).of_answers == OfAnswers::mean)
        continue;
      const std::vector<AppliedLimit> limits = rules.limits(id, metric, run_with(point, metric));
      if (std::ranges::any_of(limits, [](const AppliedLimit& applied) {
            return applied.rule->severity == Severity::fail;
          }))
        lacking = fmt::format("{} of ", metric);
    }
    if (found != given.end() && lacking.empty()) continue;
    throw Error(point.runs.front()->source,
                fmt::format("{}the case '{}' is missing from another run of the same command, {}",
                            lacking, case_name(id, telling_keys(cases_of(wanted))),
                            given.begin()->second.runs.front()->source.file),
                "make it measure the same each time: warm it up if its first run differs (--warmup "
                "1, for `ab`), or drop a dimension that varies in a policy");
  }
}

}  // namespace

void require_same_figures(const Points& first, const Points& later, const Rules& rules) {
  require_all_of(first, later, rules);
  require_all_of(later, first, rules);
}

}  // namespace tokgate
