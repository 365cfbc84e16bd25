// What a YAML file says about one group of a pattern, or one key or column of a record.
#pragma once

#include <re2/re2.h>

#include <map>
#include <memory>
#include <string>

#include "tokgate/definition.hpp"
#include "tokgate/regex.hpp"

namespace patterns {

using namespace tokgate::sdk;
using namespace tokgate::sdk::definition;

struct Role {
  enum class Kind { dimension, environment, metric, deviation, answer };

  Kind kind;
  std::uint64_t line;
  std::string name;
  /// By the unit that the group takes in behind the figure, which is "" if there is one scale.
  std::map<std::string, double, std::less<>> scales{{"", 1}};
  const Role* deviation = nullptr;
  bool whole = false;
  std::string unit{};
  Better better = Better::unknown;
};

inline double scale_of(Value value) {
  const double scale = parse_plain(text_of(value)).value_or(0);
  if (scale <= 0) fail(value, "'scale' must be a number above 0", "for seconds to ms, write 1000");
  return scale;
}

/// `name` holds unless the entry gives another.
inline Role metric_of(Value entry, const std::string& name) {
  Role role{Role::Kind::metric, entry.line(), name};
  if (!entry.is_object()) {
    if (entry) role.name = text_of(entry);
    return role;
  }
  if (entry["name"].exists()) role.name = text_of(entry["name"]);
  if (entry["scale"].is_object()) {
    role.scales.clear();
    for (const Value scale : entry["scale"]) role.scales.emplace(scale.key(), scale_of(scale));
  } else if (entry["scale"].exists()) {
    role.scales[""] = scale_of(entry["scale"]);
  }
  role.whole = flag_of(entry["whole"]);
  role.unit = text_of(entry["unit"]);
  role.better = better_of(entry["better"]);
  return role;
}

inline std::unique_ptr<RE2> compiled(Value pattern) {
  auto regex = std::make_unique<RE2>(with_portable_groups(text_of(pattern)), RE2::Quiet);
  if (regex->ok()) return regex;
  fail(pattern, "this is no valid pattern: " + regex->error(),
       "RE2 has no look-around or back-reference, and a group is written (?P<name>...), with only "
       "letters, digits and _ in its name");
}

}  // namespace patterns
