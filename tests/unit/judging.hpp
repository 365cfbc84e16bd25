// Results made by hand, and the judge's report on them.
#pragma once

#include "gate/next_steps.hpp"
#include "judge/judge.hpp"
#include "model/samples.hpp"
#include "report/verdict/reasons.hpp"
#include "unit/common.hpp"

namespace tokgate::test {

using Results = std::vector<Result>;

inline Measurement sampled(std::initializer_list<double> values) {
  Samples samples;
  for (const double value : values) samples.add(value);
  return samples.measurement();
}

inline Result result(const Measurement& decode, const Fields& dimensions = {{"model", "m"}},
                     const Fields& environment = {}) {
  return {.id = {"f", dimensions}, .environment = environment, .metrics = {{"decode_tps", decode}}};
}

inline Result with(Result base, const std::string& metric, double value) {
  base.metrics[metric] = {value};
  return base;
}

/// `records` are oldest first.
inline Report checked(const Results& run, const std::vector<Results>& records,
                      const std::string& yaml = "extends: default", Mode mode = Mode::baseline) {
  History history;
  for (std::size_t i = 0; i < records.size(); ++i) extend(history, records[i], i);
  const Policy gate = policy("version: 1\n" + yaml);
  const Points points = pool(run);
  const Matching matching = match_baseline(points, history);
  Report report = judge(matching, {gate, plugins().metrics}, {mode});
  add_advice(report, matching);
  return report;
}

/// Each as "status metric", worst first.
inline std::vector<std::string> statuses(const Report& report) {
  std::vector<std::string> texts;
  texts.reserve(report.findings.size());
  for (const Finding& finding : report.findings)
    texts.push_back(std::string(to_text(finding.status)) + " " + finding.metric);
  return texts;
}

}  // namespace tokgate::test
