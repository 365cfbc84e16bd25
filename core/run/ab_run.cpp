#include "run/ab_run.hpp"

#include <fmt/format.h>

#include <deque>
#include <random>
#include <set>

#include "analysis/plots.hpp"
#include "base/wording.hpp"
#include "gate/next_steps.hpp"
#include "judge/rounds.hpp"
#include "judge/validity.hpp"

namespace tokgate {
namespace {

std::string standing_of(const Finding& finding) {
  std::string change = percent_text(finding.change.value_or(0));
  if (finding.noise != Noise::rounds || !finding.interval || !is_telling(*finding.interval))
    return change;
  return fmt::format("{} ({} to {})", change, percent_text(finding.interval->low),
                     percent_text(finding.interval->high));
}

class AbRun {
 public:
  AbRun(const AbOptions& options, Session& session, Runner& runner)
      : options_(options), session_(session), runner_(runner) {}

  Report run() {
    Report report{.policy = session_.policy().name};
    warm_up();
    std::mt19937_64 chance(options_.seed);
    const Clock::time_point start = Clock::now();
    while (rounds_.size() < options_.max_rounds && has_time_for_round(start) &&
           play_round(chance() % 2)) {
      report = judge_rounds(rounds_, session_.rules(), options_.max_rounds,
                            [&](Report& judged, const Matching& matching) {
                              advise_on_unpaired(judged, matching);
                              if (options_.plots) add_plots(judged, matching, session_.rules());
                            });
      show_progress(report);
      decided_ = is_decided(report, rounds_.size());
      if (decided_) break;
    }
    if (invalid_) report = std::move(*invalid_);
    conclude(report);
    return report;
  }

 private:
  void warm_up() {
    for (std::uint64_t i = 1; i <= options_.warmups; ++i) {
      options_.progress(fmt::format("warm-up {} of {}", i, options_.warmups), true);
      for (const Variant& variant : options_.variants) {
        if (!runner_.run(variant, fmt::format("warmup-{}", i))) return;
      }
    }
  }

  // A round that the budget would cut off is wasted.
  bool has_time_for_round(Clock::time_point start) const {
    const Clock::time_point now = Clock::now();
    return rounds_.size() < min_rounds ||
           (now - start) / std::ssize(rounds_) < options_.settings.budget_end - now;
  }

  bool play_round(std::size_t first) {
    Round round;
    for (const std::size_t side : {first, 1 - first}) {
      const Variant& variant = options_.variants.at(side);
      const std::size_t number = rounds_.size() + 1;
      options_.progress(fmt::format("round {} of {}, running {}{}", number, options_.max_rounds,
                                    variant.name, standing_),
                        false);
      const std::optional<std::string> path =
          runner_.run(variant, fmt::format("round-{:02}", number));
      if (!path) return false;
      Points& points = side == 0 ? round.base : round.current;
      points = read(*path);
      if (!is_valid(points, side == 0)) return false;
    }
    if (rounds_.empty()) {
      session_.check_policy();
      session_.note_idle_rules({&runs_.front(), &runs_.back()});
    }
    rounds_.push_back(std::move(round));
    return true;
  }

  Points read(const std::string& path) {
    Run& run = runs_.emplace_back(session_.read({path}));
    // The first run names the workloads of all.
    std::vector<Result> first = runs_.front().results;
    session_.separate({first, run.results});
    narrow(run, session_.where());
    Points points = session_.pooled(run.results);
    session_.require_repeats(points);
    return points;
  }

  // At once, since the other side may take long.
  bool is_valid(const Points& points, bool is_base) {
    Report report{.verdict = Verdict::fail,
                  .findings = invalid_findings(points, session_.rules()),
                  .policy = session_.policy().name};
    for (Finding& finding : report.findings)
      std::get<Invalid>(finding.reason).side = is_base ? Side::base_command : Side::run;
    if (report.findings.empty()) return true;
    report.keys = telling_keys(cases_of(points));
    invalid_ = std::move(report);
    return false;
  }

  void show_progress(const Report& report) {
    const Finding* finding = most_doubtful(report);
    // Two rounds give an interval so wide that it only alarms.
    standing_ = finding == nullptr ? ""
                                   : fmt::format(": {} {}, {}", finding->metric,
                                                 rounds_.size() < min_rounds
                                                     ? percent_text(finding->change.value_or(0))
                                                     : standing_of(*finding),
                                                 case_name(finding->id, report.keys));
    options_.progress(
        fmt::format("round {} of {}{}", rounds_.size(), options_.max_rounds, standing_), true);
  }

  std::string outcome(const Report& report) const {
    const std::string rounds = counted(rounds_.size(), "round");
    if (invalid_) return fmt::format("An invalid run ended it in round {}.", rounds_.size() + 1);
    if (report.error) return fmt::format("Stopped after {}.", rounds);
    if (decided_) return fmt::format("Decided after {}.", rounds);
    return fmt::format("Stopped by {} after {}.{}",
                       rounds_.size() == options_.max_rounds ? "--max-rounds" : "--budget", rounds,
                       rounds_.size() == 1 ? " That says nothing of the noise between runs." : "");
  }

  // An end without a decision is no plain pass.
  void say_what_is_open(Report& report) const {
    if (decided_ || report.verdict > Verdict::warn) return;
    report.verdict = Verdict::warn;
    const Finding* open = most_doubtful(report);
    if (open == nullptr || !is_unsettled(*open)) {
      report.undecided =
          fmt::format("a fault in only some runs, which takes {} rounds", rounds_to_pass);
      return;
    }
    report.undecided = fmt::format("a regression of {} in {}, at {}", open->metric,
                                   case_name(open->id, report.keys), standing_of(*open));
    if (!is_beyond_twice(*open)) return;
    report.verdict = Verdict::error;
    report.error = Error(
        fmt::format("it ended undecided, with {} at {} in {}, beyond twice the limit", open->metric,
                    standing_of(*open), case_name(open->id, report.keys)),
        "raise --max-rounds or --budget, and use --keep DIR to look for runs that are far off");
  }

  void conclude(Report& report) const {
    const bool cut_short = !decided_ && !invalid_ && rounds_.size() < options_.max_rounds;
    if (cut_short && runner_.interrupted()) {
      report.error = Error("it was interrupted before it could decide",
                           "run it again; --budget TIME bounds the wait");
    } else if (cut_short && rounds_.size() < min_rounds) {
      report.error =
          Error(fmt::format("the budget ran out, and a verdict takes {} rounds", min_rounds),
                "raise --budget, or make the benchmark shorter");
    }
    if (report.error) report.verdict = Verdict::error;
    report.notes.emplace_back(
        fmt::format("{} The order came from --seed {}.", outcome(report), options_.seed));
    report.rounds = rounds_.size();
    say_what_is_open(report);
    // Every round gives the same ones.
    std::vector<Warning> warnings = session_.warnings();
    std::set<std::string> seen;
    std::erase_if(warnings,
                  [&](const Warning& warning) { return !seen.insert(warning.message).second; });
    add_warnings(report, warnings);
  }

  const AbOptions& options_;
  Session& session_;
  Runner& runner_;

  std::string standing_;
  std::deque<Run> runs_;
  std::vector<Round> rounds_;
  std::optional<Report> invalid_;
  bool decided_ = false;
};

void shorten_paths(Report& report, const Runner& runner) {
  for (Finding& finding : report.findings) {
    for (Source* source : {&finding.source, &finding.baseline_source})
      source->file = runner.shortened(source->file);
  }
  for (Warning& warning : report.warnings) {
    warning.source.file = runner.shortened(warning.source.file);
    warning.message = runner.shortened(warning.message);
  }
}

}  // namespace

Report run_ab(Session& session, const AbOptions& options) {
  Runner runner(options.settings);
  Report report;
  try {
    report = AbRun(options, session, runner).run();
  } catch (const Error& error) {
    throw AbError({{runner.shortened(error.source().file), error.source().line},
                   runner.shortened(error.what()),
                   error.advice()},
                  runner.last_lines());
  }
  shorten_paths(report, runner);
  if (report.verdict == Verdict::fail && options.settings.keep.empty())
    report.notes.emplace_back("The logs named below are deleted; --keep DIR keeps them.");
  return report;
}

}  // namespace tokgate
