#include "gate/report_reader.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "input/encoding.hpp"
#include "input/json_parser.hpp"
#include "tokgate/value.hpp"

namespace tokgate {
namespace {

using sdk::Value;

constexpr const char* run_again = "run that shard again, with --report json=FILE";

std::string text_of(Value value) { return std::string(value.text()); }

std::optional<double> number_of(Value value) {
  return std::isfinite(value.number()) ? std::optional(value.number()) : std::nullopt;
}

std::uint64_t whole_number_of(Value value) {
  return static_cast<std::uint64_t>(std::clamp(number_of(value).value_or(0), 0.0, 1e18));
}

Source place_of(Value source) { return {text_of(source["file"]), whole_number_of(source["line"])}; }

std::vector<std::string> texts_of(Value list) { return mapped(list, text_of); }

Error damaged(const std::string& path, Value where, std::string_view key) {
  return {{path, where.line()},
          fmt::format("this report is damaged: '{}' is missing or wrong", key),
          run_again};
}

template <typename Enum>
std::optional<Enum> named(Value name, Enum last) {
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    if (to_text(static_cast<Enum>(i)) == name.text()) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

Case case_in(Value entry) {
  Case id{text_of(entry["format"])};
  for (const Value dimension : entry["dimensions"])
    id.dimensions.add(dimension.key(), dimension.text());
  return id;
}

Scope scope_in(Value entry) {
  Scope scope{.left_out = mapped(entry["left_out"], case_in),
              .blocking = entry["blocking"].is_true(),
              .baseline = text_of(entry["baseline"])};
  for (const Value selector : entry["selectors"])
    scope.selectors.push_back({text_of(selector["key"]), texts_of(selector["globs"])});
  return scope;
}

std::shared_ptr<const Capacity> capacity_in(Value entry, const std::string& path) {
  Capacity capacity{.over = text_of(entry["over"]),
                    .throughput = number_of(entry["throughput"]).value_or(0),
                    .unit = text_of(entry["unit"])};
  for (const Value target : entry["targets"]) {
    if (target["limits"].is_true()) capacity.limited_by = capacity.targets.size();
    capacity.targets.push_back({text_of(target["metric"]), number_of(target["bound"]).value_or(0),
                                text_of(target["unit"])});
  }
  for (const Value point : entry["points"]) {
    if (point["last_within"].is_true()) capacity.last_within = capacity.points.size();
    LoadPoint& load = capacity.points.emplace_back(
        LoadPoint{text_of(point["load"]), number_of(point["throughput"]).value_or(0)});
    for (const Value figure : point["figures"])
      load.figures.push_back(number_of(figure).value_or(0));
    if (load.figures.size() != capacity.targets.size()) throw damaged(path, point, "figures");
  }
  if (capacity.points.empty()) throw damaged(path, entry, "points");
  return std::make_shared<const Capacity>(std::move(capacity));
}

Finding finding_in(Value entry, const std::string& path) {
  const std::optional<Status> status = named(entry["status"], Status::pass);
  if (!status) throw damaged(path, entry, "status");
  const Worded words{.rule = text_of(entry["rule"]),
                     .limit = text_of(entry["limit"]),
                     .floor = number_of(entry["floor"]),
                     .ceiling = number_of(entry["ceiling"]),
                     .drift = number_of(entry["drift"]),
                     .detectable = number_of(entry["detectable"]),
                     .whole_case = entry["whole_case"].is_true(),
                     .in_baseline = entry["in_baseline"].is_true(),
                     .inherited = entry["inherited"].is_true(),
                     .headline = text_of(entry["headline"].otherwise(entry["metric"])),
                     .detail = text_of(entry["detail"].otherwise(entry["message"])),
                     .advice = text_of(entry["advice"]),
                     .command = shell_words(entry["command"].text()),
                     .renaming = shell_words(entry["rename_command"].text())};
  Finding finding{
      .status = *status,
      .blocking = entry["blocking"] ? entry["blocking"].is_true() : *status <= Status::fail,
      .id = case_in(entry),
      .metric = text_of(entry["metric"]),
      .unit = text_of(entry["unit"]),
      .baseline = number_of(entry["baseline"]),
      .value = number_of(entry["value"]),
      .change = number_of(entry["change"]),
      .noise = named(entry["noise"], Noise::rounds).value_or(Noise::none),
      .runs = whole_number_of(entry["runs"]),
      .source = place_of(entry["source"]),
      .baseline_source = place_of(entry["baseline_source"]),
      .reason = words};
  const std::optional<double> low = number_of(entry.at("interval.0"));
  const std::optional<double> high = number_of(entry.at("interval.1"));
  if (low && high) finding.interval = {*low, *high};
  if (const std::optional<double> bound = words.floor ? words.floor : words.ceiling;
      bound && finding.value) {
    const double beyond = (*finding.value - *bound) * (words.floor ? -1 : 1);
    const double scale = finding.baseline.value_or(*bound);
    finding.excess = scale == 0 ? beyond : beyond / std::abs(scale);
  }
  return finding;
}

}  // namespace

std::optional<Report> parse_report(std::string_view content, const std::string& path) {
  JsonText json{decoded(content)};
  JsonParser parser(path);
  const ParsedJson parsed = parser.parse(json);
  if (parsed.root == nullptr)
    throw Error({path, parsed.line}, "this is no whole JSON report: " + parsed.problem, run_again);
  const Value root(parsed.root);
  if (!root["schema"] || !root["verdict"]) return std::nullopt;
  if (root["schema"].number() != 1) {
    throw Error({path, root["schema"].line()},
                fmt::format("this report has schema {}, which this version doesn't know",
                            root["schema"].text()),
                "upgrade tokgate");
  }
  const std::optional<Verdict> verdict = named(root["verdict"], Verdict::error);
  if (!verdict) throw damaged(path, root["verdict"], "verdict");
  if (!root["findings"].is_array()) throw damaged(path, root, "findings");

  Report report{.verdict = *verdict,
                .undecided = text_of(root["undecided"]),
                .ungated = texts_of(root["ungated"]),
                .policy = text_of(root["policy"]),
                .baseline = text_of(root["baseline"])};
  for (const Value note : root["notes"]) report.notes.emplace_back(text_of(note));
  if (root["shards"]) report.shards = whole_number_of(root["shards"]);
  if (root["scope"]) report.scope = scope_in(root["scope"]);
  for (const Value entry : root["findings"]) {
    if (report.findings.emplace_back(finding_in(entry, path)).blocking && *verdict < Verdict::fail)
      throw damaged(path, root["verdict"], "verdict");
  }
  for (const Value entry : root["overall"])
    report.overall.push_back({finding_in(entry, path), whole_number_of(entry["cases"])});
  report.main_metrics = texts_of(root["main_metrics"]);
  for (const Value entry : root["capacities"]) {
    const auto now = capacity_in(entry["now"], path);
    const auto base = entry["base"].is_object() ? capacity_in(entry["base"], path) : nullptr;
    if (base && base->targets.size() != now->targets.size()) throw damaged(path, entry, "base");
    report.capacities.push_back({case_in(entry), now, base});
  }
  for (const Value entry : root["warnings"])
    report.warnings.push_back({text_of(entry["message"]), place_of(entry["source"])});
  for (const Value entry : root["remedy"])
    report.remedy.push_back(
        {text_of(entry["text"]), shell_words(entry["command"].text()), entry["closes"].is_true()});
  if (*verdict == Verdict::error) {
    const Value error = root["error"];
    report.error = error ? Error(place_of(error["source"]), text_of(error["message"]),
                                 text_of(error["advice"]))
                         : Error("its verdict is error", run_again);
  }
  return report;
}

}  // namespace tokgate
