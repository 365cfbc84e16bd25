#include "run/bisect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "git/commits.hpp"
#include "git/program.hpp"
#include "git/revision.hpp"
#include "judge/rounds.hpp"
#include "run/ab.hpp"
#include "run/builds.hpp"
#include "run/symptoms.hpp"

namespace tokgate {
namespace {

// One comparison with a good commit.
struct Trial {
  Report report{};
  std::optional<CommandError> crash{};

  bool is_broken() const { return crash || count_of(report, Status::invalid) > 0; }
  bool lacks_a_case() const {
    return std::ranges::any_of(report.findings, [](const Finding& finding) {
      return finding.status == Status::missing && finding.blocking;
    });
  }
};

std::string change_text(const Finding& finding, const CaseKeys& keys) {
  const std::string bounds = interval_text(finding.interval);
  return fmt::format("{} of {} from {} to {}{}{}", finding.metric, case_name(finding.id, keys),
                     figure_text(*finding.baseline), figure_text(*finding.value),
                     finding.change ? ", " + percent_text(*finding.change) : "",
                     bounds.empty() ? "" : " (95% interval " + bounds + ")");
}

class Bisection {
 public:
  Bisection(Session& session, Runner& runner, const BisectOptions& options)
      : session_(session),
        runner_(runner),
        options_(options),
        policy_(options.metrics.empty()
                    ? session.policy()
                    : policy_for_metrics(session.policy(), options.metrics, options.any_change)),
        cells_(cells_of(session, options.command)),
        good_{Revision(options.good).commit()},
        bad_(Revision(options.bad).commit()) {}

  Report run() {
    const Build base = build(good_.front());
    worst_ = compare(base, build(bad_), bad_, {});
    symptoms_ = worst_.is_broken() ? std::vector<Symptom>() : symptoms_in(worst_.report);
    seeks_missing_ = !worst_.is_broken() && worst_.lacks_a_case();
    if (!worst_.is_broken() && !seeks_missing_ && symptoms_.empty()) return ends_agree();
    keep_cells_that_differ();
    // The bad end may have broken before the good one had its turn.
    if (worst_.is_broken() && compare(base, base, good_.front(), [](const Report&, std::size_t) {
                                return true;
                              }).is_broken())
      throw Error("the good end crashes or is invalid too, at least in some runs",
                  "start from a commit that works; the logs tell what went wrong");
    try {
      while (const std::optional<std::string> commit = next_commit()) try_commit(base, *commit);
      return blame();
    } catch (const Stopped& stopped) {
      throw Stopped(fmt::format("{}, with {} left", stopped.what(),
                                counted(bisection_candidates(bad_, good_).size(), "commit")),
                    fmt::format("go on from there: tokgate bisect {} {}, with the same options",
                                short_commit(good_.back()), short_commit(bad_)));
    }
  }

 private:
  Build build(const std::string& commit) { return build_revision(commit, policy_.build, runner_); }

  // Throws for what is no fault of the new side.
  Trial compare(const Build& base, const Build& current, const std::string& commit,
                const StoppingRule& is_decided) {
    RoundOptions rounds = options_.rounds;
    rounds.name = fmt::format("{:02}-{}", ++trials_, short_commit(commit));
    rounds.policy = &policy_;
    rounds.is_decided = is_decided;
    const auto variant = [&](const Build& side) {
      return Variant{cells_, directory_in(side.directory, runner_.settings(), options_.command)};
    };
    try {
      AbOutcome outcome = run_rounds(session_, runner_, {variant(base), variant(current)}, rounds);
      if (outcome.is_cut_short) throw runner_.why_stopped();
      for (const Finding& finding : outcome.report.findings) {
        if (is_in_baseline(finding))
          throw Error(
              finding.source, "this run of a good commit is invalid",
              "see why with `tokgate check --no-baseline`, and start from a commit that works");
      }
      if (!options_.metrics.empty()) outcome.report.ungated.clear();
      return {std::move(outcome.report)};
    } catch (const CommandError& error) {
      if (error.side != side_names.back()) throw;
      return {{.policy = policy_.name}, error};
    }
  }

  Report ends_agree() {
    Report& report = worst_.report;
    if (!options_.metrics.empty() && report.findings.empty()) {
      throw Error(fmt::format("--metric {} matches nothing that these benchmarks measure{}",
                              fmt::join(options_.metrics, ", "),
                              options_.any_change ? "" : " and that has a better direction"),
                  "`tokgate show` lists the metrics of a log; add --any-change for one without a "
                  "direction");
    }
    // With --metric, any noise is beyond twice the limit.
    if (report.error && (options_.metrics.empty() || report.undecided.empty())) return report;
    report.error.reset();
    report.culprits.emplace();
    if (report.verdict >= Verdict::fail) report.verdict = Verdict::warn;
    for (Finding& finding : report.findings) finding.blocking = false;
    report.notes.insert(report.notes.begin(),
                        fmt::format("No commit is to blame: {} is not clearly worse than {}.",
                                    short_commit(bad_), short_commit(good_.front())));
    return report;
  }

  void keep_cells_that_differ() {
    std::set<std::string> folders;
    if (worst_.crash) folders.insert(worst_.crash->cell);
    for (const Finding& finding : worst_.report.findings) {
      const auto shows = [&](const Symptom& symptom) {
        return symptom.metric == finding.metric &&
               (symptom.id == finding.id || symptom.id.format == "overall");
      };
      if ((finding.blocking && finding.status != Status::fail &&
           finding.status != Status::inconclusive) ||
          std::ranges::any_of(symptoms_, shows))
        folders.merge(runner_.cells_behind(finding));
    }
    std::erase_if(cells_, [&](const MatrixCell& cell) { return !folders.contains(cell.folder); });
  }

  // The neighbours of a commit that doesn't build seldom do, so each failure sends it further off.
  std::optional<std::string> next_commit() const {
    std::vector<std::string> untried = bisection_candidates(bad_, good_);
    std::erase_if(untried, [&](const std::string& commit) {
      return commit == bad_ || skipped_.contains(commit);
    });
    if (untried.empty()) return std::nullopt;
    const std::size_t offset = (std::size_t{1} << std::min<std::size_t>(skips_in_a_row_, 20)) - 1;
    return untried[std::min(offset, untried.size() / 2)];
  }

  Health health_of(const Report& report, std::size_t rounds) const {
    constexpr double nearer_the_bad_end = 0.5;
    if (seeks_missing_ && Trial{report}.lacks_a_case()) return Health::bad;
    // A crash in only some runs needs a fair chance to show.
    const std::size_t needed =
        std::min(options_.rounds.max_rounds, symptoms_.empty() ? rounds_to_pass : min_rounds);
    return rounds < needed ? Health::unclear : health_in(report, symptoms_, nearer_the_bad_end);
  }

  std::optional<Build> try_to_build(const std::string& commit) {
    try {
      return build(commit);
    } catch (const CommandError&) {
      return std::nullopt;
    }
  }

  void try_commit(const Build& base, const std::string& commit) {
    const std::optional<Build> built = try_to_build(commit);
    if (!built) return skip(commit, "doesn't build");
    Trial trial = compare(base, *built, commit, [&](const Report& report, std::size_t rounds) {
      return report.error || health_of(report, rounds) != Health::unclear;
    });
    const Health health =
        trial.is_broken() ? Health::bad : health_of(trial.report, trial.report.rounds.value_or(0));
    if (health == Health::unclear) return skip(commit, "stays unclear");
    skips_in_a_row_ = 0;
    if (health == Health::good) {
      good_.push_back(commit);
    } else {
      bad_ = commit;
      worst_ = std::move(trial);
    }
    runner_.announce(fmt::format("{} is {}; {} left", short_commit(commit),
                                 health == Health::good ? "good" : "bad",
                                 counted(bisection_candidates(bad_, good_).size(), "commit")),
                     true);
  }

  void skip(const std::string& commit, const std::string& why) {
    skipped_.emplace(commit, why);
    ++skips_in_a_row_;
    runner_.announce(fmt::format("{} {}, and is skipped", short_commit(commit), why), true);
  }

  // Anew, since the search has favoured whatever luck made the commit look bad.
  Note measure_own_change(const std::string& oldest_culprit) {
    std::string before = first_parent(oldest_culprit);
    std::optional<Build> base =
        before.empty() || skipped_.contains(before) ? std::nullopt : try_to_build(before);
    if (!base) base = build(before = good_.back());
    worst_ = compare(*base, build(bad_), bad_, [&](const Report& report, std::size_t rounds) {
      return rounds >= rounds_to_pass && health_in(report, symptoms_, 0) == Health::bad;
    });
    if (worst_.is_broken()) return breakage();
    std::vector<std::string> changes;
    for (const Symptom& symptom : symptoms_) {
      if (health_in(worst_.report, {&symptom, 1}, 0) != Health::bad) continue;
      const Finding& finding = *finding_on(symptom, worst_.report);
      changes.push_back(change_text(finding, worst_.report.keys));
      if (finding.change)
        changes.back() += fmt::format(", of {} between the ends", percent_text(symptom.change));
    }
    if (changes.empty()) {
      throw Error(fmt::format("the search led to {}, but that is not clearly worse than {}",
                              commit_title(bad_), short_commit(before)),
                  "the loss may have come in many small steps. Raise --max-rounds, or use a "
                  "quieter machine");
    }
    return fmt::format("Against {}, it moves {}.", short_commit(before), some_of(changes, 3));
  }

  std::string breakage() const {
    if (worst_.crash)
      return fmt::format("There, {}.", placed(worst_.crash->source(), worst_.crash->what()));
    return worst_.is_broken() ? "There, a run is invalid." : "There, a case is missing.";
  }

  Report blame() {
    std::vector<std::string> culprits = bisection_candidates(bad_, good_);
    const std::string oldest =
        git_line({"rev-list", "--topo-order", "--reverse", bad_, "--not", good_.back(), "--"});
    const bool is_slower = !worst_.is_broken() && !(seeks_missing_ && worst_.lacks_a_case());
    std::vector<Note> notes{is_slower ? measure_own_change(culprits.size() == 1 ? bad_ : oldest)
                                      : breakage()};
    std::vector<std::string> titles = mapped(culprits, [&](const std::string& commit) {
      return commit_title(commit) +
             (skipped_.contains(commit) ? ", which " + skipped_.at(commit) : "");
    });
    notes.insert(notes.begin(), culprits.size() == 1
                                    ? fmt::format("It is {}.", titles.front())
                                    : fmt::format("They are {}. What follows is of {}.",
                                                  some_of(titles, 10), short_commit(bad_)));
    Report& report = worst_.report;
    report.notes.insert(report.notes.begin(), notes.begin(), notes.end());
    report.culprits = std::move(culprits);
    report.verdict = Verdict::fail;
    report.error.reset();
    report.undecided.clear();
    return report;
  }

  Session& session_;
  Runner& runner_;
  const BisectOptions& options_;
  Policy policy_;
  Cells cells_;
  std::vector<std::string> good_;
  std::string bad_;
  Trial worst_;  ///< Of `bad_`.
  std::vector<Symptom> symptoms_;
  bool seeks_missing_ = false;
  std::map<std::string, std::string> skipped_;  ///< With the reason.
  std::size_t skips_in_a_row_ = 0;
  std::size_t trials_ = 0;
};

}  // namespace

std::vector<std::string> commits_between(const BisectOptions& options) {
  const Revision good(options.good);
  const Revision bad(options.bad);
  if (good.commit() == bad.commit())
    throw Error(fmt::format("both ends are the same commit, {}", short_commit(good.commit())),
                "name an older one that was good; bisect sees no changes that aren't committed");
  if (is_ancestor(good.commit(), bad.commit()))
    return bisection_candidates(bad.commit(), {&good.commit(), 1});
  throw Error(fmt::format("{} is no ancestor of {}{}", good.name(), bad.name(),
                          is_shallow_clone() ? " in this shallow clone" : ""),
              is_ancestor(bad.commit(), good.commit()) ? "name the good, older one first"
              : is_shallow_clone() ? "fetch the commits between them: git fetch --unshallow origin"
                                   : fmt::format("start from where they part: git merge-base {} {}",
                                                 good.name(), bad.name()));
}

Report bisect(Session& session, const RunSettings& settings, const BisectOptions& options) {
  commits_between(options);
  return with_runner(settings,
                     [&](Runner& runner) { return Bisection(session, runner, options).run(); });
}

}  // namespace tokgate
