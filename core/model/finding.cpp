#include "model/finding.hpp"

#include <cmath>
#include <tuple>

#include "base/ranges.hpp"

namespace tokgate {

bool is_gating(const Finding& finding) {
  const auto* compared = reason_as<Compared>(finding);
  return compared != nullptr && compared->cited.severity == Severity::fail;
}

bool is_whole_case(const Finding& finding) {
  if (const auto* unpaired = reason_as<Unpaired>(finding)) return unpaired->whole_case;
  const auto* saved = reason_as<Worded>(finding);
  return saved != nullptr && saved->whole_case;
}

bool is_in_baseline(const Finding& finding) {
  if (const auto* invalid = reason_as<Invalid>(finding)) return invalid->side != Side::run;
  const auto* saved = reason_as<Worded>(finding);
  return saved != nullptr && saved->in_baseline;
}

std::optional<double> bound_of(const Limit& limit, std::optional<double> baseline) {
  if (!needs_baseline(limit.kind)) return limit.amount;
  if (!baseline) return std::nullopt;
  const double room = limit.amount * (limit.is_share ? std::abs(*baseline) : 1);
  return *baseline + (is_downward(limit) ? -room : room);
}

void add_warnings(Report& report, const std::vector<Warning>& warnings) {
  append_range(report.warnings, warnings);
  if (report.verdict == Verdict::pass && !warnings.empty()) report.verdict = Verdict::warn;
}

std::size_t count_of(const Report& report, Status status) {
  return static_cast<std::size_t>(std::ranges::count_if(
      report.findings, [&](const Finding& finding) { return finding.status == status; }));
}

bool is_worse(const Finding& a, const Finding& b) {
  return std::tie(b.blocking, a.status, b.excess) < std::tie(a.blocking, b.status, a.excess);
}

std::string_view to_text(Status status) {
  constexpr std::array names{"invalid",      "fail", "missing",  "warn",
                             "inconclusive", "new",  "improved", "pass"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view to_text(Noise noise) {
  constexpr std::array names{"none", "deviation", "samples", "runs", "history", "rounds"};
  return names.at(static_cast<std::size_t>(noise));
}

std::string_view to_text(Verdict verdict) {
  constexpr std::array names{"pass", "warn", "fail", "error"};
  return names.at(static_cast<std::size_t>(verdict));
}

}  // namespace tokgate
