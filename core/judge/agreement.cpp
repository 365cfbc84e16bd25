#include "judge/agreement.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/utf8.hpp"
#include "judge/tallies.hpp"
#include "stats/counts.hpp"

namespace tokgate {
namespace {

constexpr std::size_t base_runs = 5;
// Below these, the base's own runs don't show that decoding is greedy.
constexpr std::uint64_t min_answers = 16;
constexpr double min_usual_share = 0.7;

std::vector<const Result*> runs_with_answers(std::span<const Point* const> points) {
  std::vector<const Result*> runs;
  for (const Point* point : points) {
    std::ranges::copy_if(point->runs, std::back_inserter(runs),
                         [](const Result* run) { return run->answers != nullptr; });
  }
  return runs;
}

Proportion alike(const Result& a, const Result& b, std::size_t depth) {
  Proportion found;
  const std::vector<Fingerprint>& others = b.answers->sample;
  auto other = others.begin();
  for (const Fingerprint& print : a.answers->sample) {
    while (other != others.end() && other->request < print.request) ++other;
    if (other == others.end() || other->request != print.request) continue;
    ++found.of;
    found.count += (other++)->hashes.at(depth) == print.hashes.at(depth) ? 1U : 0U;
  }
  return found;
}

bool is_lower(const Proportion& a, const Proportion& b) { return a.share() < b.share(); }

// Of two in the middle, the lower.
Proportion median_of(std::vector<Proportion> all) {
  std::ranges::sort(all, is_lower);
  return all[(all.size() - 1) / 2];
}

// Each run is held against the base's run that is most like it, so that one odd record blames none.
Agreement agreement_of(std::span<const Result* const> runs, std::span<const Result* const> base,
                       std::size_t depth) {
  std::vector<Proportion> found;
  for (const Result* run : runs) {
    Proportion& best = found.emplace_back(alike(*run, *base.back(), depth));
    for (const Result* other : base) best = std::max(best, alike(*run, *other, depth), is_lower);
  }
  Agreement agreement{.alike = median_of(found), .bytes = beginnings.at(depth)};
  found.clear();
  for (std::size_t i = 1; i < base.size(); ++i)
    found.push_back(alike(*base[i - 1], *base[i], depth));
  if (!found.empty()) agreement.usual = median_of(found);
  return agreement;
}

bool shows_greedy_decoding(const Proportion& alike) {
  return alike.of >= min_answers && alike.share() >= min_usual_share;
}

void find_parting(Divergence& found, std::string_view base, std::string_view text) {
  constexpr std::size_t excerpt_bytes = 1024;
  std::size_t characters = 0;
  while (!text.empty() && base.starts_with(first_character(text))) {
    base.remove_prefix(first_character(text).size());
    text.remove_prefix(first_character(text).size());
    ++characters;
  }
  found.offset = characters;
  found.base_excerpt = well_formed(base.substr(0, excerpt_bytes));
  found.excerpt = well_formed(text.substr(0, excerpt_bytes));
}

// Returns the line of the first that differs too.
std::pair<Divergence, std::uint64_t> divergence_of(const Answers& answers, const Answers& base) {
  Divergence found{answers.count, base.count};
  if (answers.digest == base.digest && answers.count == base.count) found.different = 0;
  if (found.different || base.all.empty()) return {found, 0};
  std::unordered_map<std::uint64_t, const WholeAnswer*> partners;
  for (const WholeAnswer& answer : base.all) partners.emplace(answer.request, &answer);
  std::uint64_t equal = 0;
  std::uint64_t line = 0;
  for (const WholeAnswer& answer : answers.all) {
    const auto partner = partners.find(answer.request);
    const WholeAnswer* other = partner == partners.end() ? nullptr : partner->second;
    if (other != nullptr && other->hash == answer.hash) {
      ++equal;
    } else if (found.first == 0) {
      found.first = answer.position;
      line = answer.line;
      if (other != nullptr && other->text && answer.text)
        find_parting(found, *other->text, *answer.text);
    }
  }
  found.different = std::max(answers.count, base.count) - equal;
  return {found, line};
}

}  // namespace

AgreementJudge::AgreementJudge(const Rules& rules) : rules_(rules) {
  for (const auto& [name, info] : rules.metrics) {
    if (info.of_answers == OfAnswers::agreement) metric_ = name;
  }
}

void AgreementJudge::take(const Pairing& pair, std::span<const Point* const> history,
                          std::vector<Finding>& findings) {
  const Result& run = *pair.run->runs.front();
  const bool has_text = !runs_with_answers({&pair.run, 1}).empty();
  if (!has_text && !run.answers_flag.empty()) no_text_.flags.insert(run.answers_flag);
  std::vector<const Result*> base = runs_with_answers(since_accepted(history));
  base.erase(base.begin(), base.end() - std::min<std::ptrdiff_t>(std::ssize(base), base_runs));
  if (has_text && !base.empty())
    return rules_.policy.same_output ? require_equal(pair, base, findings)
                                     : judge_beginnings(pair, base, findings);
  if (lacks_text_ || history.empty() || (!has_text && base.empty() && run.answers_flag.empty()))
    return;
  lacks_text_ = {has_text ? history.back()->runs.front()->source : run.source, run.answers_flag};
}

void AgreementJudge::require_equal(const Pairing& pair, const std::vector<const Result*>& base,
                                   std::vector<Finding>& findings) {
  has_compared_ = true;
  const Answers& wanted = *base.back()->answers;
  const auto differs = [&](const Result* run) { return run->answers->digest != wanted.digest; };
  const std::vector<const Result*> runs = runs_with_answers({&pair.run, 1});
  const auto odd = std::ranges::find_if(runs, differs);
  const Result& run = odd == runs.end() ? *runs.front() : **odd;
  auto [found, line] = divergence_of(*run.answers, wanted);
  found.base_varies = std::ranges::any_of(base, differs);

  Finding& finding = findings.emplace_back(finding_for(*pair.id, run, metric_, rules_));
  finding.blocking = found.different != 0;
  finding.status = finding.blocking ? Status::fail : Status::pass;
  if (found.different)
    finding.value =
        1 - Proportion{*found.different, std::max(found.answers, found.base_answers)}.share();
  if (line != 0) finding.source = {run.answers->file, line};
  finding.baseline_source = base.back()->source;
  finding.reason = Compared{.cited = {"--same-output", {LimitKind::min, 1}}};
  finding.text = std::make_shared<const TextEvidence>(std::move(found));
}

void AgreementJudge::judge_beginnings(const Pairing& pair, const std::vector<const Result*>& base,
                                      std::vector<Finding>& findings) {
  const std::vector<const Result*> runs = runs_with_answers({&pair.run, 1});
  std::vector<AppliedLimit> limits = rules_.limits(*pair.id, metric_, runs.front());
  std::erase_if(limits, [](const AppliedLimit& applied) { return applied.limit.is_drift; });
  if (metric_.empty() || limits.empty()) return;
  const Agreement first = agreement_of(runs, base, 0);
  // Answers that agree need no yardstick.
  const bool is_known =
      first.alike.of >= min_answers && first.usual && shows_greedy_decoding(*first.usual);
  const bool can_tell = is_known || (first.alike.of > 0 && first.alike.share() >= min_usual_share);

  std::vector<Finding> all;
  for (std::size_t depth = 0; depth < (is_known ? beginnings.size() : 1); ++depth) {
    const Agreement agreement = agreement_of(runs, base, depth);
    for (const AppliedLimit& applied : limits) {
      const bool is_relative = needs_baseline(applied.limit.kind);
      if (!is_relative && depth > 0) continue;
      Finding& finding = all.emplace_back(finding_for(*pair.id, *runs.front(), metric_, rules_));
      finding.value = agreement.alike.share();
      if (agreement.usual) finding.baseline = agreement.usual->share();
      finding.baseline_source = base.back()->source;
      const bool is_clear =
          !is_relative || (is_known && agreement.usual &&
                           fisher_p(*agreement.usual, agreement.alike) < risk_for_counts);
      const double excess =
          excess_over(applied.limit, agreement.alike.share(), finding.baseline).value_or(0);
      const bool breaks = is_clear && excess > 0;
      const bool gates = applied.rule->severity != Severity::warn;
      if (breaks) {
        finding.status = gates ? Status::fail : Status::warn;
        finding.blocking = gates;
        finding.excess = excess;
      } else if (is_relative && !can_tell && gates) {
        finding.status = Status::inconclusive;
        finding.blocking = rules_.policy.on_inconclusive == Reaction::fail;
      }
      finding.reason = Compared{.cited = cite(applied, *runs.front(), breaks)};
      finding.text = std::make_shared<const TextEvidence>(agreement);
    }
  }
  const Finding& worst = *std::ranges::min_element(all, is_worse);
  // Sampling is many tools' default, and must not make each of their runs a warning.
  if (can_tell || worst.status != Status::pass) return findings.push_back(worst);
  if (unknown_.cases++ == 0) unknown_.first = first;
}

void AgreementJudge::annotate(std::vector<Note>& notes) const {
  if (!no_text_.flags.empty()) notes.emplace_back(no_text_);
  if (unknown_.cases > 0) notes.emplace_back(unknown_);
}

std::optional<Obstacle> AgreementJudge::obstacle() const {
  if (!rules_.policy.same_output || (has_compared_ && !lacks_text_)) return std::nullopt;
  return lacks_text_ ? Obstacle(*lacks_text_) : NoAnswers();
}

}  // namespace tokgate
