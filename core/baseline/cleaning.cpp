#include "baseline/cleaning.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "context/secrets.hpp"
#include "context/stable_fields.hpp"

namespace tokgate {
namespace {

// A long history repeats a few values many times, so each is cleaned once.
class Cleaner {
 public:
  void clean(Fields& fields) {
    std::vector<std::string> gone;
    for (auto& [key, value] : fields) {
      const auto [known, is_new] = known_[key].try_emplace(value);
      if (is_new) known->second = stable_value(key, value);
      if (known->second.empty() && !value.empty()) gone.push_back(key);
      if (known->second != value) value = known->second;
    }
    for (const std::string& key : gone) fields.erase(key);
  }

  Case cleaned(Case id) {
    clean(id.dimensions);
    return id;
  }

  bool changes(const Case& id) { return cleaned(id) != id; }

 private:
  std::unordered_map<std::string, std::unordered_map<std::string, std::string>> known_;
};

// Cleaning can give several old names, such as two seeds, one new name. Retiring one of them must
// not retire the others, so that entry is dropped while another is still live.
void spare_surviving_cases(std::span<Record> records, Cleaner& cleaner) {
  if (std::ranges::none_of(records, retires_outdated)) return;
  std::map<Case, std::set<Case>> live_names;
  for (Record& record : records) {
    for (const Result& result : record.results) {
      std::set<Case>& names = live_names[cleaner.cleaned(result.id)];
      if (record.kind == RecordKind::run) {
        names.insert(result.id);
      } else {
        names.erase(result.id);
      }
    }
    for (const Case& id : record.new_names) live_names[cleaner.cleaned(id)].insert(id);
    if (record.kind != RecordKind::retire) continue;
    std::erase_if(record.results, [&](const Result& entry) {
      return cleaner.changes(entry.id) && !live_names[cleaner.cleaned(entry.id)].empty();
    });
  }
}

}  // namespace

bool retires_outdated(const Record& record) {
  Cleaner cleaner;
  return record.kind == RecordKind::retire &&
         std::ranges::any_of(record.results,
                             [&](const Result& entry) { return cleaner.changes(entry.id); });
}

void clean_records(std::vector<Record>& records) {
  Cleaner cleaner;
  spare_surviving_cases(records, cleaner);
  std::span<const Result> previous;
  for (Record& record : records) {
    for (std::size_t i = 0; i < record.results.size(); ++i) {
      Result& result = record.results[i];
      // Most are as in the record before, which is clean by now.
      if (i >= previous.size() || result.id.dimensions != previous[i].id.dimensions)
        cleaner.clean(result.id.dimensions);
      if (i == 0 || result.environment != record.results[i - 1].environment)
        cleaner.clean(result.environment);
      if (!result.invalid.empty()) result.invalid = without_secrets(result.invalid);
    }
    for (Case& id : record.new_names) cleaner.clean(id.dimensions);
    record.accept = without_secrets(record.accept);
    previous = record.results;
  }
}

}  // namespace tokgate
