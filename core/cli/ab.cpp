#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <random>
#include <set>

#include "cli/contender.hpp"
#include "cli/options.hpp"
#include "cli/progress.hpp"
#include "cli/publish.hpp"
#include "cli/session.hpp"
#include "disk/file.hpp"
#include "judge/rounds.hpp"
#include "judge/validity.hpp"
#include "model/wording.hpp"

namespace tokgate {
namespace {

constexpr Option base_option{"base", "CMD", "The shell command that benchmarks the base"};
constexpr Option new_option{"new", "CMD", "The shell command that benchmarks the change"};
constexpr Option rounds_option{"max-rounds", "N", "Stop after N runs of each. Default: 30"};
constexpr Option warmup_option{"warmup", "N", "First run each N times, and ignore the results"};
constexpr Option budget_option{"budget", "TIME",
                               "Stop after this time in all, such as 90s, 20m or 2h"};
constexpr Option timeout_option{"timeout", "TIME", "A run that takes longer has failed"};
constexpr Option output_option{
    "output", "PATH",
    "Read the file or folder that both commands write, not what they "
    "print. After each run it goes to the logs, which are deleted without --keep"};
constexpr Option keep_option{"keep", "DIR",
                             "Keep every run's log in DIR, which must be new or empty"};
constexpr Option seed_option{"seed", "N", "For the order within rounds. Default: a random one"};

std::string interval_text(const Finding& finding) {
  const std::string change = percent_text(finding.change.value_or(0));
  if (finding.noise != Noise::rounds || !finding.interval || !is_telling(*finding.interval))
    return change;
  return fmt::format("{} ({} to {})", change, percent_text(finding.interval->low),
                     percent_text(finding.interval->high));
}

class Duel {
 public:
  Duel(const Arguments& arguments, Session& session, Runner& runner, Clock::time_point budget_end)
      : session_(session),
        runner_(runner),
        contenders_{{{"base", arguments.value(base_option)}, {"new", arguments.value(new_option)}}},
        most_rounds_(count_of(arguments, rounds_option, 1).value_or(30)),
        warmups_(count_of(arguments, warmup_option, 0).value_or(0)),
        seed_(count_of(arguments, seed_option, 0).value_or(std::random_device()() % 1'000'000)),
        budget_end_(budget_end) {}

  Report run() {
    Report report{.policy = session_.policy().name};
    warm_up();
    std::mt19937_64 chance(seed_);
    const Clock::time_point start = Clock::now();
    while (rounds_.size() < most_rounds_ && has_time_for_round(start) && play_round(chance() % 2)) {
      report = judge_rounds(rounds_, session_.rules(), most_rounds_);
      show_progress(report);
      if ((decided_ = is_decided(report, rounds_.size()))) break;
    }
    if (invalid_) report = std::move(*invalid_);
    conclude(report);
    return report;
  }

 private:
  void warm_up() {
    for (std::uint64_t i = 1; i <= warmups_; ++i) {
      progress_.step(fmt::format("warm-up {} of {}", i, warmups_));
      for (const Contender& contender : contenders_) {
        if (!runner_.run(contender, fmt::format("warmup-{}", i))) return;
      }
    }
  }

  // A round that the budget would cut off is wasted.
  bool has_time_for_round(Clock::time_point start) const {
    const Clock::time_point now = Clock::now();
    return rounds_.size() < fewest_rounds ||
           (now - start) / std::ssize(rounds_) < budget_end_ - now;
  }

  bool play_round(std::size_t first) {
    Round round;
    for (const std::size_t side : {first, 1 - first}) {
      const Contender& contender = contenders_.at(side);
      const std::size_t number = rounds_.size() + 1;
      progress_.hint(fmt::format("round {} of {}, running {}{}", number, most_rounds_,
                                 contender.name, standing_));
      const std::optional<std::string> path =
          runner_.run(contender, fmt::format("round-{:02}", number));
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
    Session::narrow(run, session_.where(), option::where);
    return session_.pooled(run.results);
  }

  // At once, since the other side may take long.
  bool is_valid(const Points& points, bool is_base) {
    Report report{.verdict = Verdict::fail, .policy = session_.policy().name};
    for (const auto& entry : points) {
      for (Finding& finding : invalid_findings(entry.second, {}, session_.rules())) {
        finding.in_baseline = is_base;
        finding.message += is_base ? " This is a run of the base." : "";
        report.findings.push_back(std::move(finding));
      }
    }
    if (report.findings.empty()) return true;
    report.keys = telling_keys(cases_of(points));
    invalid_ = std::move(report);
    return false;
  }

  void show_progress(const Report& report) {
    const Finding* finding = most_doubtful(report);
    standing_ = finding == nullptr
                    ? ""
                    : fmt::format(": {} {}, {}", finding->metric, interval_text(*finding),
                                  case_name(finding->id, report.keys));
    progress_.step(fmt::format("round {} of {}{}", rounds_.size(), most_rounds_, standing_));
  }

  std::string outcome(const Report& report) const {
    const std::string rounds = counted(rounds_.size(), "round");
    if (invalid_) return fmt::format("An invalid run ended it in round {}.", rounds_.size() + 1);
    if (report.error) return fmt::format("Stopped after {}.", rounds);
    if (decided_) return fmt::format("Decided after {}.", rounds);
    return fmt::format("Stopped by {} after {}.{}",
                       rounds_.size() == most_rounds_ ? "--max-rounds" : "--budget", rounds,
                       rounds_.size() == 1 ? " That says nothing of the noise between runs." : "");
  }

  void warn_if_open(Report& report) const {
    const Finding* open = most_doubtful(report);
    if (report.verdict > Verdict::warn || open == nullptr || !open->unsettled) return;
    add_warnings(report, {{fmt::format("a regression couldn't be ruled out: {} is at {} in {}. "
                                       "That takes more rounds, or a quieter machine",
                                       open->metric, interval_text(*open),
                                       case_name(open->id, report.keys))}});
  }

  void conclude(Report& report) const {
    const bool cut_short = !decided_ && !invalid_ && rounds_.size() < most_rounds_;
    if (cut_short && runner_.interrupted()) {
      report.error = Error("it was interrupted before it could decide",
                           "run it again; --budget TIME bounds the wait");
    } else if (cut_short && rounds_.size() < fewest_rounds) {
      report.error =
          Error(fmt::format("the budget ran out, and a verdict takes {} rounds", fewest_rounds),
                "raise --budget, or make the benchmark shorter");
    }
    if (report.error) report.verdict = Verdict::error;
    report.notes.push_back(
        fmt::format("{} The order came from --seed {}.", outcome(report), seed_));
    report.rounds = rounds_.size();
    warn_if_open(report);
    // Every round gives the same ones.
    std::vector<Warning> warnings = session_.warnings();
    std::set<std::string> seen;
    std::erase_if(warnings,
                  [&](const Warning& warning) { return !seen.insert(warning.message).second; });
    add_warnings(report, warnings);
  }

  Session& session_;
  Runner& runner_;
  std::array<Contender, 2> contenders_;
  std::size_t most_rounds_;
  std::uint64_t warmups_;
  std::uint64_t seed_;
  Clock::time_point budget_end_;

  Progress progress_;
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

ExitCode ab(const Arguments& arguments) {
  check_report_targets(arguments);
  if (!arguments.has(base_option) || !arguments.has(new_option))
    throw Error("`tokgate ab` needs two commands", "add --base CMD and --new CMD, each in quotes");
  RunSettings settings{arguments.value(keep_option), arguments.value(output_option),
                       duration_of(arguments, timeout_option)};
  if (const auto budget = duration_of(arguments, budget_option))
    settings.budget_end = Clock::now() + *budget;
  Session session(arguments);
  Runner runner(settings);
  Report report;
  try {
    report = Duel(arguments, session, runner, settings.budget_end).run();
  } catch (const Error& error) {
    write_standard_error(runner.last_words());
    throw Error({runner.shortened(error.source().file), error.source().line},
                runner.shortened(error.what()), error.advice());
  }
  shorten_paths(report, runner);
  return publish(report, arguments);
}

}  // namespace

Command ab_command() {
  return {
      .name = "ab",
      .operands = "--base CMD --new CMD",
      .fewest_operands = 0,
      .most_operands = 0,
      .summary = "Run two commands in turns until it is clear whether the new one is worse",
      .description =
          "Each round runs both, in random order, so that the machine's noise falls on them "
          "alike. It needs no baseline. Exit codes are those of check; a command that fails, "
          "and Ctrl-C, give 2.",
      .options = with_reading_options({base_option, new_option, rounds_option, warmup_option,
                                       budget_option, timeout_option, output_option, keep_option,
                                       seed_option, option::report, option::verbose}),
      .examples =
          {{"Is my branch slower than main?",
            "tokgate ab --base 'main/llama-bench -m m.gguf' --new 'mine/llama-bench -m m.gguf'"},
           {"Within ten minutes, keeping the logs",
            "tokgate ab --base './bench.sh main' --new './bench.sh mine' --warmup 1 --budget 10m "
            "--keep logs"}},
      .run = ab};
}

}  // namespace tokgate
