#include "read/wrappers.hpp"

#include <re2/re2.h>

#include <utility>

#include "base/text.hpp"
#include "context/matches.hpp"
#include "tokgate/fields.hpp"

namespace tokgate {
namespace {

using sdk::Value;

// Only what can't be a measurement, and won't change at every launch.
bool is_setting(Value member) {
  static const RE2 incidental(
      R"((?i)(^|_)(id|uuid|path|dir|file(name)?|url|host(name)?|cmd|command|log|std(out|err)|notes?|)"
      R"(date|time|timestamp|at|commit|sha|hash|version|branch|status|ok|success|passed|errors?|code|)"
      R"(elapsed|duration|s|secs?|seconds|ms|[kmg]i?b|bytes|memory|count|total|peak|score|)"
      R"(run|repeat|rep|trial|iter(ation)?|attempt|index|seed|pid|port)(_|$))");
  static const RE2 plain(R"(\d{1,6}|[A-Za-z].{0,63})");
  static const RE2 stamp(R"(\d{7}|\d\d-\d\d-\d\d|\d\d:\d\d)");
  const std::string text(member.text().substr(0, 100));
  return RE2::FullMatch(text, plain) && !matches(text, stamp) && !matches(member.key(), incidental);
}

bool is_generic(std::string_view key) {
  return sdk::is_among(key, {"", "result", "results", "data", "metrics", "summary", "benchmark",
                             "benchmarks", "report", "output", "raw", "runs"});
}

bool offer_members(Value parent, Fields around, int depth, const WrappedSink& sink) {
  constexpr int max_depth = 5;
  constexpr std::size_t max_settings = 32;
  constexpr std::size_t min_keys = 2;
  bool has_settings = !parent.is_object();
  bool claimed = false;
  for (const Value member : depth < max_depth ? parent : Value()) {
    if (member.begin() == member.end()) continue;
    for (const Value other : std::exchange(has_settings, true) ? Value() : parent) {
      if (around.size() < max_settings && is_setting(other))
        around[other.key()] = sdk::setting_text(other.text());
    }
    Fields own = around;
    if (!is_generic(member.key())) {
      std::string& path = own["part"];
      path.append(path.empty() ? "" : ".").append(member.key());
    }
    const bool is_result =
        member.is_object() && member.size() >= min_keys && sink(*member.node(), own);
    claimed = is_result || offer_members(member, std::move(own), depth + 1, sink) || claimed;
  }
  return claimed;
}

}  // namespace

void offer_wrapped(const tokgate_value& wrapper, const WrappedSink& sink) {
  offer_members(Value(&wrapper), {}, 0, sink);
}

}  // namespace tokgate
