#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/options.hpp"
#include "disk/file.hpp"
#include "gate/session.hpp"
#include "model/result_json.hpp"
#include "report/common/json_parts.hpp"
#include "report/common/page.hpp"

namespace tokgate {
namespace {

constexpr Option verbose_option{"verbose", "", "Name every case"};

struct Governance {
  std::string_view metric;
  std::vector<AppliedLimit> limits;
  std::vector<const Rule*> overruled{};  ///< They match, but none of their limits is left.
  const Rule* ended_by = nullptr;        ///< The last matching rule that is off.
};

std::vector<Governance> governance_of(const Case& id, const Point& point, const Rules& rules) {
  std::vector<Governance> all;
  for (const std::string_view metric : metrics_of(point)) {
    const Result& run = *run_with(point, metric);
    Governance& entry = all.emplace_back(Governance{metric, rules.limits(id, metric, &run)});
    std::stable_partition(
        entry.limits.begin(), entry.limits.end(),
        [](const AppliedLimit& applied) { return applied.rule->severity != Severity::warn; });
    for (const Rule& rule : rules.policy.rules) {
      const auto is_from_rule = [&](const AppliedLimit& applied) { return applied.rule == &rule; };
      if (!applies_to(rule, run, metric) ||
          std::any_of(entry.limits.begin(), entry.limits.end(), is_from_rule))
        continue;
      if (rule.severity == Severity::off) {
        entry.ended_by = &rule;
      } else {
        entry.overruled.push_back(&rule);
      }
    }
  }
  return all;
}

std::string severity_of(const Rule& rule) {
  return std::string(severity_names.at(static_cast<std::size_t>(rule.severity)));
}

// The folder of a shipped policy is of no interest.
std::string place_of(const Rule& rule) {
  return rule.shipped
             ? to_text(Source{std::string(sdk::file_name(rule.source.file)), rule.source.line})
             : to_text(rule.source);
}

std::string table_of(const std::vector<Governance>& metrics, const Style& style) {
  std::vector<Row> rows;
  std::vector<std::string> ungated;
  for (const Governance& entry : metrics) {
    const std::size_t first = rows.size();
    const auto add = [&](const Rule& rule, const std::string& limit, const std::string& severity,
                         Tone tone) {
      rows.push_back({{rows.size() == first ? std::string(entry.metric) : ""},
                      {limit, tone},
                      {severity, tone},
                      {rule.name, tone},
                      {place_of(rule), Tone::dim}});
    };
    for (const AppliedLimit& applied : entry.limits)
      add(*applied.rule, to_text(applied.limit), severity_of(*applied.rule), Tone::plain);
    if (entry.ended_by != nullptr) add(*entry.ended_by, "", "off", Tone::plain);
    for (const Rule* rule : entry.overruled) add(*rule, "", "overruled", Tone::dim);
    if (entry.limits.empty()) ungated.emplace_back(entry.metric);
  }
  Page page(style);
  page.table(rows, "lllll", 2);
  if (!ungated.empty())
    page.paragraph({fmt::format("No rule gates {}.", sdk::join(ungated, ", ")), Tone::dim}, 2);
  return page.text();
}

// Cases under the same rules are told together.
std::string as_text(const Points& points, const Session& session, const Style& style) {
  const CaseKeys keys = telling_keys(cases_of(points));
  std::map<std::string, std::size_t> position;
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const auto& [id, point] : points) {
    const auto [entry, fresh] =
        position.emplace(table_of(governance_of(id, point, session.rules()), style), groups.size());
    if (fresh) groups.emplace_back(entry->first, std::vector<std::string>());
    groups[entry->second].second.push_back(case_name(id, keys));
  }
  constexpr std::size_t max_names = 4;
  std::string text;
  for (const auto& [table, names] : groups) {
    Page page(style);
    const std::size_t shown = style.verbose ? names.size() : std::min(names.size(), max_names);
    for (const std::string& name : std::span(names).first(shown))
      page.paragraph({name, Tone::bold});
    if (shown < names.size())
      page.paragraph(
          {fmt::format("and {}", counted(names.size() - shown, "more case")), Tone::bold});
    text += fmt::format("{}{}{}", text.empty() ? "" : "\n", page.text(), table);
  }
  Page page(style);
  page.warnings(session.warnings(), session.warnings().size());
  return page.text().empty() ? text : text + "\n" + page.text();
}

void write_rule(JsonWriter& json, const Rule& rule) {
  json.key("rule")
      .string(rule.name)
      .key("severity")
      .string(severity_of(rule))
      .key("source")
      .source(rule.source)
      .end();
}

std::string as_json(const Points& points, const Session& session) {
  JsonWriter json;
  json.begin_object()
      .key("schema")
      .integer(1)
      .key("policy")
      .string(session.policy().name)
      .key("cases")
      .begin_array();
  for (const auto& [id, point] : points) {
    write_case(json.begin_object(), id);
    json.key("metrics").begin_object();
    for (const Governance& entry : governance_of(id, point, session.rules())) {
      json.key(entry.metric).begin_object().key("limits").begin_array();
      for (const AppliedLimit& applied : entry.limits)
        write_rule(json.begin_object().key("limit").string(to_text(applied.limit)), *applied.rule);
      json.end().key("overruled").begin_array();
      for (const Rule* rule : entry.overruled) write_rule(json.begin_object(), *rule);
      json.end().end();
    }
    json.end().end();
  }
  write_warnings(json.end(), session.warnings());
  return json.end().finish();
}

ExitCode explain(const Arguments& arguments) {
  const Style style = style_of(arguments, STDOUT_FILENO);
  Session session(session_options(arguments));
  Run run = session.read(arguments.operands);
  session.check_policy();
  session.note_idle_rules({&run});
  narrow(run, session.where());
  const Points points = pool(run.results);
  write_standard_output(arguments.has(option::json) ? as_json(points, session)
                                                    : as_text(points, session, style));
  return exit_passed;
}

}  // namespace

Command policy_explain_command() {
  return {.name = "policy explain",
          .operands = "RUN...",
          .min_operands = 1,
          .max_operands = any_number,
          .summary = "Show which rule governs which metric of a run",
          .description =
              "It lists each limit with its rule and line, the rules that a later one overruled, "
              "and the metrics that nothing gates.",
          .options = with_reading_options({option::json, verbose_option}),
          .examples = {{"What would gate this run?",
                        "tokgate policy explain bench.log --policy quiet-gpu"}},
          .run = explain};
}

}  // namespace tokgate
