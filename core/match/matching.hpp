// Which case of a run belongs to which case of its baseline.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "match/points.hpp"
#include "model/selector.hpp"

namespace tokgate {

/// Without `run` the case is missing; without `history` it is new.
struct Pairing {
  const Case* id = nullptr;
  const Point* run = nullptr;
  std::vector<const Point*> history{};  ///< Oldest first.
  /// Where the sides were run in alternation: the base's point and the new one of each round.
  std::vector<std::pair<const Point*, const Point*>> rounds{};
};

struct Matching {
  std::vector<Pairing> pairs;
  std::vector<std::string> notes;
  std::vector<Warning> warnings;
  /// Runs whose cases were recorded, but only on other hardware.
  std::vector<const Point*> recorded_elsewhere{};
};

/// For `check`: equal cases, then those that agree on all the dimensions that they share, then
/// those in which only engine settings moved. It uses only what was recorded on the run's hardware.
Matching match_baseline(const Points& run, const History& baseline,
                        const EngineSettings& settings = {});

/// For `compare`: what has one value on each side is the change under test, and where the
/// selectors have wildcards, cases pair on what those matched.
Matching match_sides(const Points& base, const Points& current,
                     std::span<const Selector> base_where, std::span<const Selector> new_where);

}  // namespace tokgate
