#include "judge/left_behind.hpp"

#include <algorithm>
#include <map>

#include "match/pooling.hpp"

namespace tokgate {
namespace {

double newest_build(const Point& point) {
  double newest = 0;
  for (const Result* run : point.runs) newest = std::max(newest, build_number_of(*run));
  return newest;
}

}  // namespace

std::set<const Pairing*> left_behind(const Matching& matching) {
  // By file, the builds whose results it has again from a newer one.
  std::set<std::pair<std::string_view, double>> superseded;
  for (const Pairing& pair : matching.pairs) {
    if (pair.run == nullptr || pair.run->runs.size() == 1) continue;
    std::map<std::string_view, std::set<double>> builds;
    for (const Result* run : pair.run->runs) {
      if (const double build = build_number_of(*run); build > 0)
        builds[run->source.file].insert(build);
    }
    for (const auto& [file, own] : builds) {
      for (const double build : own) {
        if (build < *own.rbegin()) superseded.emplace(file, build);
      }
    }
  }
  if (superseded.empty()) return {};

  // Each tool counts its own builds.
  std::map<std::string_view, double> newest_recorded;
  for (const Pairing& pair : matching.pairs) {
    if (pair.history.empty()) continue;
    double& newest = newest_recorded[pair.id->format];
    newest = std::max(newest, newest_build(*pair.history.back()));
  }
  const auto is_superseded = [&](const Result* run) {
    return superseded.contains({run->source.file, build_number_of(*run)});
  };
  std::set<const Pairing*> cases;
  for (const Pairing& pair : matching.pairs) {
    if (pair.run != nullptr && !pair.history.empty() &&
        std::ranges::all_of(pair.run->runs, is_superseded) &&
        newest_build(*pair.history.back()) == newest_recorded[pair.id->format])
      cases.insert(&pair);
  }
  return cases;
}

}  // namespace tokgate
