#include "gate/session.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/capacity.hpp"
#include "analysis/pruning.hpp"
#include "base/ranges.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "baseline/replay.hpp"
#include "context/stable_fields.hpp"
#include "disk/overlay.hpp"
#include "git/revision.hpp"
#include "git/sparse.hpp"
#include "judge/validity.hpp"
#include "match/pooling.hpp"
#include "match/tracks.hpp"
#include "policy/dimensions.hpp"
#include "policy/load.hpp"
#include "read/derive.hpp"
#include "read/dispatcher.hpp"
#include "read/read.hpp"

namespace tokgate {
namespace {

Fields set_dimensions(std::span<const Selector> set) {
  Fields fields;
  for (const Selector& entry : set) {
    if (entry.globs.front().empty() || fields.contains(well_formed(entry.key))) {
      throw Error(fmt::format("--set {} is empty, or given twice", entry.key),
                  "give it one value, and check for a variable that isn't set");
    }
    fields.add(well_formed(entry.key), stable_value(entry.key, well_formed(entry.globs.front())));
  }
  return fields;
}

// A record is cleaned as it loads, and would then no longer have this name.
void require_plain_name(const std::string& machine) {
  if (!machine.empty() && stable_value(machine_key, well_formed(machine)) != machine)
    throw Error("--machine looks like a secret, or isn't plain text",
                "give it a name such as h100");
}

void require_formats(const std::vector<std::string>& formats, const Plugins& plugins) {
  std::vector<std::string> known;
  for (const Plugin& plugin : plugins.all) {
    if (plugin.format) known.push_back(plugin.id);
  }
  for (const std::string& id : formats) {
    if (!contains(known, id))
      throw Error(
          fmt::format("--format chooses an input format, and none that is loaded is '{}'", id),
          suggest(id, known));
  }
}

}  // namespace

Session::Session(SessionOptions options, const Tree& tree)
    : options_(std::move(options)),
      tree_(tree),
      data_branch_(options_.baseline_ref.empty()
                       ? nullptr
                       : std::make_unique<Revision>(options_.baseline_ref)),
      with_data_(data_branch_ ? std::make_unique<Overlay>(tree, *data_branch_) : nullptr),
      set_(set_dimensions(options_.set)) {
  require_plain_name(options_.machine);
  std::string name = options_.policy;
  if (name.empty()) name = tree.has(local_policy) ? local_policy : "default";
  policy_ = load_policy(name, options_.shipped_policies, tree);
  // They come before the folders, so that a copy in the work tree can't stand in for the target's.
  std::vector<PluginPlace> places = options_.plugin_places;
  auto next = std::ranges::find_if(
      places, [](const PluginPlace& place) { return place.origin != bundled_origin; });
  for (const std::string& path : policy_.plugins)
    next = places.insert(next, {path, "policy", &tree}) + 1;
  plugins_ = load_plugins(places);
  require_formats(options_.formats, plugins_);
  if (options_.files) policy_.dimensions.files = options_.files;
  policy_.same_output = options_.same_output;
  reset();
}

void Session::reset() {
  constexpr const char* misnamed = "tokgate.yml";
  formats_are_ids_ = true;
  metrics_ = plugins_.metrics;
  baseline_.clear();
  warnings_ = plugins_.warnings;
  if (!options_.policy.empty() || tree_.has(local_policy) || !tree_.has(misnamed)) return;
  warnings_.push_back({fmt::format("this policy is not used. Rename it to {}, or add --policy {}",
                                   local_policy, misnamed),
                       {misnamed}});
}

Reading Session::read_files(const std::vector<std::string>& runs,
                            const std::string& side_log) const {
  if (!formats_) {
    formats_ = std::make_shared<Formats>(formats_of(plugins_, options_.formats, Unchosen::muted));
    formats_->audience.keeps_all = options_.same_output;
  }
  return read_runs(runs, *formats_, plugins_,
                   {options_.formats, explanations_,
                    options_.start_progress ? options_.start_progress() : nullptr, side_log});
}

Run Session::take(Reading reading, bool keep_as_read) {
  warn(reading.warnings);
  if (reading.sets_formats) formats_are_ids_ = false;
  // The output of `show --json` has the capacities that are about to be worked out again.
  for (const CapacityGoal& goal : policy_.capacity)
    std::erase_if(reading.results, [&](const Result& result) { return is_capacity(result, goal); });
  for (Result& result : reading.results) {
    if (!options_.machine.empty()) result.environment[machine_key] = options_.machine;
    Fields& dimensions = result.id.dimensions;
    if (options_.files == Files::cases) dimensions.add("file", result.file_name);
    for (const auto& [key, value] : set_) {
      const std::string& present = dimensions.add(key, value);
      if (present == value) continue;
      throw Error(result.source,
                  fmt::format("--set {}={} would overwrite this result's own {}, '{}'", key, value,
                              key, present),
                  "use another name, or drop that dimension in the policy");
    }
  }
  Run run{std::move(reading.results), {}};
  if (keep_as_read) run.as_read = run.results;
  warn(reshape(run.results));
  settle({&run.results});
  return run;
}

std::vector<Warning> Session::reshape(std::span<Result> results) {
  std::vector<Warning> warnings = split_dimensions(results, policy_.dimensions);
  derive_metrics(results, plugins_);
  append_range(warnings, drop_dimensions(results, policy_.dimensions));
  declare_from(metrics_, results);
  return warnings;
}

History Session::load(const std::string& folder, const std::string& own_commit, Run* run,
                      Keep keep) {
  constexpr std::size_t held_whole = 250;
  if (&tree_ == &disk()) require_checked_out(folder);
  baseline_.clear();
  std::size_t most = held_whole;
  replay_baseline(
      folder, baseline_tree(),
      [&](Record record) {
        if (!own_commit.empty() && record.commit == own_commit && record.accept.empty()) return;
        reshape(baseline_.emplace_back(std::move(record)).results);
        if (keep == Keep::all || baseline_.size() < most) return;
        forget_needless_records();
        most = std::max(held_whole, 2 * baseline_.size());
      },
      keep == Keep::recent ? recent_records : SIZE_MAX);
  return history_with(run, origins_);
}

History Session::adopt(std::vector<Record> runs) {
  baseline_ = std::move(runs);
  for (Record& record : baseline_) reshape(record.results);
  return history_with(nullptr, origins_);
}

History Session::history_with(Run* run, std::deque<Origin>& origins) {
  std::vector<std::vector<Result>*> batches;
  batches.reserve(baseline_.size() + 1);
  for (Record& record : baseline_) batches.push_back(&record.results);
  if (run != nullptr) batches.push_back(&run->results);
  settle(batches);
  History history;
  for (std::size_t order = 0; order < baseline_.size(); ++order) {
    Origin& origin = origins.emplace_back(origin_of(baseline_[order]));
    origin.order = order;
    extend(history, baseline_[order].results, order, &origin);
  }
  return history;
}

// What `baseline prune` does on disk.
void Session::forget_needless_records() {
  std::deque<Origin> origins;
  std::vector<Record> kept;
  for (const std::size_t order : records_needed(history_with(nullptr, origins), rules(), 0))
    kept.push_back(std::move(baseline_[order]));
  baseline_ = std::move(kept);
}

void Session::separate(const std::vector<Batch>& batches) const {
  separate_workloads(batches, metrics_, policy_.dimensions.drop);
}

void Session::settle(const std::vector<std::vector<Result>*>& batches) const {
  std::vector<Batch> measured;
  measured.reserve(batches.size());
  for (std::vector<Result>* results : batches) {
    std::erase_if(*results, [](const Result& result) { return result.capacity != nullptr; });
    measured.emplace_back(*results);
  }
  separate(measured);
  const Rules in_force = rules();
  for (std::vector<Result>* results : batches) {
    for (Result& result : capacities_in(*results, in_force)) results->push_back(std::move(result));
  }
}

bool Session::is_loaded(const std::string& id) const {
  return std::ranges::any_of(plugins_.all, [&](const Plugin& plugin) { return plugin.id == id; });
}

bool Session::is_left_unread(const std::string& format) const {
  return !options_.formats.empty() && formats_are_ids_ && is_loaded(format) &&
         !contains(options_.formats, format);
}

void Session::note_formats(const History& whole, Report& report) const {
  std::map<std::string, std::size_t> unread;
  for (const auto& entry : whole) {
    if (is_left_unread(entry.first.format)) ++unread[entry.first.format];
  }
  std::set<std::string> unknown;
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::missing && formats_are_ids_ && !is_loaded(finding.id.format))
      unknown.insert(finding.id.format);
  }
  for (const auto& [format, cases] : unread)
    report.notes.emplace_back(fmt::format("--format leaves out the baseline's {} of {}.",
                                          counted(cases, "case"), format));
  for (const std::string& format : unknown)
    report.notes.emplace_back(fmt::format(
        "No plugin '{}' is loaded. If that is why its cases are missing, add --plugin-dir.",
        format));
}

// The policy may split or drop what --set adds, so the dimensions are taken as it leaves them.
Fields Session::dimensions_from_set() const {
  Result probe{.id = {{}, set_}};
  Dimensions dimensions = policy_.dimensions;
  dimensions.files.reset();
  dimensions.split.erase("file");
  split_dimensions({&probe, 1}, dimensions);
  drop_dimensions({&probe, 1}, dimensions);
  return probe.id.dimensions;
}

History Session::narrowed(History history) const {
  const Fields wanted = dimensions_from_set();
  std::erase_if(history, [&](const auto& entry) {
    const Fields& has = entry.first.dimensions;
    return !selects(options_.where, entry.first) || is_left_unread(entry.first.format) ||
           !std::includes(has.begin(), has.end(), wanted.begin(), wanted.end());
  });
  return history;
}

std::optional<Scope> Session::scope_of(const History& whole, const Points& run) const {
  Scope scope{.selectors = options_.where, .blocking = policy_.on_missing == Reaction::fail};
  if (!options_.formats.empty() && formats_are_ids_)
    scope.selectors.push_back({"format", options_.formats});
  for (const auto& [key, value] : dimensions_from_set()) scope.selectors.push_back({key, {value}});
  if (scope.selectors.empty()) return std::nullopt;
  if (policy_.on_missing == Reaction::ignore) return scope;
  std::set<Fields> hardware;
  for (const auto& entry : run) hardware.insert(hardware_in(hardware_of(entry.second)));
  if (hardware.size() > 1) hardware.erase(Fields());
  for (const Pairing& track : tracks_of(whole, plugins_.engine_settings)) {
    const bool is_here = std::ranges::any_of(hardware, [&](const Fields& here) {
      return same_hardware(here, hardware_of(*track.history.back()));
    });
    if (is_here && !selects(scope.selectors, *track.id)) scope.left_out.push_back(*track.id);
  }
  return scope;
}

void Session::require_repeats(const Points& points) const {
  if (policy_.dimensions.files) return;
  const Rules in_force = rules();
  require_one_set_up(points, metrics_, [&](const Point& point) {
    return invalid_findings(point, {}, in_force).empty();
  });
}

Points Session::pooled(std::span<const Result> results) {
  Points points = pool(results);
  if (!policy_.dimensions.files) require_named(points);
  warn(pooling_warnings(points, metrics_));
  return points;
}

Points Session::points_of(const Run& run) {
  Points all;
  for (const std::span<const Result> attempt : chunks_by(run.results, &Result::attempt)) {
    Points points = pooled(attempt);
    require_one_hardware(points);
    require_repeats(points);
    all.merge(points);
    for (const auto& [id, repeated] : points) append_range(all.at(id).runs, repeated.runs);
  }
  return all;
}

void Session::note_idle_rules(std::initializer_list<const Run*> runs) {
  std::vector<const Result*> results;
  for (const Run* run : runs) append_range(results, pointers_to(run->results));
  for (const Record& record : baseline_) append_range(results, pointers_to(record.results));
  warn(idle_rules(policy_, results));
}

void Session::note_idle_capacities(const Run& run) {
  if (!policy_.capacity.empty()) warn(idle_capacities(policy_, pointers_to(run.results)));
}

std::string Session::baseline_folder() const {
  return options_.baseline.empty() ? policy_.baseline : options_.baseline;
}

std::string Session::required_baseline_folder() const {
  std::string folder = baseline_folder();
  if (folder.empty()) throw Error("no baseline is named", how_to_name_a_baseline(options_));
  if (&tree_ == &disk()) require_checked_out(folder);
  return folder;
}

void Session::warn(const std::vector<Warning>& more) {
  if (more.empty()) return;
  // Both sides of a comparison may give the same one.
  std::set<std::pair<std::string, std::string>> known;
  for (const Warning& warning : warnings_) known.emplace(to_text(warning.source), warning.message);
  for (const Warning& warning : more) {
    if (!known.contains({to_text(warning.source), warning.message})) warnings_.push_back(warning);
  }
}

}  // namespace tokgate
