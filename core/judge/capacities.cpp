#include "judge/capacities.hpp"

#include <fmt/format.h>

#include "base/wording.hpp"

namespace tokgate {

void add_capacities(Report& report, const Matching& matching) {
  std::vector<std::string> unlimited;
  for (const Pairing& pair : matching.pairs) {
    if (pair.run == nullptr || !pair.run->runs.front()->capacity) continue;
    const Result& run = *pair.run->runs.front();
    const auto base = pair.history.empty() ? nullptr : pair.history.back()->runs.front()->capacity;
    report.capacities.push_back({*pair.id, run.capacity, base});
    const std::string name = case_name(*pair.id, report.keys);
    if (!run.capacity->limited_by) unlimited.push_back(name);
    if (!run.capacity->last_within && (!base || !base->last_within))
      add_warnings(report,
                   {{fmt::format("{} is 0. {}", name, to_text(*run.capacity)), run.source}});
  }
  if (unlimited.empty()) return;
  report.notes.emplace_back(
      fmt::format("The sweep never reached a limit of {}, so that is only the most that was "
                  "measured. Add a heavier load.",
                  some_of(unlimited, 3)));
}

}  // namespace tokgate
