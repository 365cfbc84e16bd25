#include <fmt/format.h>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "model/case_names.hpp"
#include "model/interval.hpp"
#include "model/result_json.hpp"
#include "report/common/json_parts.hpp"
#include "report/common/page.hpp"
#include "report/setup/setup.hpp"

namespace tokgate {
namespace {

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
      rows.push_back({{rows.size() == first ? entry.metric : ""},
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

void write_rule(JsonWriter& json, const Rule& rule) {
  json.set("rule", rule.name).set("severity", severity_of(rule)).set("source", rule.source).end();
}

}  // namespace

std::string validation_text(const Policy& policy, std::span<const Warning> warnings,
                            std::string_view shipped_folder, const Style& style) {
  Page page(style);
  page.paragraph({"OK", Tone::green}, 4,
                 {fmt::format("{} has {}, {} of them shipped.", policy.name,
                              counted(policy.rules.size(), "rule"),
                              std::ranges::count_if(policy.rules, &Rule::shipped))});
  const auto is_shipped_gate = [](const Rule& rule) {
    return rule.shipped && rule.severity == Severity::fail;
  };
  if (policy.shipped) {
    page.paragraph(
        {fmt::format("Its file is {}/{}.yaml in the installation.", shipped_folder, policy.name)},
        4);
  } else if (std::ranges::none_of(policy.rules, is_shipped_gate)) {
    page.paragraph(
        {"Only its own rules gate speed. `extends: default` would add the usual limits."}, 4);
  }
  page.warnings(warnings);
  return page.text();
}

// Cases under the same rules are told together.
std::string governance_text(const GovernedCases& cases, std::span<const Warning> warnings,
                            const Style& style) {
  constexpr std::size_t max_names = 4;
  const CaseKeys keys = telling_keys(cases_of(cases));
  const auto table_for = [&](const Case& id) { return table_of(cases.at(id), style); };
  std::vector<std::string> blocks;
  for (const std::vector<Case>& group : groups_by(cases_of(cases), table_for)) {
    Page page(style);
    const auto shown = first_n(group, style.verbose ? group.size() : max_names);
    for (const Case& id : shown) page.paragraph({case_name(id, keys), Tone::bold});
    if (shown.size() < group.size())
      page.paragraph({"and " + counted(group.size() - shown.size(), "more case"), Tone::bold});
    blocks.push_back(page.text() + table_for(group.front()));
  }
  Page page(style);
  page.warnings(warnings);
  if (!warnings.empty()) blocks.push_back(page.text());
  return sdk::join(blocks, "\n");
}

std::string governance_json(const GovernedCases& cases, const Policy& policy,
                            std::span<const Warning> warnings) {
  JsonWriter json;
  json.begin_object().set("schema", 1U).set("policy", policy.name).key("cases").begin_array();
  for (const auto& [id, metrics] : cases) {
    write_case(json.begin_object(), id);
    json.key("metrics").begin_object();
    for (const Governance& entry : metrics) {
      json.key(entry.metric).begin_object().key("limits").begin_array();
      for (const AppliedLimit& applied : entry.limits)
        write_rule(json.begin_object().set("limit", to_text(applied.limit)), *applied.rule);
      json.end().key("overruled").begin_array();
      for (const Rule* rule : entry.overruled) write_rule(json.begin_object(), *rule);
      json.end().end();
    }
    json.end().end();
  }
  write_warnings(json.end(), warnings);
  return json.end().finish();
}

std::string suggested_text(const Suggestion& suggestion, const std::string& output,
                           const Style& style) {
  const auto fitted = std::ranges::count_if(
      suggestion.cases, [](const SuggestedCase& entry) { return entry.where.has_value(); });
  Page page(style);
  page.paragraph(
      {fitted == 0
           ? fmt::format("Wrote {}, but with no rule: a case needs {} records for one.", output,
                         enough_records)
           : fmt::format("Wrote {0}, with limits for {1}. Its comments say what they can detect. "
                         "Use it with --policy {0}, or move its rules into tokgate.yaml.",
                         output, counted(static_cast<std::size_t>(fitted), "case"))});
  return page.text();
}

}  // namespace tokgate
