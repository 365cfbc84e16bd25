#include "gate/upkeep.hpp"

#include <fmt/format.h>

#include <set>

#include "base/ranges.hpp"
#include "base/utf8.hpp"
#include "baseline/store.hpp"
#include "context/stable_fields.hpp"
#include "gate/recorded.hpp"
#include "match/tracks.hpp"

namespace tokgate {
namespace {

// Those that are selected, and their older forms, which would be missed in their place.
std::set<Case> cases_to_retire(const Run& run, std::span<const std::size_t> orders,
                               const Session& session) {
  History history;
  for (std::size_t i = 0; i < orders.size(); ++i) extend(history, {&run.results[i], 1}, orders[i]);
  std::map<Case, bool> heirs_go;
  for (const Pairing& track : tracks_of(history, session.rules().engine_settings)) {
    for (const Point* point : track.history)
      heirs_go.try_emplace(point->runs.front()->id, true).first->second &=
          selects(session.where(), *track.id);
  }
  std::set<Case> cases;
  for (const auto& entry : history) {
    if (heirs_go[entry.first] || selects(session.where(), entry.first)) cases.insert(entry.first);
  }
  return cases;
}

std::string new_value(const Selector& target, std::span<const Selector> where, const Case& id) {
  std::vector<std::string> starred;
  for (const Selector& selector : where) {
    if (selector.key != target.key || !starred.empty()) continue;
    const std::string& glob = selector.globs.front();
    const std::vector<std::string> captures =
        glob_captures(glob, selected_value(id, target.key)).value();
    auto capture = captures.begin();
    for (const char c : glob) {
      if (c == '*') starred.push_back(*capture);
      if (c == '*' || c == '?') ++capture;
    }
  }
  std::string value;
  std::size_t used = 0;
  for (const char c : target.globs.front()) {
    if (c == '*' && used == starred.size()) {
      throw Error(
          fmt::format("--to {} has more stars than --where {}", to_text({&target, 1}), target.key),
          starred.empty()
              ? "each stands for what one matched there, so give both the same dimension"
              : "each stands for what one matched there, so use at most as many");
    }
    value += c == '*' ? starred[used++] : std::string(1, c);
  }
  return stable_value(target.key, well_formed(value));
}

// Records hold cases as they were read, so that is the name which changes.
Case renamed(const Result& as_read, const Case& seen, std::span<const Selector> targets,
             std::span<const Selector> where) {
  Case id = as_read.id;
  for (const Selector& target : targets) {
    const std::string& key = target.key;
    if (key != "file" && seen.dimensions.contains(key) &&
        field(id.dimensions, key) != field(seen.dimensions, key)) {
      throw Error(as_read.source, fmt::format("the policy's `split` makes the dimension '{}'", key),
                  "add `--policy default`, and rename the dimension that is split");
    }
    const std::string value = new_value(target, where, seen);
    if (key == "format" && !id.dimensions.contains(key)) {
      if (value.empty()) throw Error("a case can't be without a format", "give --to format=ID");
      id.format = value;
    } else if (value.empty()) {
      id.dimensions.erase(key);
    } else {
      id.dimensions[well_formed(key)] = value;
    }
  }
  return id;
}

// Cases that were measured side by side are different benchmarks, whatever they are called.
void require_apart(const Run& before, std::span<const Result> after,
                   std::span<const std::size_t> orders) {
  std::map<std::pair<std::size_t, Case>, const Case*> sources;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const Case& id = before.results[i].id;
    const Case& other = *sources.emplace(std::pair(orders[i], after[i].id), &id).first->second;
    if (other == id) continue;
    const CaseKeys keys = telling_keys({id, other});
    throw Error(
        after[i].source,
        fmt::format("this would make one case of '{}' and '{}', which were recorded together",
                    case_name(other, keys), case_name(id, keys)),
        "narrow --where, or retire one of them");
  }
}

}  // namespace

Retired retire_cases(Session& session) {
  const std::string folder = session.required_baseline_folder();
  std::vector<std::size_t> orders;
  Run run = recorded_results(session, orders);
  const CaseKeys keys = telling_keys(cases_of(pool(run.results)));
  const std::set<Case> going = cases_to_retire(run, orders, session);

  Record record{.kind = RecordKind::retire};
  std::set<std::string> listed;
  for (std::size_t i = 0; i < run.results.size(); ++i) {
    if (!going.contains(run.results[i].id)) continue;
    Result entry = entry_for(run.as_read[i], run.results[i].id, session);
    if (listed.insert(key_of(entry)).second) record.results.push_back(std::move(entry));
  }
  narrow(run, session.where());
  const Stored stored = add_record(folder, std::move(record), session.baseline_tree());
  return {stored.path, cases_of(pool(run.results)), keys};
}

Renamed rename_cases(Session& session, std::span<const Selector> targets) {
  std::vector<std::size_t> orders;
  const Run run = recorded_results(session, orders);
  Run selected = run;
  narrow(selected, session.where());

  Record record{.kind = RecordKind::rename};
  std::set<std::string> listed;
  std::vector<Result> after = run.as_read;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (!selects(session.where(), run.results[i].id)) continue;
    after[i].id = renamed(run.as_read[i], run.results[i].id, targets, session.where());
    const Result entry = entry_for(run.as_read[i], run.results[i].id, session);
    if (after[i].id == entry.id || !listed.insert(key_of(entry)).second) continue;
    record.results.push_back(entry);
    record.new_names.push_back(after[i].id);
  }
  session.reshape(after);
  std::vector<Batch> batches;
  for (const auto record_orders : chunks_by(orders, std::identity()))
    batches.emplace_back(after.begin() + (record_orders.data() - orders.data()),
                         record_orders.size());
  session.separate(batches);
  require_apart(run, after, orders);
  std::map<Case, Case> changes;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (after[i].id != run.results[i].id) changes.emplace(run.results[i].id, after[i].id);
  }
  if (changes.empty()) {
    throw Error("that would change no case",
                "check --to; `tokgate baseline show` lists the dimensions");
  }
  const Stored stored =
      add_record(session.required_baseline_folder(), std::move(record), session.baseline_tree());
  return {stored.path, changes, telling_keys(cases_of(pool(run.results)))};
}

}  // namespace tokgate
