// What a YAML file says about a format, checked.
#pragma once

#include <re2/re2.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tokgate/metric.hpp"
#include "tokgate/regex.hpp"
#include "tokgate/value.hpp"

namespace patterns {

using namespace tokgate::sdk;

inline constexpr const char* file_key = "tokgate_format";

/// What becomes of the text that a named group matches.
struct Role {
  enum class Kind { dimension, environment, metric, deviation, answer };

  Kind kind;
  std::uint64_t line;
  std::string name;
  /// By the unit that the group takes in behind the figure, which is "" if there is one scale.
  std::map<std::string, double, std::less<>> scales{{"", 1}};
  const Role* deviation = nullptr;
  bool whole = false;
  bool is_declared = false;
  std::string unit{};
  Better better = Better::unknown;
};

struct Pattern {
  std::unique_ptr<RE2> regex;
  std::vector<std::pair<std::size_t, const Role*>> groups{};
  std::string marker{};
  std::string invalid{};
  bool starts_run = false;
  bool has_figures = false;
};

struct Definition {
  std::string id;
  std::string version;
  std::string summary;
  std::vector<std::string> programs;
  std::map<std::string, Role> roles;  ///< By the name of the group.
  std::vector<Pattern> patterns;
  std::map<std::string, const Role*, std::less<>> answer_parts;  ///< text, tokens and prompt.
};

struct Mistake {
  std::uint64_t line;
  std::string cause;
  std::string advice;
};

namespace parsing {

[[noreturn]] inline void fail(Value at, std::string cause, std::string advice) {
  throw Mistake{at.line(), std::move(cause), std::move(advice)};
}

inline std::string in_quotes(std::string_view text) { return std::string("'").append(text) + "'"; }

inline void allow_keys(Value map, std::initializer_list<std::string_view> keys) {
  const std::string advice = "the keys here are " + join(keys, ", ");
  if (!map.is_object()) fail(map, "this must have keys and values", advice);
  for (const Value member : map) {
    if (!is_among(member.key(), keys))
      fail(member, "the key " + in_quotes(member.key()) + " is unknown", advice);
  }
}

/// Empty if it is absent.
inline std::string text_of(Value value) {
  if (!value.exists() || (value.is_string() && !value.text().empty()))
    return std::string(value.text());
  fail(value, (value.key().empty() ? "each item here" : in_quotes(value.key())) + " must be a text",
       "write one, in single quotes if it has a colon, a bracket or a #");
}

inline bool flag_of(Value value) {
  const std::string word = lowercase(text_of(value));
  if (!is_among(word, {"", "true", "false"}))
    fail(value, in_quotes(value.key()) + " can't be " + in_quotes(value.text()),
         "write true or false");
  return word == "true";
}

/// A text alone is a list of one.
inline std::vector<Value> items_of(Value list) {
  if (!list.is_array()) return list ? std::vector{list} : std::vector<Value>();
  std::vector<Value> items;
  for (const Value item : list) items.push_back(item);
  return items;
}

inline void add_role(Definition& definition, Value at, const std::string& group, Role role) {
  if (role.kind == Role::Kind::dimension && group == "format")
    fail(at, "a dimension can't be named 'format': that is the plugin's id", "rename the group");
  if (!definition.roles.emplace(group, std::move(role)).second)
    fail(at, "the group " + in_quotes(group) + " is listed twice", "keep one");
}

inline double scale_of(Value value) {
  const double scale = parse_plain(text_of(value)).value_or(0);
  if (scale <= 0) fail(value, "'scale' must be a number above 0", "for seconds to ms, write 1000");
  return scale;
}

inline Role metric_of(Value entry, const std::string& group) {
  Role role{Role::Kind::metric, entry.line(), group};
  if (!entry.is_object() && !entry.is_array()) {
    if (entry) role.name = text_of(entry);
    return role;
  }
  allow_keys(entry, {"name", "scale", "deviation", "whole", "unit", "better"});
  if (entry["name"].exists()) role.name = text_of(entry["name"]);
  if (entry["scale"].is_object()) {
    role.scales.clear();
    for (const Value scale : entry["scale"]) role.scales.emplace(scale.key(), scale_of(scale));
  } else if (entry["scale"].exists()) {
    role.scales[""] = scale_of(entry["scale"]);
  }
  role.whole = flag_of(entry["whole"]);
  role.unit = text_of(entry["unit"]);
  const std::string better = text_of(entry["better"]);
  if (!is_among(better, {"", "higher", "lower"}))
    fail(entry["better"], "'better' can't be " + in_quotes(better), "write higher or lower");
  if (!better.empty()) role.better = better == "higher" ? Better::higher : Better::lower;
  role.is_declared = !role.unit.empty() || !better.empty();
  return role;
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

inline std::unique_ptr<RE2> compiled(Value pattern) {
  auto regex = std::make_unique<RE2>(with_portable_groups(text_of(pattern)), RE2::Quiet);
  if (regex->ok()) return regex;
  fail(pattern, "this is no valid pattern: " + regex->error(),
       "RE2 has no look-around or back-reference, and a group is written (?P<name>...), with only "
       "letters, digits and _ in its name");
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
  bool has_figures = false;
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
         "list a group under 'metrics', and its pattern under 'lines'");
}

}  // namespace parsing

/// Throws Mistake.
inline Definition definition_of(Value document) {
  using namespace parsing;
  if (text_of(document[file_key]) != "1") {
    fail(document[file_key], "this version of the file's layout is not known to this tokgate",
         "write 'tokgate_format: 1', or upgrade tokgate");
  }
  allow_keys(document, {file_key, "id", "version", "summary", "programs", "dimensions",
                        "environment", "metrics", "answers", "lines"});
  Definition definition;
  definition.id = text_of(document["id"]);
  if (definition.id.empty() ||
      !std::all_of(definition.id.begin(), definition.id.end(), is_id_character)) {
    fail(document["id"].otherwise(document), "it needs an id of letters, digits, '-', '_' and '.'",
         "write the format's name, as in 'id: acme'");
  }
  definition.version = document["version"].exists() ? text_of(document["version"]) : "unversioned";
  definition.summary = trim(text_of(document["summary"]));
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
  require_used(definition, document);
  return definition;
}

}  // namespace patterns
