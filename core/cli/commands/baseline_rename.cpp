#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "cli/recorded.hpp"
#include "context/stable_fields.hpp"
#include "disk/file.hpp"
#include "report/common/page.hpp"

namespace tokgate {
namespace {

constexpr Option to_option{
    "to", "K=V",
    "The dimension's new value, or none with K=. Each * stands for what it matched in --where K",
    true};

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

ExitCode rename(const Arguments& arguments) {
  const std::vector<Selector> targets = selectors_of(arguments, to_option);
  if (!arguments.has(option::where)) throw Error("no case is named", "add --where K=GLOB");
  if (targets.empty()) throw Error("no new name is given", "add --to K=V");
  Session session(arguments);
  std::vector<std::size_t> orders;
  const Run run = recorded_results(arguments, session, &orders);
  Run selected = run;
  narrow(selected, session.where(), option::where);

  Record record{.kind = RecordKind::rename};
  std::set<std::string> listed;
  std::vector<Result> after = run.as_read;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (!selects(session.where(), run.results[i].id)) continue;
    after[i].id = renamed(run.as_read[i], run.results[i].id, targets, session.where());
    const Result entry = entry_for(run.as_read[i], run.results[i].id, arguments, session);
    if (after[i].id == entry.id || !listed.insert(key_of(entry)).second) continue;
    record.results.push_back(entry);
    record.new_names.push_back(after[i].id);
  }
  session.reshape(after);
  std::vector<Batch> batches;
  for (auto first = orders.begin(); first != orders.end();) {
    const auto last = std::upper_bound(first, orders.end(), *first);
    batches.emplace_back(after.begin() + (first - orders.begin()),
                         after.begin() + (last - orders.begin()));
    first = last;
  }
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

  Page page(style_of({}, STDOUT_FILENO));
  page.paragraph({fmt::format("Renamed {} in {}", counted(changes.size(), "case"), stored.path)});
  const CaseKeys keys = telling_keys(cases_of(pool(run.results)));
  for (const auto& [from, to] : changes)
    page.paragraph(
        {fmt::format("{}: {}", case_name(from, keys), sdk::join(differences(to, from), "; "))}, 2);
  write_standard_output(page.text());
  return exit_passed;
}

}  // namespace

Command baseline_rename_command() {
  return {.name = "baseline rename",
          .operands = "",
          .min_operands = 0,
          .max_operands = 0,
          .summary = "Give some cases new dimensions, and keep their history",
          .description =
              "It adds a record and changes no other. If the new name is already recorded, the "
              "two histories are joined.",
          .options = with_baseline_options({to_option}),
          .examples = {{"A model's name changed",
                        "tokgate baseline rename --baseline baselines/main --where 'model=*7B*' "
                        "--to 'model=*8B*'"}},
          .run = rename};
}

}  // namespace tokgate
