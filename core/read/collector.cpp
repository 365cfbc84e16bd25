#include "read/collector.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <utility>

#include "base/digest.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "context/secrets.hpp"
#include "context/stable_fields.hpp"
#include "disk/file.hpp"
#include "input/limits.hpp"

namespace tokgate {
namespace {

constexpr std::size_t max_warnings = 100;
constexpr std::size_t max_points = 1000;

void put(Fields& fields, std::string_view key, std::string_view value) {
  if (!key.empty() && !value.empty()) fields[well_formed(key)] = well_formed(value);
}

void require_at_most(std::size_t most, const char* things, std::size_t count,
                     const Result& result) {
  if (count <= most) return;
  throw Error(result.source,
              fmt::format("this result has more than the limit of {} {}", most, things),
              "split it into several results");
}

}  // namespace

Collector::Collector(const RunFile& file, const Catalog& metrics, const Muted& muted,
                     const Audience& audience, LogContext& log_context, Trace* trace)
    : name_(display_name(file.path)),
      file_name_(well_formed(file.name)),
      metrics_(metrics),
      muted_(muted),
      audience_(audience),
      log_context_(log_context),
      crashes_(log_context.tools()),
      trace_(trace) {}

std::uint64_t Collector::begin(const Plugin& plugin, std::uint64_t line, std::uint32_t flags) {
  if (begun_ == milestone_ && at_milestone_) at_milestone_();
  if (begun_ == max_results) {
    throw Error({name_, line},
                fmt::format("it holds more than the limit of {} results", max_results),
                "split the file");
  }
  ++begun_;
  log_context_.take_result(line);
  if (is_counting_) return begun_;
  Open& entry = open_.emplace_back();
  entry.result = {.id = {plugin.id},
                  .unnamed = (flags & TOKGATE_RESULT_UNNAMED) != 0,
                  .source = {name_, line},
                  .file_name = file_name_,
                  .is_supplement = (flags & TOKGATE_RESULT_SUPPLEMENT) != 0};
  entry.plugin = &plugin;
  entry.last_line = line;
  entry.complete = (flags & TOKGATE_RESULT_COMPLETE) != 0;
  if (open_.size() > 1) {
    const Result& previous = open_.end()[-2].result;
    entry.result.id.dimensions.reserve(previous.id.dimensions.size());
    entry.result.environment.reserve(previous.environment.size());
  }
  if (entry.complete) return open_.size();

  entry.result.layout = layout_;
  entry.result.context = log_context_.context_at(line);
  Fields& dimensions = entry.result.id.dimensions;
  if (const Title* title = log_context_.title_at(line)) {
    put(dimensions, "label", stable_title(title->text, log_context_.tools()));
    if (trace_ != nullptr) trace_->caption(title->line, "label", field(dimensions, "label"));
    std::vector<std::string> parents = log_context_.parents_of(*title);
    for (std::string& parent : parents) parent = stable_title(parent, log_context_.tools());
    put(entry.result.environment, "section", sdk::join(parents, " / "));
  }
  if (outer_dimensions_ != nullptr) {
    for (const auto& [key, value] : *outer_dimensions_) {
      if (key != "format") set(open_.size(), TOKGATE_SET_DIMENSION, key, value);
    }
  }
  if (const CommandLine* command = command_for(plugin, line)) {
    put(dimensions, "args", command->args);
    put(dimensions, "env", command->env);
    if (trace_ != nullptr)
      trace_->caption(log_context_.command_at(line)->line, "args", command->args);
  }
  return open_.size();
}

void Collector::require_owner(std::uint64_t handle, const Plugin& plugin) {
  if (handle - 1 >= begun_ || open(handle).plugin != &plugin)
    throw AbiViolation("it named a result that it hasn't begun");
}

// Every result of a file has much the same keys, and mostly the values of the one before.
void Collector::put_cleaned(Result& result, bool is_dimension, std::string_view key,
                            std::string_view value) {
  auto& known = is_dimension ? last_dimensions_ : last_facts_;
  auto last = known.find(key);
  if (last == known.end()) {
    auto first = std::make_unique<LastValue>(
        LastValue{std::string(key), is_dimension ? surely_names_secret(key) : names_secret(key),
                  well_formed(key)});
    const std::string_view own_key = first->given_key;
    last = known.emplace(own_key, std::move(first)).first;
  }
  LastValue& seen = *last->second;
  if (seen.is_secret || key.empty()) return;
  if (seen.given != value) {
    seen.given = value;
    seen.cleaned = well_formed(stable_value(key, value));
  }
  if (!seen.cleaned.empty())
    (is_dimension ? result.id.dimensions : result.environment)[seen.key] = seen.cleaned;
}

void Collector::set(std::uint64_t handle, std::uint32_t what, std::string_view key,
                    std::string_view value) {
  Open& entry = open(handle);
  Result& result = entry.result;
  if (what == TOKGATE_SET_FORMAT && !muted_.contains(entry.plugin)) sets_formats_ = true;
  if (value.empty()) return;
  if (what == TOKGATE_SET_DIMENSION && key == "label" && !entry.complete) {
    put(result.id.dimensions, key, stable_title(value, log_context_.tools()));
    result.context = digest(value);
    result.environment.erase("section");
  } else if (what == TOKGATE_SET_DIMENSION) {
    put_cleaned(result, true, key, value);
    require_at_most(max_dimensions, "dimensions", result.id.dimensions.size(), result);
  } else if (what == TOKGATE_SET_ENVIRONMENT) {
    put_cleaned(result, false, key, value);
    require_at_most(max_dimensions, "facts of the environment", result.environment.size(), result);
  } else if (what == TOKGATE_SET_FORMAT) {
    result.id.format = well_formed(value);
  } else if (what == TOKGATE_SET_INVALID) {
    result.invalid = without_secrets(well_formed(value));
  } else if (what == TOKGATE_SET_LAYOUT) {
    result.layout = well_formed(value);
  } else if (what == TOKGATE_SET_ANSWERS_FLAG) {
    result.answers_flag = well_formed(value);
  } else if (what == TOKGATE_SET_UNPRINTED) {
    if (!contains(result.unprinted, value)) result.unprinted.emplace_back(value);
  }
}

void Collector::sample(std::uint64_t handle, std::string_view metric, double value,
                       std::uint64_t line) {
  Open& entry = open(handle);
  auto& sampled = entry.sampled;
  entry.last_line = std::max(entry.last_line, line);
  if (metric.empty()) return;
  // A result has few metrics, and comparing their lengths mostly settles it.
  auto found = std::ranges::find_if(
      sampled, [&](const Sampled& known) { return sdk::same_text(known.metric, metric); });
  const MetricInfo& info = found == sampled.end() ? info_of(metrics_, metric) : *found->info;
  if (!is_measured(info, value)) return note_unmeasured(entry, metric, value, line);
  if (found == sampled.end()) {
    require_at_most(max_sampled_metrics, "metrics with samples", sampled.size() + 1, entry.result);
    found = sampled.insert(found, {std::string(metric), &info, {}, line});
  }
  found->samples.add(value);
}

void Collector::measure(std::uint64_t handle, const tokgate_measurement& figures) {
  Open& entry = open(handle);
  entry.last_line = std::max(entry.last_line, figures.line);
  const std::string metric = well_formed(sdk::view(figures.metric));
  auto measurement = measurement_of(figures, info_of(metrics_, metric));
  if (metric.empty()) return;
  if (!measurement) return note_unmeasured(entry, metric, figures.value, figures.line);
  const std::string unit = well_formed(sdk::view(figures.unit));
  if (const auto known = metrics_.find(metric); known == metrics_.end()) {
    measurement->unit = without_secrets(unit);
    measurement->better = better_of(figures.better);
  } else if (!unit.empty() && unit != known->second.unit) {
    const std::string wanted =
        known->second.unit.empty() ? "has no unit" : "is in " + known->second.unit;
    return reject({{name_, figures.line},
                   fmt::format("{} is given in '{}', but it {}", metric, unit, wanted),
                   "convert the figures if need be, and leave the unit out"},
                  *entry.plugin);
  }
  std::erase_if(entry.sampled, [&](const Sampled& earlier) { return earlier.metric == metric; });
  entry.result.metrics.insert_or_assign(metric, std::move(*measurement));
}

void Collector::point(std::uint64_t handle, std::string_view metric, std::string_view axis,
                      double x, double y) {
  std::vector<Curve>& curves = open(handle).result.curves;
  if (!std::isfinite(x) || !is_measured(info_of(metrics_, metric), y)) return;
  auto curve = std::ranges::find_if(
      curves, [&](const Curve& known) { return known.metric == metric && known.axis == axis; });
  if (curve == curves.end()) curve = curves.insert(curve, {std::string(metric), std::string(axis)});
  require_at_most(max_curves, "curves", curves.size(), open(handle).result);
  if (curve->x.size() == max_points) return;
  curve->x.push_back(x);
  curve->y.push_back(y);
}

void Collector::answer(std::uint64_t handle, const tokgate_answer& answer) {
  Open& entry = open(handle);
  if (muted_.contains(entry.plugin)) return;
  if (!entry.hearing) entry.hearing = std::make_unique<Hearing>(audience_, name_, room_for_text_);
  entry.hearing->hear(answer);
}

void Collector::reject(Error error, const Plugin& plugin) const {
  if (!muted_.contains(&plugin)) throw std::move(error);
}

void Collector::note(std::uint64_t line, std::string_view message, const Plugin& plugin) {
  if (trace_ != nullptr && !muted_.contains(&plugin)) trace_->drop(line, &plugin, message);
}

// NaN is how a plugin passes on a figure that the log doesn't have. Many tools print 0 for it.
void Collector::note_unmeasured(const Open& entry, std::string_view metric, double value,
                                std::uint64_t line) {
  const bool is_doubtful = value != 0;
  if (std::isnan(value) || (trace_ == nullptr && !is_doubtful)) return;
  const std::string message =
      fmt::format("{} can't be {}, so it counts as not measured", metric, value);
  if (line == 0) line = entry.result.source.line;
  is_doubtful ? warn(line, message + attribution(*entry.plugin), entry.plugin)
              : note(line, message, *entry.plugin);
}

void Collector::warn(std::uint64_t line, std::string_view message, const Plugin* plugin) {
  if (muted_.contains(plugin)) return;
  if (trace_ != nullptr) trace_->drop(line, plugin, message);
  if (warnings_.size() < max_warnings) {
    warnings_.push_back({without_secrets(well_formed(message)), {name_, line}});
  } else {
    ++unlisted_warnings_;
  }
}

void Collector::generated_text(std::uint64_t first_line) {
  crashes_.forget_generated(first_line);
  const std::uint64_t heading = log_context_.forget_generated(first_line);
  if (heading == 0 || std::exchange(doubted_heading_, true)) return;
  warn(heading,
       "this heading was taken for the model's text, so the runs around it are one case. If it "
       "is yours, put it directly above the figures, or show each run's command line");
}

const CommandLine* Collector::command_for(const Plugin& plugin, std::uint64_t line) const {
  const ShownCommand* command = log_context_.command_at(line);
  if (command == nullptr) return nullptr;
  const std::string& program = command->text.program;
  return program.empty() || contains(plugin.programs, program) ? &command->text : nullptr;
}

std::uint64_t Collector::result_from(std::uint64_t line) const {
  std::uint64_t first = 0;
  for (const Open& entry : open_) {
    const std::uint64_t start = std::max(entry.result.source.line, line);
    if (entry.last_line >= line && (first == 0 || start < first)) first = start;
  }
  return first;
}

void Collector::blame(std::uint64_t line, const Plugin* plugin, std::string_view reason) {
  const auto distance = [&](const Open& entry) {
    const std::uint64_t start = entry.result.source.line;
    return std::pair(start > line, start > line ? start - line : line - start);
  };
  Open* nearest = nullptr;
  for (Open& entry : open_) {
    if (plugin != nullptr && entry.plugin != plugin) continue;
    if (nearest == nullptr || distance(entry) <= distance(*nearest)) nearest = &entry;
  }
  const auto is_same_run = [&](std::uint64_t start) {
    return log_context_.command_at(start) == log_context_.command_at(line) &&
           log_context_.title_at(start) == log_context_.title_at(line);
  };
  if (plugin != nullptr && (nearest == nullptr || !is_same_run(nearest->result.source.line)))
    nearest = &open(begin(*plugin, line, 0));
  if (nearest != nullptr && nearest->result.invalid.empty()) nearest->result.invalid = reason;
}

void Collector::warn_of_silent_commands() {
  for (const ShownCommand& command : log_context_.commands()) {
    const auto prints = [&](const Plugin* plugin) {
      return contains(plugin->programs, command.text.program);
    };
    if (command.first_result != 0 || command.text.program.empty() ||
        std::ranges::any_of(muted_, prints))
      continue;
    warn(command.line,
         "no result follows this command: it may have crashed, or its output is missing");
  }
}

// "case 1" under two headings is two cases.
void Collector::tell_sections_apart() {
  const auto has_section = [](const Open& entry) {
    return entry.result.environment.contains("section");
  };
  if (std::ranges::none_of(open_, has_section)) return;
  std::map<Case, std::set<std::string_view>> parents;
  for (const Open& entry : open_) {
    if (!entry.complete)
      parents[entry.result.id].insert(field(entry.result.environment, "section"));
  }
  for (Open& entry : open_) {
    const auto found = parents.find(entry.result.id);
    if (found == parents.end() || found->second.size() == 1) continue;
    put(entry.result.id.dimensions, "section", field(entry.result.environment, "section"));
  }
}

Reading Collector::finish() {
  Reading reading;
  reading.sets_formats = sets_formats_;
  reading.has_muted_results =
      std::erase_if(open_, [&](const Open& entry) { return muted_.contains(entry.plugin); }) > 0;
  tell_sections_apart();
  reading.results.reserve(open_.size());
  for (Open& entry : open_) {
    Result& result = entry.result;
    for (const Sampled& sampled : std::exchange(entry.sampled, {})) {
      Measurement measurement = sampled.samples.measurement();
      measurement.line = sampled.line;
      if (std::isfinite(measurement.value))
        result.metrics.insert_or_assign(well_formed(sampled.metric), std::move(measurement));
    }
    result.unnamed = result.unnamed && !result.id.dimensions.contains("label") &&
                     !result.id.dimensions.contains("args");
    const bool has_figures = !result.metrics.empty();
    if (entry.hearing) std::exchange(entry.hearing, nullptr)->finish(result);
    if (!has_figures && result.invalid.empty() && !(result.is_supplement && result.answers)) {
      warn(result.source.line,
           "this result holds no measured figure, and was left out" + attribution(*entry.plugin),
           entry.plugin);
    } else {
      if (trace_ != nullptr) trace_->count_result(*entry.plugin);
      reading.results.push_back(std::move(result));
    }
  }
  warn_of_silent_commands();
  const auto by_line = [](const auto& a, const auto& b) { return a.source.line < b.source.line; };
  if (!std::is_sorted(reading.results.begin(), reading.results.end(), by_line))
    std::ranges::stable_sort(reading.results, by_line);
  std::ranges::stable_sort(warnings_, by_line);
  if (unlisted_warnings_ > 0) {
    warnings_.push_back({fmt::format("{} more warnings are not listed", unlisted_warnings_),
                         warnings_.back().source});
  }
  reading.warnings = std::move(warnings_);
  return reading;
}

}  // namespace tokgate
