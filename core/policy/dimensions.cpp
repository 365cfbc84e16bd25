#include "policy/dimensions.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <optional>

namespace tokgate {
namespace {

std::optional<Fields> groups_of(const std::string& value, const Split& split) {
  for (const auto& pattern : split.patterns) {
    const int count = pattern->NumberOfCapturingGroups() + 1;
    std::vector<re2::StringPiece> matched(static_cast<std::size_t>(count));
    if (!pattern->Match(value, 0, value.size(), RE2::UNANCHORED, matched.data(), count)) continue;
    Fields groups;
    for (const auto& [name, index] : pattern->NamedCapturingGroups()) {
      const re2::StringPiece group = matched[static_cast<std::size_t>(index)];
      if (!group.empty()) groups.add(name, {group.data(), group.size()});
    }
    return groups;
  }
  return std::nullopt;
}

std::optional<Warning> split_one(std::span<Result> results, const std::string& key,
                                 const Split& split) {
  std::map<Case, std::string> origins;
  std::optional<Warning> warning;
  for (Result& result : results) {
    Fields& dimensions = result.id.dimensions;
    const std::string value(field(dimensions, key));
    const auto groups = value.empty() ? std::nullopt : groups_of(value, split);
    if (!groups) continue;
    dimensions.erase(key);
    for (const auto& [name, text] : *groups) dimensions[name] = text;
    result.unnamed = false;
    result.context = 0;
    const std::string& first = origins.emplace(result.id, value).first->second;
    if (first != value && !warning) {
      warning = {fmt::format("this pattern makes one case of '{}' and '{}'. If they are repeats, "
                             "give their difference a group and drop it",
                             first, value),
                 split.source};
    }
  }
  if (origins.empty())
    warning = {fmt::format("this pattern matches the {} of no result", key), split.source};
  return warning;
}

}  // namespace

bool uses_file(const Dimensions& dimensions) {
  return dimensions.files == Files::cases || dimensions.split.contains("file");
}

std::vector<Warning> split_dimensions(std::span<Result> results, const Dimensions& dimensions) {
  if (uses_file(dimensions)) {
    for (Result& result : results) {
      result.id.dimensions.add("file", result.file_name);
      result.unnamed = false;
    }
  }
  std::vector<Warning> warnings;
  for (const auto& [key, split] : dimensions.split) {
    if (auto warning = split_one(results, key, split)) warnings.push_back(std::move(*warning));
  }
  return warnings;
}

std::vector<Warning> drop_dimensions(std::span<Result> results, const Dimensions& dimensions) {
  std::vector<Warning> warnings;
  for (const std::string& key : dimensions.drop) {
    std::size_t dropped = 0;
    for (Result& result : results) {
      if (!result.id.dimensions.erase(key)) continue;
      result.context = 0;
      ++dropped;
    }
    if (dropped == 0)
      warnings.push_back(
          {fmt::format("no result has the dimension '{}' to drop", key), dimensions.drop_source});
  }
  return warnings;
}

}  // namespace tokgate
