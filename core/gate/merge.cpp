#include "gate/merge.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <functional>
#include <set>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "report/verdict/reasons.hpp"

namespace tokgate {
namespace {

// Shards mostly say the same things.
template <typename Item, typename Key>
std::vector<Item> each_once(const std::vector<Shard>& shards, std::vector<Item> Report::*list,
                            const Key& key_of) {
  std::vector<Item> items;
  std::set<std::string> seen;
  for (const Shard& shard : shards) {
    for (const Item& item : shard.report.*list) {
      if (seen.insert(key_of(item)).second) items.push_back(item);
    }
  }
  return items;
}

std::string names_of(const std::vector<Shard>& shards, std::string Report::*name) {
  std::set<std::string> names;
  for (const Shard& shard : shards) names.insert(shard.report.*name);
  names.erase("");
  return some_of(names, 3);
}

std::span<const Selector> selectors_of(const Shard& shard) {
  return shard.report.scope ? std::span<const Selector>(shard.report.scope->selectors)
                            : std::span<const Selector>();
}

// The same for "b", "./b" and "b/".
std::string baseline_of(const Shard& shard) {
  const Report& report = shard.report;
  const bool has_own = report.scope && !report.scope->baseline.empty();
  return (std::filesystem::path(has_own ? report.scope->baseline : report.baseline) / "")
      .lexically_normal();
}

// What all shards of a baseline select alike narrows the whole job, so only the cases within that
// are due.
bool is_uncovered(const Case& id, const Shard& own, const std::vector<Shard>& shards) {
  std::vector<Selector> common(selectors_of(own).begin(), selectors_of(own).end());
  const std::string baseline = baseline_of(own);
  for (const Shard& shard : shards) {
    if (baseline_of(shard) != baseline) continue;
    const std::span<const Selector> selectors = selectors_of(shard);
    if (selects(selectors, id)) return false;
    std::erase_if(common, [&](const Selector& selector) { return !contains(selectors, selector); });
  }
  return selects(common, id);
}

void add_uncovered_cases(std::vector<Shard>& shards) {
  std::set<std::pair<std::string, Case>> seen;
  for (Shard& shard : shards) {
    Report& report = shard.report;
    if (!report.scope) continue;
    for (const Case& id : report.scope->left_out) {
      if (!seen.emplace(baseline_of(shard), id).second || !is_uncovered(id, shard, shards))
        continue;
      report.findings.push_back(
          {.status = Status::missing,
           .blocking = report.scope->blocking,
           .id = id,
           .source = {report.baseline},
           .reason = Unpaired{.whole_case = true, .no_shard_selects_it = true}});
      report.verdict =
          std::max(report.verdict, report.scope->blocking ? Verdict::fail : Verdict::warn);
    }
  }
}

void take_findings(Report& merged, std::vector<Shard>& shards) {
  std::map<Case, std::set<const Shard*>> owners;
  for (const Shard& shard : shards) {
    for (const Finding& finding : shard.report.findings) owners[finding.id].insert(&shard);
  }
  const CaseKeys keys = telling_keys(cases_of(owners));
  for (Shard& shard : shards) {
    for (Finding& finding : shard.report.findings) {
      Telling telling = keys.at(finding.id);
      if (owners.at(finding.id).size() > 1 && !finding.id.dimensions.contains("shard")) {
        finding.id.dimensions.add("shard", shard.name);
        telling.keys.emplace_back("shard");
      }
      merged.keys.try_emplace(finding.id, std::move(telling));
      merged.findings.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(merged.findings, is_worse);
}

// Each shard has judged its own mean, so the worst status stands. Intervals are averaged, as for
// cases that share their luck.
void add_to(Overall& whole, const Overall& part) {
  const double weight =
      static_cast<double>(part.cases) / static_cast<double>(whole.cases + part.cases);
  const auto mean = [&](double a, double b) {
    return std::pow(a, 1 - weight) * std::pow(b, weight);
  };
  const auto mean_change = [&](double a, double b) { return mean(1 + a, 1 + b) - 1; };
  const Finding a = whole.finding;
  const Finding& b = part.finding;
  Finding& both = whole.finding = is_worse(b, a) ? b : a;
  both.baseline = mean(a.baseline.value_or(1), b.baseline.value_or(1));
  both.value = mean(a.value.value_or(1), b.value.value_or(1));
  both.change = mean_change(a.change.value_or(0), b.change.value_or(0));
  both.interval.reset();
  if (a.interval && b.interval)
    both.interval = {mean_change(a.interval->low, b.interval->low),
                     mean_change(a.interval->high, b.interval->high)};
  const Worded worst = in_words(both);
  both.reason = Worded{.rule = worst.rule,
                       .limit = worst.limit,
                       .inherited = worst.inherited,
                       .detail = "This is the mean over the shards, with the status of the worst."};
  whole.cases += part.cases;
}

void take_overall(Report& merged, const std::vector<Shard>& shards) {
  std::map<std::string, Overall> by_metric;
  for (const Shard& shard : shards) {
    if (merged.undecided.empty()) merged.undecided = shard.report.undecided;
    for (const Overall& part : shard.report.overall) {
      const auto [entry, fresh] = by_metric.emplace(part.finding.metric, part);
      if (!fresh && part.cases > 0) add_to(entry->second, part);
    }
  }
  for (const auto& entry : by_metric) merged.overall.push_back(entry.second);
}

std::vector<Error> errors_in(const std::vector<Shard>& shards, std::uint64_t expected) {
  std::vector<Error> errors;
  for (const Shard& shard : shards) {
    if (const std::optional<Error>& error = shard.report.error) {
      errors.emplace_back(Source{shard.path}, placed(error->source(), error->what()),
                          error->advice());
    }
  }
  if (shards.size() < expected) {
    errors.emplace_back(
        fmt::format("{} of {} reported{}", shards.size(), counted(expected, "shard"),
                    shards.empty() ? "" : " (" + some_of(mapped(shards, &Shard::path), 8) + ")"),
        "look for a job that crashed or was cancelled, and give each report its own name");
  }
  return errors;
}

}  // namespace

Report merge(std::vector<Shard> shards, std::uint64_t expected) {
  const std::vector<Error> errors = errors_in(shards, expected);
  // A dead shard doesn't say what it would have covered.
  if (errors.empty()) add_uncovered_cases(shards);
  Report merged{.warnings = each_once(shards, &Report::warnings,
                                      [](const Warning& warning) {
                                        return to_text(warning.source) + warning.message;
                                      }),
                .notes = each_once(shards, &Report::notes, note_text),
                .ungated = each_once(shards, &Report::ungated, std::identity()),
                .policy = names_of(shards, &Report::policy),
                .baseline = names_of(shards, &Report::baseline),
                .shards = shards.size(),
                .remedy = each_once(shards, &Report::remedy, [](const Step& step) {
                  return step.text + shell_line(step.command);
                })};
  std::sort(merged.ungated.begin(), merged.ungated.end());
  std::stable_partition(merged.remedy.begin(), merged.remedy.end(),
                        [](const Step& step) { return !step.closes; });
  for (const Shard& shard : shards) merged.verdict = std::max(merged.verdict, shard.report.verdict);
  take_findings(merged, shards);
  take_overall(merged, shards);
  merged.main_metrics = each_once(shards, &Report::main_metrics, std::identity());
  for (const Shard& shard : shards) append_range(merged.capacities, shard.report.capacities);
  if (shards.size() > expected) {
    add_warnings(merged,
                 {{fmt::format(
                     "there are {} reports, and --expect is {}, so a dead shard would go unnoticed",
                     shards.size(), expected)}});
  }
  for (const Error& error : errors) {
    merged.verdict = Verdict::error;
    if (merged.error) merged.warnings.push_back({error.what(), error.source()});
    if (!merged.error) merged.error = error;
  }
  return merged;
}

}  // namespace tokgate
