// Records to results, as a Mapping says.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "record_figures.hpp"

namespace patterns {

inline bool is_set(Value value) {
  for (const Value member : value) {
    if (is_set(member)) return true;
  }
  return !is_among(setting_text(plain_text(value.text())), {"", "0", "none", "-"});
}

inline bool holds(const Condition& condition, const Record& record) {
  if (!condition.pattern) return is_set(value_at(record, condition.source));
  return RE2::FullMatch(text_at(record, condition.source), *condition.pattern);
}

inline bool any_holds(const std::vector<Condition>& conditions, const Record& record) {
  return std::any_of(conditions.begin(), conditions.end(),
                     [&](const Condition& condition) { return holds(condition, record); });
}

class RecordResults {
 public:
  explicit RecordResults(Output out) : out_(out) {}

  void take(const Mapping& mapping, const Record& record) {
    const std::uint64_t line = record.value.line();
    if (const std::uint64_t section = out_.section(line);
        std::exchange(section_, section) != section)
      close();
    take_early_failures(mapping, record);
    const bool has_failed = any_holds(mapping.failed, record);
    Facts dimensions = dimensions_of(mapping, record);
    if (has_failed && mapping.is_per_request) {
      Run& run = run_for(mapping, line, dimensions, {});
      describe(run, mapping, record);
      ++run.failed;
      return take_answers(run.result, mapping, record, true);
    }
    const RecordFigures figures(out_, mapping, record);
    std::map<std::string, std::vector<Measured>> variants;
    for (const Measured& measured : figures.all)
      variants[measured.metric->variant].push_back(measured);
    if (variants.empty()) variants[""];
    for (const auto& [variant, own] : variants) {
      if (!variant.empty()) dimensions["variant"] = variant;
      Run& run = run_for(mapping, line, dimensions, own);
      describe(run, mapping, record);
      ++run.succeeded;
      for (const Measured& measured : own) put(run, measured, mapping.is_per_request);
      if (!mapping.sent.empty()) count_requests(run.result, own, text_at(record, mapping.sent));
      take_answers(run.result, mapping, record, false);
      run.result.invalid(has_failed ? failure_at(line) : figures.damage);
    }
  }

  /// A failed record that lacks the mapping's keys counts once a record below shows whose it is.
  void hold_failure(const Mapping& mapping, const Record& record) {
    constexpr std::size_t max_cases = 1000;
    Facts dimensions = dimensions_of(mapping, record);
    // Any program may log an error, but not with all of the mapping's dimensions.
    for (const auto& [source, name] : mapping.dimensions) {
      if (!value_at(record, source).exists()) return;
    }
    std::map<Facts, EarlyFailures>& held = early_failures_[&mapping];
    if (held.size() == max_cases) held.erase(held.begin());
    EarlyFailures& failures = held[std::move(dimensions)];
    if (failures.count == 0 || out_.section(failures.line) != out_.section(record.value.line()))
      failures = {record.value.line()};
    ++failures.count;
    // Without dimensions, only its other keys can show whose it is.
    if (!mapping.dimensions.empty() || failures.count > 1) return;
    for (const Value member : record.value) failures.keys.emplace_back(member.key());
  }

  void close() {
    for (auto& entry : runs_) publish(entry.second);
    runs_.clear();
  }

 private:
  using Facts = std::map<std::string, std::string>;

  struct Run {
    Result result;
    bool counts_requests;
    std::set<std::string_view> metrics{};
    std::map<std::string, std::vector<double>> distributions{};
    double succeeded = 0;
    double failed = 0;
  };

  struct EarlyFailures {
    std::uint64_t line = 0;
    double count = 0;
    std::vector<std::string> keys{};
  };

  static std::string failure_at(std::uint64_t line) {
    return "line " + std::to_string(line) + " says that it failed";
  }

  void take_early_failures(const Mapping& mapping, const Record& first) {
    const auto held = early_failures_.extract(&mapping);
    if (!held) return;
    const auto is_own = [&](const std::string& key) {
      return first.value[key].exists() ||
             std::any_of(mapping.failed.begin(), mapping.failed.end(),
                         [&](const Condition& failed) { return failed.source.starts_with(key); });
    };
    for (const auto& [dimensions, failures] : held.mapped()) {
      if (out_.section(failures.line) != section_ ||
          !std::all_of(failures.keys.begin(), failures.keys.end(), is_own))
        continue;
      Run& run = run_for(mapping, failures.line, dimensions, {});
      run.failed += failures.count;
      if (!mapping.is_per_request) run.result.invalid(failure_at(failures.line));
    }
  }

  static Facts dimensions_of(const Mapping& mapping, const Record& record) {
    Facts dimensions = facts_of(mapping.dimensions, record);
    dimensions.insert(record.captured.begin(), record.captured.end());
    return dimensions;
  }

  static void describe(const Run& run, const Mapping& mapping, const Record& record) {
    if (run.succeeded > 0) return;
    for (const auto& [key, value] : facts_of(mapping.environment, record))
      run.result.environment(key, value);
  }

  static Facts facts_of(const std::vector<Named>& names, const Record& record) {
    Facts facts;
    for (const auto& [source, name] : names) {
      const std::string text = text_at(record, source);
      const std::string value = name == "model" ? model_name(text) : setting_text(text);
      if (!value.empty()) facts[name] = value;
    }
    return facts;
  }

  // Two tables may each have some of a run's figures. A figure that comes again is another run's.
  Run& run_for(const Mapping& mapping, std::uint64_t line, const Facts& dimensions,
               const std::vector<Measured>& figures) {
    if (const auto found = runs_.find(dimensions); found != runs_.end()) {
      const auto is_new = [&](const Measured& measured) {
        return !found->second.metrics.contains(measured.metric->role.name);
      };
      if (mapping.is_per_request ||
          (!figures.empty() && std::all_of(figures.begin(), figures.end(), is_new)))
        return found->second;
      publish(found->second);
      runs_.erase(found);
    }
    const Result result = out_.begin(line, dimensions.empty() ? TOKGATE_RESULT_UNNAMED : 0);
    for (const auto& [key, value] : dimensions) result.dimension(key, value);
    if (mapping.is_per_request) result.layout("requests");
    const bool counts_requests = mapping.is_per_request && !mapping.failed.empty();
    return runs_.emplace(dimensions, Run{result, counts_requests}).first->second;
  }

  static void put(Run& run, const Measured& measured, bool is_per_request) {
    const std::string& name = measured.metric->role.name;
    run.metrics.insert(name);
    if (!is_per_request && measured.values.size() == 1 && !measured.metric->percentiles) {
      // A single repetition prints a deviation of 0 too.
      return run.result.measure(name,
                                {.value = measured.values.front(),
                                 .stddev = measured.stddev > 0 ? measured.stddev : not_measured,
                                 .line = measured.line});
    }
    for (const double value : measured.values) {
      run.result.sample(measured.metric->percentiles ? name + ".mean" : name, value, measured.line);
      if (measured.metric->percentiles && value > 0) run.distributions[name].push_back(value);
    }
  }

  static void count_requests(const Result& result, const std::vector<Measured>& figures,
                             std::string_view sent) {
    std::map<std::string_view, double> given;
    for (const Measured& measured : figures)
      given[measured.metric->role.name] = measured.values.front();
    for (const auto& [known, other] : {std::pair("requests_ok", "requests_failed"),
                                       std::pair("requests_failed", "requests_ok")}) {
      const std::optional<double> all = parse_count(sent);
      if (all && *all >= 0 && given.contains(known) && !given.contains(other))
        result.measure(other, {.value = std::max(0.0, *all - given[known])});
    }
  }

  static void take_answers(const Result& result, const Mapping& mapping, const Record& record,
                           bool has_failed) {
    if (mapping.text.empty()) return;
    const std::vector<Value> texts = items_at(record, mapping.text);
    // A list that doesn't have one entry for each text is ignored.
    const auto per_text = [&](const std::string& source) {
      const std::vector<Value> items =
          source.empty() ? std::vector<Value>() : items_at(record, source);
      return items.size() == texts.size() ? items : std::vector(texts.size(), Value());
    };
    const std::vector<Value> tokens = per_text(mapping.tokens);
    const std::vector<Value> prompts = per_text(mapping.prompt);
    for (std::size_t i = 0; i < texts.size(); ++i)
      result.answer({texts[i].text(), tokens[i].number(), prompts[i].text(), texts[i].line(),
                     has_failed || !texts[i].is_string()});
  }

  // Percentiles are interpolated, as NumPy's are.
  static void publish(Run& run) {
    for (auto& [name, values] : run.distributions) {
      std::sort(values.begin(), values.end());
      for (const auto& [suffix, share] : percentiles) {
        const double at = share * static_cast<double>(values.size() - 1);
        const double value =
            std::lerp(values[static_cast<std::size_t>(at)],
                      values[static_cast<std::size_t>(std::ceil(at))], at - std::floor(at));
        run.result.measure(std::string(name).append(suffix), {.value = value});
      }
    }
    if (!run.counts_requests) return;
    run.result.measure("requests_failed", {.value = run.failed});
    run.result.measure("success_ratio", {.value = run.succeeded / (run.succeeded + run.failed)});
  }

  Output out_;
  std::map<Facts, Run> runs_;
  std::map<const Mapping*, std::map<Facts, EarlyFailures>> early_failures_;
  std::uint64_t section_ = 0;
};

}  // namespace patterns
