#include "judge/reasons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/wording.hpp"

namespace tokgate {
namespace {

void append(std::string& text, std::string_view sentence) {
  if (!text.empty() && !sentence.empty()) text += ' ';
  text += sentence;
}

std::string source_of_noise(const Change& change, const NoiseEstimate& noise_estimate) {
  if (change.noise == Noise::rounds) return counted(noise_estimate.count, "paired round");
  if (change.noise == Noise::history)
    return "the noise in " + counted(noise_estimate.count, "record");
  return change.noise == Noise::runs      ? "the spread between the base's runs"
         : change.noise == Noise::samples ? "the base's samples"
                                          : "the base's printed deviation";
}

std::string basis_of(const Change& change, const NoiseEstimate& noise_estimate,
                     const Strictness& strictness) {
  if (change.noise == Noise::none)
    return "The base has no samples or deviation to go by, so the limit alone decides.";
  const std::string range =
      change.interval && !is_telling(*change.interval) ? "No useful interval"
      : change.interval ? fmt::format("95% interval {} to {}", percent_text(change.interval->low),
                                      percent_text(change.interval->high))
                        : "Noise judged";
  const bool shared = change.noise >= Noise::runs && strictness.comparisons > 1;
  return fmt::format(
      "{}, from {}{}.", range, source_of_noise(change, noise_estimate),
      shared ? fmt::format(", allowing for {} comparisons", strictness.comparisons) : "");
}

// Someone who gives `check` an old and a new log may not know that they are pooled.
std::string runs_text(const Point& point, std::string_view metric) {
  std::vector<double> values;
  for (const Result* run : point.runs) {
    if (const Measurement* found = find_metric(*run, metric)) values.push_back(found->value);
  }
  if (values.size() < 2) return {};
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  return fmt::format("The mean of {} runs, from {} to {}.", values.size(), figure_text(*low),
                     figure_text(*high));
}

std::string place_of(const Figure& figure) {
  return figure.point->origin == nullptr ? "an earlier record" : to_text(*figure.point->origin);
}

std::string accepted_level(const Level& level, const Strictness& strictness) {
  if (strictness.is_overall) return "Measured from each case's accepted level.";
  const Origin* accepted = level.start.accepted;
  return accepted == nullptr
             ? fmt::format("Measured from the first level, at {}.", place_of(level.start))
             : fmt::format("Measured from the level accepted at {} ({}).", to_text(*accepted),
                           accepted->accept);
}

std::string how_to_settle(const Change& change) {
  constexpr double impractical = 100;
  if (change.runs_needed >= impractical)
    return "It takes a quieter machine, or a wider limit, to settle it.";
  if (change.noise == Noise::rounds) return "More rounds would settle it.";
  return fmt::format("About {} runs a side would settle it; `tokgate ab` runs until it knows.",
                     change.runs_needed);
}

std::string advice_on(const LimitVerdict& verdict, const Limit& limit, const Level& level) {
  constexpr const char* accept = "If that is intended, record a run with --accept REASON.";
  const std::string base =
      figure_text(lenient(level, limit.kind == LimitKind::max_drop).estimate.value);
  if (verdict.ground == Ground::lone_record) {
    return fmt::format(
        "The newest record may have been luck: those before it are near {}. One more record of "
        "the base would settle it.",
        figure_text(level.typical.estimate.value));
  }
  if (verdict.ground == Ground::inherited) {
    return fmt::format("The baseline had moved to {} already{}, and nobody accepted that. {}", base,
                       verdict.since == nullptr ? "" : ", since " + place_of(*verdict.since),
                       accept);
  }
  if (verdict.status == Status::inconclusive)
    return "Noise could explain it. " + how_to_settle(verdict.contrast.change);
  if (verdict.status > Status::warn) return {};
  if (level.unconfirmed && !limit.is_drift) {
    return fmt::format(
        "The newest record has {}, but one record moves no level until the next agrees.",
        figure_text(level.unconfirmed->estimate.value));
  }
  if (!limit.is_drift) return {};
  return fmt::format("{} The newest record has {}; `tokgate history` shows the way there. {}",
                     verdict.ground == Ground::adds
                         ? "The baseline had drifted too far already, and this run loses more."
                         : "The losses have added up.",
                     figure_text(level.newest().estimate.value), accept);
}

}  // namespace

void give_reasons(Finding& finding, const Comparison& comparison, const AppliedLimit& applied,
                  const LimitVerdict& verdict, const Strictness& strictness) {
  cite(finding, applied);
  const bool broken = finding.status == Status::fail || finding.status == Status::warn;
  if (broken)
    finding.advice = explanation(*applied.rule, *run_with(*comparison.pair.run, comparison.metric));
  if (broken && applied.rule->severity == Severity::warn && applied.softens != nullptr) {
    append(finding.advice,
           fmt::format("This rule only warns, and takes the place of '{}', which can fail.",
                       applied.softens->name));
  }
  if (finding.status == Status::new_) {
    finding.message = finding.whole_case ? "The baseline doesn't have this case."
                                         : "The baseline has the case, but not this metric.";
  }
  const std::optional<Level>& level = comparison.evidence.level;
  if (!level || !needs_baseline(applied.limit.kind)) return;
  const Change& change = verdict.contrast.change;
  if (applied.limit.is_drift) finding.message = accepted_level(*level, strictness);
  if (finding.status < Status::improved && comparison.pair.rounds.empty())
    append(finding.message, runs_text(*comparison.pair.run, comparison.metric));
  append(finding.message, basis_of(change, level->noise_estimate, strictness));
  if (broken && !change.beyond_noise) {
    append(finding.message,
           level->is_short
               ? fmt::format(
                     "Under {} records, noise excuses nothing that is twice the limit beyond the "
                     "base's worst run, or half or double its level.",
                     enough_records)
               : "Noise never excuses a halving or a doubling.");
  }
  append(finding.advice, advice_on(verdict, applied.limit, *level));
}

std::string sensitivity_note(std::span<const Finding> findings, const CaseKeys& keys) {
  constexpr double well_above = 1.5;
  std::size_t all = 0;
  std::size_t blunt = 0;
  const Finding* bluntest = nullptr;
  Sensitivity worst;
  for (const Finding& finding : findings) {
    if (!finding.sensitivity || finding.noise == Noise::rounds) continue;
    ++all;
    const auto [limit, detectable] = *finding.sensitivity;
    if (finding.blocking || std::abs(detectable) <= well_above * std::abs(limit)) continue;
    ++blunt;
    if (bluntest != nullptr &&
        std::abs(detectable * worst.limit) <= std::abs(worst.detectable * limit))
      continue;
    bluntest = &finding;
    worst = *finding.sensitivity;
  }
  if (bluntest == nullptr) return {};
  return fmt::format(
      "Noise could hide a change beyond the limit{}: {} of {} would take {} to fail reliably, not "
      "{}.",
      all == 1 ? "" : fmt::format(" in {} of {} comparisons", blunt, all), bluntest->metric,
      case_name(bluntest->id, keys), percent_text(worst.detectable), percent_text(worst.limit));
}

std::string unknown_noise_note(std::span<const Comparison> comparisons, bool has_records) {
  std::size_t all = 0;
  std::size_t unknown = 0;
  std::size_t rough = 0;
  std::size_t fewest = enough_records;
  for (const Comparison& comparison : comparisons) {
    const std::optional<Level>& level = comparison.evidence.level;
    if (!level || !comparison.pair.rounds.empty() ||
        std::none_of(comparison.limits.begin(), comparison.limits.end(), gates_change))
      continue;
    ++all;
    fewest = std::min(fewest, comparison.evidence.trend.size());
    if (level->noise_estimate.source == Noise::history) {
      rough += level->is_short ? 1U : 0U;
    } else if (level->newest().estimate.runs < 2) {
      ++unknown;
    }
  }
  if (unknown + rough == 0) return {};
  const std::size_t count = unknown > 0 ? unknown : rough;
  return fmt::format("Noise between runs is {}{}: {}. `tokgate ab` measures it.",
                     unknown > 0 ? "unknown" : "roughly known",
                     count == all ? "" : fmt::format(" for {} of {} comparisons", count, all),
                     has_records ? fmt::format("{} of {} records so far",
                                               std::min(fewest, enough_records - 1), enough_records)
                                 : "the base is one run");
}

}  // namespace tokgate
