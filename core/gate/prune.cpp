#include "gate/upkeep.hpp"

#include <utility>

#include "analysis/pruning.hpp"
#include "base/charset.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "baseline/replay.hpp"
#include "baseline/store.hpp"
#include "disk/writing.hpp"
#include "git/sparse.hpp"

namespace tokgate {
namespace {

// A name without its words that hold at least that many digits, such as dates and hashes.
std::string without_numbers(std::string_view name, std::size_t min_digits) {
  static constexpr Charset of_words = Charset("").with_letters_and_digits();
  static constexpr Charset of_numbers("0123456789-_.:T");
  std::string rest;
  while (!name.empty()) {
    const std::size_t length =
        std::max({of_words.run_in(name), of_numbers.run_in(name), std::size_t{1}});
    const std::string_view word = name.substr(0, length);
    if (std::cmp_less(std::ranges::count_if(word, sdk::is_digit), min_digits)) rest += word;
    name.remove_prefix(length);
  }
  return rest;
}

// A name that is new in every record starts no history under any policy. A few such may.
void forget_passing_names(History& history) {
  std::set<std::size_t> orders;
  for (const auto& [id, series] : history) {
    if (series.size() == 1) orders.insert(series.front().order);
  }
  if (orders.size() > level_records)
    std::erase_if(history, [](const auto& entry) { return entry.second.size() == 1; });
}

// Another policy may tell apart what this one joins: the cases as they were read, and their files.
std::set<std::size_t> needed_by_other_policies(std::vector<Record> runs, const Rules& rules,
                                               std::size_t keep) {
  constexpr std::size_t digits_of_a_date = 6;
  std::vector<Origin> origins = mapped(runs, origin_of);
  std::set<std::size_t> needed;
  const auto add_needed = [&] {
    History history;
    for (std::size_t order = 0; order < runs.size(); ++order)
      extend(history, runs[order].results, order, &origins[order]);
    forget_passing_names(history);
    needed.merge(records_needed(history, rules, keep));
  };
  add_needed();
  for (const std::size_t min_digits : {digits_of_a_date, std::size_t{1}}) {
    for (Record& run : runs) {
      for (Result& result : run.results)
        result.id.dimensions["file"] = without_numbers(result.file_name, min_digits);
    }
    add_needed();
  }
  return needed;
}

}  // namespace

Pruned prune(Session& session, std::size_t keep, bool dry_run) {
  const std::string folder = session.required_baseline_folder();
  require_checked_out(folder);
  std::vector<Record> records = load_records(folder);
  const std::size_t all = records.size();
  std::vector<std::string> doomed;
  for (const Record& record : records) {
    if (record.kind == RecordKind::run && record.accept.empty()) doomed.push_back(record.path);
  }
  // Newest first: if it is stopped halfway, no repeat has outlived the record that it repeats.
  std::ranges::reverse(doomed);
  std::vector<Record> runs = replay(std::move(records));
  std::vector<std::string> paths = mapped(runs, &Record::path);
  const History baseline = session.adopt(runs);
  std::set<std::size_t> orders = records_needed(baseline, session.rules(), keep);
  orders.merge(needed_by_other_policies(std::move(runs), session.rules(), keep));
  std::set<std::string> needed;
  for (const std::size_t order : orders) needed.insert(paths[order]);
  std::erase_if(doomed, [&](const std::string& path) { return needed.contains(path); });
  if (!dry_run) std::ranges::for_each(doomed, remove_file);
  return {folder, all, doomed, records_in_use, level_records};
}

}  // namespace tokgate
