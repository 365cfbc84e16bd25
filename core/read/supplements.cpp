#include "read/supplements.hpp"

#include <filesystem>
#include <map>
#include <set>

#include "base/ranges.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

using Folders = std::map<std::pair<std::string, fs::path>, std::vector<Result*>>;

fs::path folder_of(const Result& result) {
  return fs::absolute(result.source.file).lexically_normal().parent_path();
}

// The results of its format in its folder, or else in the nearest one above.
std::vector<Result*> neighbours_of(const Result& supplement, const Folders& folders) {
  for (fs::path folder = folder_of(supplement);; folder = folder.parent_path()) {
    const auto found = folders.find({supplement.id.format, folder});
    if (found != folders.end()) return found->second;
    if (!folder.has_relative_path()) return {};
  }
}

// Files of several runs pair in the order of their names.
Result* owner_among(const std::vector<Result*>& neighbours, const Result& supplement) {
  std::set<std::string_view> served;
  for (Result* result : neighbours) {
    const auto has = [&](const auto& wanted) {
      return field(result->id.dimensions, wanted.first) == wanted.second ||
             field(result->environment, wanted.first) == wanted.second;
    };
    if (std::ranges::all_of(supplement.id.dimensions, has) &&
        served.insert(result->source.file).second && !result->answers)
      return result;
  }
  return nullptr;
}

}  // namespace

void join_supplements(std::vector<Result>& results) {
  const auto is_supplement = [](const Result& result) { return result.is_supplement; };
  if (std::ranges::none_of(results, is_supplement)) return;
  Folders folders;
  for (Result& result : results) {
    if (!result.is_supplement) folders[{result.id.format, folder_of(result)}].push_back(&result);
  }
  for (Result& supplement : results) {
    if (!supplement.is_supplement) continue;
    const std::vector<Result*> neighbours = neighbours_of(supplement, folders);
    if (Result* owner = owner_among(neighbours, supplement)) {
      for (auto& entry : supplement.metrics) entry.second.line = 0;
      owner->metrics.merge(supplement.metrics);
      owner->answers = supplement.answers;
      if (owner->invalid.empty()) owner->invalid = supplement.invalid;
      continue;
    }
    if (!neighbours.empty()) {
      supplement.id.dimensions.add_all(shared_dimensions(mapped(neighbours, &Result::id)));
      supplement.unnamed = neighbours.front()->unnamed;
    }
    supplement.is_supplement = neighbours.empty() && !folders.empty();
  }
  std::erase_if(results, is_supplement);
}

}  // namespace tokgate
