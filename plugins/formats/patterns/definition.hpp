// What a YAML file says about a format, checked.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "mapping.hpp"

namespace patterns {

inline constexpr const char* file_key = "tokgate_format";

struct Pattern {
  std::unique_ptr<RE2> regex;
  std::vector<std::pair<std::size_t, const Role*>> groups{};
  std::string marker{};
  std::string invalid{};
  bool starts_run = false;
  bool has_figures = false;
};

struct Definition {
  Head head;
  std::vector<std::string> programs;
  std::map<std::string, Role> roles;  ///< By the name of the group.
  std::vector<Pattern> patterns;
  std::map<std::string, const Role*, std::less<>> answer_parts;  ///< text, tokens and prompt.
  std::vector<Mapping> mappings;
};

namespace parsing {

inline void add_role(Definition& definition, Value at, const std::string& group, Role role) {
  if (role.kind == Role::Kind::dimension && group == "format")
    fail(at, "a dimension can't be named 'format': that is the plugin's id", "rename the group");
  if (!definition.roles.emplace(group, std::move(role)).second)
    fail(at, "the group " + in_quotes(group) + " is listed twice", "keep one");
}

inline void add_roles(Definition& definition, Value document) {
  for (const auto& [key, kind] : {std::pair("dimensions", Role::Kind::dimension),
                                  std::pair("environment", Role::Kind::environment)}) {
    for (const Value item : items_of(document[key]))
      add_role(definition, item, text_of(item), {kind, item.line(), text_of(item)});
  }
  if (const Value answers = document["answers"]; answers.exists()) {
    allow_keys(answers, {"text", "tokens", "prompt"});
    if (!answers["text"])
      fail(answers, "'answers' doesn't say where the text is", "add 'text: GROUP'");
  }
  const Value metrics = document["metrics"];
  if (metrics.is_object()) {
    for (const Value entry : metrics) {
      const std::string group(entry.key());
      if (entry.is_object() || entry.is_array())
        allow_keys(entry, {"name", "scale", "deviation", "whole", "unit", "better"});
      add_role(definition, entry, group, metric_of(entry, group));
      if (const std::string deviation = text_of(entry["deviation"]); !deviation.empty()) {
        add_role(definition, entry, deviation, {Role::Kind::deviation, entry.line(), deviation});
        definition.roles.at(group).deviation = &definition.roles.at(deviation);
      }
    }
    return;
  }
  for (const Value item : items_of(metrics))
    add_role(definition, item, text_of(item), metric_of(item, text_of(item)));
}

inline Pattern pattern_of(Value entry, const Definition& definition) {
  allow_keys(entry, {"pattern", "marker", "starts_run", "invalid"});
  if (!entry["pattern"].exists()) fail(entry, "this entry has no pattern", "add pattern: '...'");
  Pattern pattern{.regex = compiled(entry["pattern"]),
                  .marker = text_of(entry["marker"]),
                  .invalid = text_of(entry["invalid"]),
                  .starts_run = flag_of(entry["starts_run"])};
  for (const auto& [index, group] : pattern.regex->CapturingGroupNames()) {
    const auto role = definition.roles.find(group);
    if (role == definition.roles.end()) {
      fail(entry["pattern"], "nothing says what the group " + in_quotes(group) + " is",
           "list it under metrics, dimensions or environment");
    }
    pattern.groups.emplace_back(index, &role->second);
    pattern.has_figures = pattern.has_figures || role->second.kind == Role::Kind::metric;
  }
  return pattern;
}

inline void require_used(const Definition& definition, Value document) {
  std::set<const Role*> used;
  bool has_figures = !definition.mappings.empty();
  for (const Pattern& pattern : definition.patterns) {
    for (const auto& group : pattern.groups) used.insert(group.second);
    has_figures = has_figures || pattern.has_figures;
  }
  for (const auto& [group, role] : definition.roles) {
    if (!used.contains(&role)) {
      throw Mistake{role.line, "no pattern has the group " + in_quotes(group),
                    "put (?P<" + group + ">...) into one under 'lines', or take the name out"};
    }
  }
  if (!has_figures)
    fail(document, "it reads no metric",
         "list a group under 'metrics', and its pattern under 'lines', or add 'records'");
}

}  // namespace parsing

/// Throws Mistake.
inline Definition definition_of(Value document) {
  using namespace parsing;
  Definition definition;
  definition.head = head_of(document, file_key);
  allow_keys(document, {file_key, "id", "version", "summary", "programs", "dimensions",
                        "environment", "metrics", "answers", "lines", "records"});
  for (const Value program : items_of(document["programs"]))
    definition.programs.push_back(text_of(program));
  add_roles(definition, document);
  // A group may be a figure or a dimension too.
  for (const Value part : document["answers"]) {
    const std::string group = text_of(part);
    definition.answer_parts[std::string(part.key())] =
        &definition.roles.try_emplace(group, Role{Role::Kind::answer, part.line(), group})
             .first->second;
  }
  for (const Value entry : items_of(document["lines"]))
    definition.patterns.push_back(pattern_of(entry, definition));
  for (const Value entry : items_of(document["records"]))
    definition.mappings.push_back(mapping_of(entry));
  require_used(definition, document);
  return definition;
}

}  // namespace patterns
