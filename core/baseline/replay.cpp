#include "baseline/replay.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "baseline/cleaning.hpp"
#include "baseline/store.hpp"

namespace tokgate {
namespace {

bool has_figures_of(const Result& entry, const Result& result) {
  return std::ranges::all_of(entry.metrics, [&](const auto& wanted) {
    const Measurement* found = find_metric(result, wanted.first);
    return found != nullptr && found->value == wanted.second.value;
  });
}

// Retires or renames, in the runs before it, the cases that `decision` lists.
void carry_out(const Record& decision, std::vector<Record>& runs) {
  std::multimap<Case, std::size_t> listed;
  for (std::size_t i = 0; i < decision.results.size(); ++i)
    listed.emplace(decision.results[i].id, i);
  const auto entry_for = [&](const Result& result) -> std::optional<std::size_t> {
    for (auto [next, last] = listed.equal_range(result.id); next != last; ++next) {
      const Result& entry = decision.results[next->second];
      if ((entry.file_name.empty() || entry.file_name == result.file_name) &&
          (entry.environment.empty() || same_hardware(entry.environment, result.environment)) &&
          has_figures_of(entry, result))
        return next->second;
    }
    return std::nullopt;
  };
  for (Record& run : runs) {
    if (decision.kind == RecordKind::retire) {
      std::erase_if(run.results,
                    [&](const Result& result) { return entry_for(result).has_value(); });
      continue;
    }
    for (Result& result : run.results) {
      if (const auto entry = entry_for(result)) result.id = decision.new_names.at(*entry);
    }
  }
}

// Records must come in order.
bool is_repeat(const Record& record, std::set<std::string>& seen) {
  // Recording the same run again brings its cases back.
  if (record.kind == RecordKind::retire) seen.clear();
  return record.kind == RecordKind::run && !record.commit.empty() &&
         !seen.insert(record.digest).second;
}

std::vector<Record> without_middle(std::vector<Record> heads, std::size_t recent) {
  constexpr std::size_t start_of_a_level = 5;
  std::vector<Record> kept;
  for (std::size_t i = 0, start = 0; i < heads.size(); ++i) {
    if (is_decision(heads[i])) start = i;
    if (i - start < start_of_a_level || heads.size() - i <= recent)
      kept.push_back(std::move(heads[i]));
  }
  return kept;
}

}  // namespace

std::vector<Record> replay(std::vector<Record> records) {
  std::vector<Record> runs;
  std::set<std::string> seen;
  for (Record& record : records) {
    if (is_repeat(record, seen)) continue;
    if (record.kind == RecordKind::run) {
      runs.push_back(std::move(record));
    } else {
      carry_out(record, runs);
    }
  }
  return runs;
}

void replay_baseline(const std::string& folder, const Tree& tree,
                     const std::function<void(Record)>& take, std::size_t recent) {
  const std::vector<Record> heads = without_middle(load_heads(folder, tree), recent);
  const bool needs_all = std::ranges::any_of(heads, retires_outdated);
  const std::size_t batch_size = needs_all ? heads.size() : 64;
  std::set<std::string> seen;
  for (std::size_t first = 0; first < heads.size(); first += batch_size) {
    std::vector<Record> batch;
    for (std::size_t i = first; i < heads.size(); ++i) {
      const bool is_due = i < first + batch_size;
      const bool is_run = heads[i].kind == RecordKind::run;
      if (is_run && !is_due) continue;
      // Later decisions apply too. A repeat is read, since damage must not go unnoticed.
      Record record = is_run ? read_record(heads[i].file, tree) : heads[i];
      if (!is_due || !is_repeat(record, seen)) batch.push_back(std::move(record));
    }
    clean_records(batch);
    for (Record& run : replay(std::move(batch))) take(std::move(run));
  }
}

std::vector<Record> load_baseline(const std::string& folder, const Tree& tree) {
  std::vector<Record> runs;
  replay_baseline(folder, tree, [&](Record run) { runs.push_back(std::move(run)); });
  return runs;
}

}  // namespace tokgate
