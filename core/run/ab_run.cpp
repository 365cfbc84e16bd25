#include "run/ab_run.hpp"

#include <fmt/format.h>

#include <deque>
#include <filesystem>
#include <random>
#include <set>

#include "analysis/plots.hpp"
#include "base/wording.hpp"
#include "gate/next_steps.hpp"
#include "judge/rounds.hpp"
#include "judge/validity.hpp"
#include "run/outputs.hpp"
#include "run/repeats.hpp"

namespace tokgate {
namespace {

std::string standing_of(const Finding& finding) {
  const std::string change = percent_text(finding.change.value_or(0));
  const std::string bounds = finding.noise == Noise::rounds ? interval_text(finding.interval) : "";
  return change + (bounds.empty() ? "" : " (" + bounds + ")");
}

class AbRun {
 public:
  AbRun(Session& session, Runner& runner, const std::array<Variant, 2>& variants,
        const RoundOptions& options)
      : session_(session), runner_(runner), variants_(variants), options_(options) {}

  AbOutcome run() {
    session_.reset();
    Report report{.policy = session_.policy().name};
    try {
      warm_up();
      play(report);
    } catch (const Stopped&) {
      is_stopped_ = true;
    }
    if (invalid_) report = std::move(*invalid_);
    conclude(report);
    return {std::move(report), is_stopped_};
  }

 private:
  Rules rules() const {
    const Rules own = session_.rules();
    return {options_.policy != nullptr ? *options_.policy : own.policy, own.metrics,
            own.engine_settings};
  }

  std::string titled(const std::string& text) const {
    return options_.name.empty() ? text : options_.name + ", " + text;
  }

  std::vector<Output> run_group(std::size_t side, std::size_t group, const std::string& logs,
                                const std::string& title, const char* place = "") {
    const Variant& variant = variants_.at(side);
    return runner_.run(server_groups(variant.cells).at(group),
                       {variant.directory,
                        std::filesystem::path(options_.name) / place / side_names.at(side) / logs,
                        side_names.at(side), titled(title)});
  }

  std::size_t groups() const { return server_groups(variants_.front().cells).size(); }

  // Their logs stay out of the sides' folders, which `compare` may read again.
  void warm_up() {
    for (std::uint64_t i = 1; i <= options_.warmups; ++i) {
      const std::string title = fmt::format("warm-up {} of {}", i, options_.warmups);
      runner_.announce(titled(title), true);
      for (std::size_t turn = 0; turn < 2 * groups(); ++turn)
        run_group(turn % 2, turn / 2, fmt::format("round-{}", i), title, "warmup");
    }
  }

  void play(Report& report) {
    std::mt19937_64 chance(options_.seed);
    const Clock::time_point start = Clock::now();
    while (!decided_ && rounds_.size() < options_.max_rounds) {
      if (!has_time_for_round(start)) throw runner_.why_stopped();
      if (!play_round(chance() % 2)) return;
      report = judge_rounds(rounds_, rules(), options_.max_rounds,
                            [&](Report& judged, const Matching& matching) {
                              add_advice(judged, matching);
                              if (options_.plots) add_plots(judged, matching, rules());
                            });
      show_progress(report);
      decided_ = options_.is_decided ? options_.is_decided(report, rounds_.size())
                                     : is_decided(report, rounds_.size());
    }
  }

  // A round that the budget would cut off is wasted.
  bool has_time_for_round(Clock::time_point start) const {
    const Clock::time_point now = Clock::now();
    return rounds_.size() < min_rounds ||
           (now - start) / std::ssize(rounds_) < runner_.settings().budget_end - now;
  }

  // The two runs of a cell follow each other as closely as their servers allow.
  bool play_round(std::size_t first) {
    const std::size_t number = rounds_.size() + 1;
    std::array<Reading, 2> readings;
    for (std::size_t group = 0; group < groups(); ++group) {
      for (const std::size_t side : {first, 1 - first}) {
        Reading reading;
        for (const Output& output :
             run_group(side, group, fmt::format("round-{:02}", number),
                       fmt::format("round {} of {}{}", number, options_.max_rounds, standing_)))
          append(reading, read_output(session_, output));
        append(readings.at(side), reading);
        if (!is_valid(session_.take(std::move(reading)), side == 0)) return false;
      }
    }
    Round round{points_of(std::move(readings[0])), points_of(std::move(readings[1]))};
    if (rounds_.empty()) {
      session_.check_policy();
      session_.note_idle_rules({&runs_.front(), &runs_.back()});
    }
    rounds_.push_back(std::move(round));
    for (const auto side : {&Round::base, &Round::current})
      require_same_figures(rounds_.front().*side, rounds_.back().*side, rules());
    return true;
  }

  Points points_of(Reading reading) {
    Run& run = runs_.emplace_back(session_.take(std::move(reading)));
    // The first run names the workloads of all.
    std::vector<Result> first = runs_.front().results;
    session_.settle({&first, &run.results});
    narrow(run, session_.where());
    Points points = session_.pooled(run.results);
    session_.require_repeats(points);
    return points;
  }

  // At once, since the other side may take long.
  bool is_valid(Run run, bool is_base) {
    std::erase_if(run.results,
                  [&](const Result& result) { return !selects(session_.where(), result.id); });
    Report report = validity_report(pool(run.results), session_.rules());
    for (Finding& finding : report.findings)
      std::get<Invalid>(finding.reason).side = is_base ? Side::base_command : Side::run;
    if (report.findings.empty()) return true;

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
    runner_.announce(
        titled(fmt::format("round {} of {}{}", rounds_.size(), options_.max_rounds, standing_)),
        true);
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
    report.error =
        Error(fmt::format("it ended undecided, with {} at {} in {}, beyond twice the limit",
                          open->metric, standing_of(*open), case_name(open->id, report.keys)),
              "raise --max-rounds or --budget, and look in the logs for runs that are far off");
  }

  void conclude(Report& report) const {
    if (is_stopped_ && runner_.interrupted()) {
      report.error = runner_.why_stopped();
    } else if (is_stopped_ && rounds_.size() < min_rounds) {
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

  Session& session_;
  Runner& runner_;
  const std::array<Variant, 2>& variants_;
  const RoundOptions& options_;

  std::string standing_;
  std::deque<Run> runs_;
  std::vector<Round> rounds_;
  std::optional<Report> invalid_;
  bool decided_ = false;
  bool is_stopped_ = false;
};

}  // namespace

AbOutcome run_rounds(Session& session, Runner& runner, const std::array<Variant, 2>& variants,
                     const RoundOptions& options) {
  return AbRun(session, runner, variants, options).run();
}

}  // namespace tokgate
