#include "judge/level.hpp"

#include <algorithm>

namespace tokgate {
namespace {

// Always one of the figures: of two in the middle, the one on the side of `leaning`.
const Figure* median_of(std::vector<const Figure*> figures, const Figure& leaning) {
  std::stable_sort(figures.begin(), figures.end(), [](const Figure* a, const Figure* b) {
    return a->estimate.value < b->estimate.value;
  });
  const Figure* lower = figures[(figures.size() - 1) / 2];
  return leaning.estimate.value <= lower->estimate.value ? lower : figures[figures.size() / 2];
}

const Figure* typical_of(std::span<const Figure> recent, const Scatter& scatter) {
  std::vector<const Figure*> all;
  for (const Figure& figure : recent) all.push_back(&figure);
  const Figure* median = median_of(all, recent.back());
  if (all.size() < 3) return median;
  // Two records that agree on a new level are believed before they outvote the old one.
  const Figure* previous = all[all.size() - 2];
  const bool moved = are_alike(previous->estimate, recent.back().estimate, scatter) &&
                     !are_alike(previous->estimate, median->estimate, scatter) &&
                     !are_alike(recent.back().estimate, median->estimate, scatter);
  return moved ? previous : median;
}

const Figure* accepted_of(std::span<const Figure> first, const Scatter& scatter) {
  std::vector<const Figure*> alike;
  for (const Figure& figure : first) {
    if (are_alike(first.front().estimate, figure.estimate, scatter)) alike.push_back(&figure);
  }
  return median_of(alike, first.front());
}

}  // namespace

Level level_after(std::span<const Figure> figures) {
  std::size_t start = figures.size() - 1;
  while (start > 0 && figures[start].accepted == nullptr) --start;
  const std::span<const Figure> since = figures.subspan(start);
  const std::size_t few = std::min(since.size(), level_records);
  const Scatter scatter = scatter_of(figures.last(std::min(figures.size(), remembered_steps + 1)));
  return {.newest = &figures.back(),
          .typical = typical_of(since.last(few), scatter),
          .accepted = accepted_of(since.first(few), scatter),
          .start = &since.front(),
          .scatter = scatter};
}

const Figure& lenient(const Level& level, bool downward) {
  const double gap = level.typical->estimate.value - level.newest->estimate.value;
  return (downward ? gap < 0 : gap > 0) ? *level.typical : *level.newest;
}

}  // namespace tokgate
