#include "policy/parse.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "input/yaml.hpp"
#include "policy/benchmarks.hpp"
#include "policy/limits.hpp"
#include "tokgate/regex.hpp"

namespace tokgate {
namespace {

class Parser : NodeReader {
 public:
  using NodeReader::NodeReader;

  Policy policy(const Yaml& root, const ParentPolicy& parent) const {
    if (root.kind != Yaml::Kind::map)
      fail(root, "this is no policy: it has no keys",
           "start it with 'version: 1' and 'extends: default'");
    const Yaml* version = find(root, "version");
    if (version != nullptr && text(*version) != "1") {
      fail(*version, fmt::format("version {} is not known to this tokgate", version->text),
           "write 'version: 1', or upgrade tokgate");
    }
    allow_keys(root, {"version", "extends", "baseline", "on_missing", "on_inconclusive",
                      "dimensions", "rules", "build", "benchmarks", "plugins", "capacity"});
    if (version == nullptr) fail(root, "it has no version", "add 'version: 1'");

    const Yaml* extends = find(root, "extends");
    const std::string base = extends == nullptr ? "validity" : text(*extends);
    Policy policy =
        base == "none" ? Policy() : parent(base, at(extends == nullptr ? root : *extends));
    for (const Yaml& entry : root.members) {
      if (entry.key == "baseline") {
        policy.baseline =
            (std::filesystem::path(file()).parent_path() / text(entry)).lexically_normal();
      } else if (entry.key == "plugins") {
        for (const Yaml* node : each(entry)) policy.plugins.push_back(plugin_path(*node));
      } else if (entry.key == "on_missing") {
        policy.on_missing = choice<Reaction>(entry, {"fail", "warn", "ignore"});
      } else if (entry.key == "on_inconclusive") {
        policy.on_inconclusive = choice<Reaction>(entry, {"fail", "warn"});
      } else if (entry.key == "dimensions") {
        dimensions(entry, policy.dimensions);
      } else if (entry.key == "build") {
        policy.build = parse_command(entry, *this);
      } else if (entry.key == "benchmarks") {
        policy.benchmarks = uniquely_named(
            entry, "benchmarks", [&](const Yaml& node) { return parse_benchmark(node, *this); });
      } else if (entry.key == "capacity") {
        policy.capacity =
            uniquely_named(entry, "capacities", [&](const Yaml& node) { return goal(node); });
      } else if (entry.key == "rules") {
        for (const Yaml& node : entries(entry)) policy.rules.push_back(rule(node));
      }
    }
    return policy;
  }

 private:
  const std::vector<Yaml>& entries(const Yaml& list) const {
    if (list.kind != Yaml::Kind::list && list.kind != Yaml::Kind::null)
      fail(list, fmt::format("'{}' must be a list", list.key), "start each with '- name: ...'");
    return list.members;
  }

  template <typename Parse, typename Item = std::invoke_result_t<Parse, const Yaml&>>
  std::vector<Item> uniquely_named(const Yaml& list, std::string_view plural, Parse parse) const {
    std::vector<Item> items;
    std::set<std::string> names;
    for (const Yaml& node : entries(list)) {
      const std::string& name = items.emplace_back(parse(node)).name;
      if (!names.insert(name).second)
        fail(node, fmt::format("two {} are named '{}'", plural, name), "rename one");
    }
    return items;
  }

  // A policy is data, and must not be able to load code.
  std::string plugin_path(const Yaml& node) const {
    const std::filesystem::path path = std::filesystem::path(file()).parent_path() / text(node);
    if (path.extension() != ".yaml" && path.extension() != ".yml")
      fail(node, fmt::format("a policy can list only YAML plugins, and '{}' is none", node.text),
           "name the .yaml file. A library loads with --plugin-dir or TOKGATE_PLUGIN_PATH");
    return path.lexically_normal();
  }

  std::vector<MetricGlob> metric_globs(const Yaml& node) const {
    return mapped(each(node), [&](const Yaml* glob) { return MetricGlob{text(*glob), at(*glob)}; });
  }

  // `names` are in the order of the enumeration.
  template <typename Enum>
  Enum choice(const Yaml& node, const Names& names) const {
    const auto found = std::ranges::find(names, text(node));
    if (found == names.end())
      fail(node, fmt::format("'{}' can't be '{}'", node.key, node.text), suggest(node.text, names));
    return static_cast<Enum>(found - names.begin());
  }

  std::uint64_t count(const Yaml& node) const {
    const double value = number(node);
    if (value < 0 || value > 1e15 || value != std::floor(value))
      fail(node, fmt::format("'{}' can't be {}", node.key, node.text),
           "write a whole number of answers");
    return static_cast<std::uint64_t>(value);
  }

  Limit limit(const Yaml& node, LimitKind kind) const {
    if (!needs_baseline(kind)) return {kind, number(node)};
    const std::string forms =
        fmt::format("write '{0}: 5%', or '{0}: {{absolute: 0.1}}' in the metric's unit", node.key);
    Limit parsed{kind};
    if (node.kind == Yaml::Kind::map) {
      allow_keys(node, {"absolute"});
      if (node.members.empty()) fail(node, fmt::format("'{}' has no value", node.key), forms);
      parsed.amount = number(node.members.front());
    } else {
      const std::string written = text(node);
      const auto percent = written.ends_with('%')
                               ? sdk::parse_plain(sdk::trim({written.data(), written.size() - 1}))
                               : std::nullopt;
      if (!percent) {
        const char* fault = sdk::parse_plain(written)
                                ? "a bare number could be a share or an amount"
                                : "that is no percentage";
        fail(node, fmt::format("'{}' is '{}': {}", node.key, written, fault), forms);
      }
      parsed = {kind, *percent / 100, true};
    }
    if (parsed.amount < 0)
      fail(node, fmt::format("'{}' is negative", node.key),
           "leave out the sign: the key gives the direction");
    if (kind == LimitKind::max_drop && parsed.is_share && parsed.amount >= 1) {
      fail(node, "nothing can drop by more than 100%", "use a smaller limit, or 'severity: off'");
    }
    return parsed;
  }

  Rule rule(const Yaml& node) const {
    require_map(node, "{name: speed, metric: decode_tps, max_drop: 5%}");
    Names keys(limit_names.begin(), limit_names.end());
    keys.insert(keys.end(), {"name", "metric", "where", "if_measured", "unless_measured",
                             "min_count", "severity", "explain"});
    allow_keys(node, keys);
    Rule rule{.name = to_text(Source{std::string(sdk::file_name(file())), node.line}),
              .source = at(node)};
    for (const Yaml& entry : node.members) {
      if (entry.key == "name") {
        rule.name = text(entry);
      } else if (entry.key == "explain") {
        rule.explain = sdk::trim(text(entry));
      } else if (entry.key == "severity") {
        rule.severity = choice<Severity>(entry, {severity_names.begin(), severity_names.end()});
      } else if (entry.key == "min_count") {
        rule.min_count = count(entry);
      } else if (entry.key == "metric") {
        rule.metrics = metric_globs(entry);
      } else if (entry.key == "if_measured") {
        rule.if_measured = metric_globs(entry);
      } else if (entry.key == "unless_measured") {
        rule.unless_measured = metric_globs(entry);
      } else if (entry.key == "where") {
        rule.where = selectors(entry);
      } else {
        const auto kind = std::ranges::find(keys, entry.key) - keys.begin();
        rule.limits.push_back(limit(entry, static_cast<LimitKind>(kind)));
      }
    }
    check(rule, node);
    return rule;
  }

  void check(const Rule& rule, const Yaml& node) const {
    if (rule.metrics.empty())
      fail(node, fmt::format("the rule '{}' names no metric", rule.name),
           "add one, such as 'metric: decode_tps'");
    if (rule.limits.empty() && rule.severity != Severity::off) {
      fail(node, fmt::format("the rule '{}' sets no limit", rule.name),
           "add one of " + sdk::join(limit_names, ", "));
    }
    if (const Yaml* drift = find(node, "max_drift");
        drift != nullptr && rule.severity == Severity::invalid) {
      fail(*drift, "drift can't make a run invalid, since validity is judged run by run",
           "move 'max_drift' to a rule that fails or warns");
    }
    const Yaml* min = find(node, "min");
    const Yaml* max = find(node, "max");
    if (min != nullptr && max != nullptr && number(*min) > number(*max))
      fail(*min, "'min' is above 'max'", "swap them");
    if (find(node, "max_worse") != nullptr &&
        (find(node, "max_drop") != nullptr || find(node, "max_rise") != nullptr)) {
      fail(node, "'max_worse' stands for 'max_drop' or 'max_rise', so one rule can't have both",
           "keep one, or write two rules");
    }
  }

  CapacityGoal goal(const Yaml& node) const {
    constexpr const char* example = "{name: chat, over: concurrency, within: {ttft_ms.p99: 800}}";
    require_map(node, example);
    allow_keys(node, {"name", "over", "within", "where"});
    CapacityGoal goal{.name = text(required(node, "name", example)),
                      .over = text(required(node, "over", example)),
                      .source = at(node)};
    const Yaml& within = required(node, "within", example);
    require_map(within, "{ttft_ms.p99: 800}");
    for (const Yaml& target : within.members)
      goal.within.emplace_back(MetricGlob{target.key, at(target)}, number(target));
    if (goal.name.empty() || goal.within.empty())
      fail(node, "a capacity needs a name and a target", fmt::format("write it like {}", example));
    if (const Yaml* where = find(node, "where")) goal.where = selectors(*where);
    return goal;
  }

  std::shared_ptr<const RE2> pattern(const Yaml& node) const {
    auto compiled = std::make_shared<const RE2>(sdk::with_portable_groups(text(node)), RE2::Quiet);
    if (!compiled->ok())
      fail(node, "this pattern is not valid: " + compiled->error(),
           "use RE2 syntax, in single quotes");
    if (compiled->NamedCapturingGroups().empty()) {
      fail(node, "this pattern has no named group",
           R"(name the parts to keep: 'c(?P<concurrency>\d+)')");
    }
    return compiled;
  }

  void dimensions(const Yaml& node, Dimensions& dimensions) const {
    require_map(node, "{drop: [seed]}");
    allow_keys(node, {"split", "drop", "files"});
    for (const Yaml& entry : node.members) {
      if (entry.key == "files") {
        dimensions.files = choice<Files>(entry, {"repeats", "cases"});
      } else if (entry.key == "drop") {
        dimensions.drop =
            entry.kind == Yaml::Kind::list && entry.members.empty() ? Names() : texts(entry);
        dimensions.drop_source = at(entry);
      } else {
        require_map(entry, R"({label: 'c(?P<concurrency>\d+)'})");
        for (const Yaml& target : entry.members) {
          Split& split = dimensions.split[target.key] = {{}, at(target)};
          for (const Yaml* written : each(target)) split.patterns.push_back(pattern(*written));
        }
      }
    }
  }
};

}  // namespace

Policy parse_policy(const std::string& text, const std::string& file, const ParentPolicy& parent) {
  return Parser(file).policy(parse_yaml(text, file), parent);
}

}  // namespace tokgate
