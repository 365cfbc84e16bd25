#include "report/verdict/reasons.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "report/verdict/answers.hpp"

namespace tokgate {
namespace {

constexpr const char* how_to_accept = "If that is intended, record a run with --accept REASON.";

// "decode_tps 14.38 -> 13.06 tok/s (-9.2%), beyond max_drop 5%".
std::string headline_of(const Finding& finding, const std::optional<Limit>& limit) {
  std::string text = finding.metric;
  if (!finding.value)
    return finding.baseline ? text + " was " + quantity_text(*finding.baseline, finding.unit)
                            : text;
  text += finding.baseline ? " " + figure_text(*finding.baseline) + " -> " : " is ";
  text += quantity_text(*finding.value, finding.unit);
  if (finding.change) text += " (" + percent_text(*finding.change) + ")";
  if (!limit || finding.status == Status::new_ || finding.status == Status::improved) return text;
  const char* relation = finding.status == Status::pass ? ", within "
                         : needs_baseline(limit->kind)  ? ", beyond "
                         : is_downward(*limit)          ? ", below "
                                                        : ", above ";
  return text + relation + to_text(*limit);
}

Worded under_limit(const Finding& finding, const std::string& rule,
                   const std::optional<Limit>& limit) {
  Worded words{.rule = rule, .headline = headline_of(finding, limit)};
  if (!limit) return words;
  words.limit = to_text(*limit);
  (is_downward(*limit) ? words.floor : words.ceiling) = bound_of(*limit, finding.baseline);
  return words;
}

std::string basis_text(const Finding& finding, const Basis& basis) {
  if (finding.noise == Noise::none)
    return "The base has no samples or deviation to go by, so the limit alone decides.";
  const std::string source = finding.noise == Noise::rounds ? counted(basis.count, "paired round")
                             : finding.noise == Noise::history
                                 ? "the noise in " + counted(basis.count, "record")
                             : finding.noise == Noise::runs ? "the spread between the base's runs"
                             : finding.noise == Noise::samples ? "the base's samples"
                                                               : "the base's printed deviation";
  const std::string range = !finding.interval ? "Noise judged"
                            : is_telling(*finding.interval)
                                ? "95% interval " + interval_text(finding.interval)
                                : "No useful interval";
  const bool shared = finding.noise >= Noise::runs && basis.comparisons > 1;
  std::string text =
      fmt::format("{}, from {}{}.", range, source,
                  shared ? fmt::format(", allowing for {} comparisons", basis.comparisons) : "");
  if (finding.status > Status::warn || basis.is_significant) return text;
  if (!basis.is_short_history) return text + " Noise never excuses a halving or a doubling.";
  return fmt::format(
      "{} Under {} records, noise excuses nothing that is twice the limit beyond the "
      "base's worst run, or half or double its level.",
      text, enough_records);
}

std::string origin_of_drift(const Compared& compared, const Drifted& drifted) {
  if (std::holds_alternative<SuiteMean>(compared.subject))
    return "Measured from each case's accepted level.";
  if (drifted.start && !drifted.start->accept.empty())
    return fmt::format("Measured from the level accepted at {} ({}).", to_text(*drifted.start),
                       drifted.start->accept);
  return fmt::format("Measured from the first level, at {}.",
                     drifted.start ? to_text(*drifted.start) : "an earlier record");
}

std::string votes_text(const Finding& finding, const Confirmation& votes) {
  std::string text = fmt::format("It failed in {} of {} runs, which gave {} to {}.", votes.failures,
                                 votes.runs, figure_text(std::min(votes.best, votes.worst)),
                                 figure_text(std::max(votes.best, votes.worst)));
  if (votes.outcome == Confirmation::Outcome::shared_luck)
    add_sentence(
        text, "Records scatter far more than these runs, so the whole job may have been unlucky.");
  if (votes.outcome == Confirmation::Outcome::late)
    add_sentence(text, "The first was within the limit, so the machine may have changed since.");
  if (votes.outcome == Confirmation::Outcome::cleared && finding.status == Status::inconclusive)
    add_sentence(text, "Noise could explain the others.");
  return text;
}

bool was_repeated(const Compared& compared) {
  return compared.confirmation && compared.confirmation->runs > 1;
}

std::string detail_of(const Finding& finding, const Compared& compared) {
  if (const auto* few = std::get_if<TooFewRounds>(&compared.circumstance))
    return fmt::format("It takes {} rounds to tell this from noise.", few->needed);
  std::string text;
  if (const auto* newest = std::get_if<NewestRun>(&compared.subject))
    text = fmt::format("This is the newest of {} runs, whose mean is {}.", newest->runs,
                       figure_text(newest->mean));
  if (const auto* suite = std::get_if<SuiteMean>(&compared.subject);
      suite != nullptr && suite->is_finding)
    text = fmt::format("This is the geometric mean of {} cases, none of which fails alone.",
                       suite->cases);
  if (compared.drifted) add_sentence(text, origin_of_drift(compared, *compared.drifted));
  if (was_repeated(compared)) add_sentence(text, votes_text(finding, *compared.confirmation));
  if (!compared.basis || was_repeated(compared)) return text;
  // Someone who gives `check` an old and a new log may not know that they are pooled.
  if (const PooledRuns& runs = compared.runs; runs.count > 1 && finding.status < Status::improved)
    add_sentence(text, fmt::format("The mean of {} runs, from {} to {}.", runs.count,
                                   figure_text(runs.lowest), figure_text(runs.highest)));
  add_sentence(text, basis_text(finding, *compared.basis));
  return text;
}

std::string how_to_settle(const Finding& finding, const Basis& basis) {
  constexpr double impractical = 100;
  if (basis.runs_needed >= impractical)
    return "It takes a quieter machine, or a wider limit, to settle it.";
  if (finding.noise == Noise::rounds) return "More rounds would settle it.";
  return fmt::format("About {} runs a side would settle it; `tokgate ab` runs until it knows.",
                     basis.runs_needed);
}

std::string advice_on(const Finding& finding, const Compared& compared) {
  if (!compared.basis || std::holds_alternative<TooFewRounds>(compared.circumstance)) return {};
  if (const auto* lucky = std::get_if<LuckyRecord>(&compared.circumstance)) {
    return fmt::format(
        "The newest record may have been luck: those before it are near {}. One more record of "
        "the base would settle it.",
        figure_text(lucky->typical));
  }
  if (const auto* recorded = std::get_if<AlreadyRecorded>(&compared.circumstance)) {
    return fmt::format("The baseline had moved to {} already{}, and nobody accepted that. {}",
                       figure_text(recorded->level),
                       recorded->since ? ", since " + to_text(*recorded->since) : "",
                       how_to_accept);
  }
  if (const auto* record = std::get_if<UnconfirmedRecord>(&compared.circumstance)) {
    return fmt::format(
        "The newest record has {}, but one record moves no level until the next agrees.",
        figure_text(record->value));
  }
  if (finding.status == Status::inconclusive && was_repeated(compared))
    return "`tokgate ab` against an older revision would settle it.";
  if (finding.status == Status::inconclusive)
    return "Noise could explain it. " + how_to_settle(finding, *compared.basis);
  if (finding.status > Status::warn || !compared.drifted) return {};
  return fmt::format("{} The newest record has {}; `tokgate history` shows the way there. {}",
                     compared.drifted->adds_to_drift
                         ? "The baseline had drifted too far already, and this run loses more."
                         : "The losses have added up.",
                     figure_text(compared.drifted->newest), how_to_accept);
}

Worded in_words(const Finding& finding, const Compared& compared) {
  const Citation& cited = compared.cited;
  Worded words = under_limit(finding, cited.rule, cited.limit);
  words.drift = compared.drift;
  if (compared.sensitivity) words.detectable = compared.sensitivity->detectable;
  words.inherited = std::holds_alternative<AlreadyRecorded>(compared.circumstance);
  words.detail = finding.capacity ? to_text(*finding.capacity) : "";
  add_sentence(words.detail, detail_of(finding, compared));
  words.advice = cited.explain;
  if (!cited.replaces.empty())
    add_sentence(words.advice,
                 fmt::format("This rule only warns, and takes the place of '{}', which can fail.",
                             cited.replaces));
  add_sentence(words.advice, advice_on(finding, compared));
  return words;
}

Worded in_words(const Finding& finding, const Invalid& invalid) {
  // In the order of Side.
  constexpr std::array sides{"", "This run is in the baseline: record a sound one to compare with.",
                             "This is the base side, so there is nothing to compare with.",
                             "This is a run of the base."};
  const std::optional<Citation>& cited = invalid.cited;
  Worded words =
      cited ? under_limit(finding, cited->rule, cited->limit) : Worded{.rule = "own-verdict"};
  words.in_baseline = invalid.side != Side::run;
  words.detail = !cited
                     ? fmt::format("By its own output, this run is invalid: {}.", invalid.own_words)
                 : cited->explain.empty()
                     ? "By the policy, such a run can't be believed, so its speed means nothing."
                     : cited->explain;
  if (invalid.runs > 1)
    add_sentence(words.detail, fmt::format("That goes for {} of its {} runs.", invalid.invalid_runs,
                                           invalid.runs));
  add_sentence(words.detail, sides.at(static_cast<std::size_t>(invalid.side)));
  std::vector<std::string> figures = mapped(invalid.not_judged, [&](const Quantity& figure) {
    return figure.metric + " " + quantity_text(figure.value, figure.unit);
  });
  if (!figures.empty()) words.advice = "Not judged: " + some_of(figures, 2) + ".";
  return words;
}

Worded in_words(const Finding& finding, const Unpaired& unpaired) {
  const bool is_new = finding.status == Status::new_;
  Worded words = under_limit(finding, unpaired.rule, unpaired.limit);
  words.whole_case = unpaired.whole_case;
  words.command = unpaired.command;
  words.renaming = unpaired.renaming;
  if (unpaired.no_shard_selects_it) {
    words.detail = "The baseline has this case, and no shard selects it.";
    words.advice = "Widen a shard's --where, or retire it with `tokgate baseline retire`.";
  } else if (unpaired.is_in_older_runs) {
    words.detail = unpaired.whole_case
                       ? "The baseline has this case, and the file has it only from an older build."
                       : "The baseline has this metric, and the newest run didn't measure it.";
  } else if (unpaired.whole_case) {
    words.detail = is_new ? "The baseline doesn't have this case."
                          : "The baseline has this case, and the run doesn't.";
  } else {
    words.detail = is_new ? "The baseline has the case, but not this metric."
                          : "The baseline has this metric, and the run didn't measure it.";
  }
  if (unpaired.nearest) {
    words.advice = fmt::format("In the nearest case of the {}, {}.", is_new ? "baseline" : "run",
                               some_of(differences(*unpaired.nearest, finding.id), 2));
  }
  if (unpaired.may_be_renamed && unpaired.renaming.empty())
    add_sentence(words.advice,
                 "If that is its new name, `tokgate baseline rename` keeps its history.");
  return words;
}

Worded in_words(const Finding& /*finding*/, const Worded& saved) { return saved; }

std::string sensitivity_note(const Report& report) {
  constexpr double well_above = 1.5;
  std::size_t all = 0;
  std::size_t blunt = 0;
  const Finding* bluntest = nullptr;
  Sensitivity worst;
  for (const Finding& finding : report.findings) {
    const auto* compared = reason_as<Compared>(finding);
    if (compared == nullptr || !compared->sensitivity || finding.noise == Noise::rounds) continue;
    ++all;
    const auto [limit, detectable] = *compared->sensitivity;
    if (finding.blocking || std::abs(detectable) <= well_above * std::abs(limit)) continue;
    ++blunt;
    if (bluntest != nullptr &&
        std::abs(detectable * worst.limit) <= std::abs(worst.detectable * limit))
      continue;
    bluntest = &finding;
    worst = *compared->sensitivity;
  }
  if (bluntest == nullptr) return {};
  return fmt::format(
      "Noise could hide a change beyond the limit{}: {} of {} would take {} to fail reliably, not "
      "{}.",
      all == 1 ? "" : fmt::format(" in {} of {} comparisons", blunt, all), bluntest->metric,
      case_name(bluntest->id, report.keys), percent_text(worst.detectable),
      percent_text(worst.limit));
}

std::string spikes_note(const Report& report) {
  std::vector<std::string> spikes;
  for (const Finding& finding : report.findings) {
    const auto* compared = reason_as<Compared>(finding);
    if (compared == nullptr || !compared->confirmation) continue;
    const Confirmation& votes = *compared->confirmation;
    if (votes.outcome != Confirmation::Outcome::cleared || votes.failures == 0) continue;
    spikes.push_back(fmt::format("{} of {} failed in {} of {} runs (at worst {})", finding.metric,
                                 case_name(finding.id, report.keys), votes.failures, votes.runs,
                                 quantity_text(votes.worst, finding.unit)));
  }
  return spikes.empty()
             ? ""
             : fmt::format("Running again cleared {}: {}.",
                           spikes.size() == 1 ? "a spike" : counted(spikes.size(), "spike"),
                           some_of(spikes, 5));
}

}  // namespace

Worded in_words(const Finding& finding) {
  Worded words =
      std::visit([&](const auto& reason) { return in_words(finding, reason); }, finding.reason);
  tell_of_answers(finding, words);
  return words;
}

std::string note_text(const Note& note) {
  if (const auto* noise = std::get_if<NoiseUnknown>(&note)) {
    return fmt::format(
        "Noise between runs is {}{}: {}. `tokgate ab` measures it.",
        noise->is_roughly_known ? "roughly known" : "unknown",
        noise->comparisons == noise->all
            ? ""
            : fmt::format(" for {} of {} comparisons", noise->comparisons, noise->all),
        noise->records ? fmt::format("{} of {} records so far", *noise->records, enough_records)
                       : "the base is one run");
  }
  if (const auto* environment = std::get_if<EnvironmentChanged>(&note))
    return "The environment changed: " + transitions_text(environment->changes, 4) + ".";
  if (const auto* no_text = std::get_if<NoText>(&note)) return to_text(*no_text);
  if (const auto* unknown = std::get_if<AgreementUnknown>(&note)) return to_text(*unknown);
  if (std::holds_alternative<WithoutBaseline>(note))
    return "With no baseline, only validity and fixed limits were checked.";
  if (std::holds_alternative<RequestsOverlapped>(note)) return std::string(overlap_note);
  return std::get<std::string>(note);
}

std::vector<std::string> note_texts(const Report& report) {
  std::vector<std::string> texts =
      mapped(report.notes, [&](const Note& note) { return note_text(note); });
  texts.insert(texts.end(), {spikes_note(report), sensitivity_note(report)});
  std::erase(texts, "");
  return texts;
}

}  // namespace tokgate
