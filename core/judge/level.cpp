#include "judge/level.hpp"

#include <algorithm>

#include "judge/rules.hpp"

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

std::vector<const Figure*> pointers_to(std::span<const Figure> figures) {
  std::vector<const Figure*> pointers;
  for (const Figure& figure : figures) pointers.push_back(&figure);
  return pointers;
}

const Figure* typical_of(std::span<const Figure> recent, const Figure& accepted,
                         const Scatter& scatter) {
  const Figure& newest = recent.back();
  const Figure* median = median_of(pointers_to(recent), newest);
  const auto alike = [&](const Figure& a, const Figure& b) {
    return are_alike(a.estimate, b.estimate, scatter);
  };
  if (recent.size() < 3 || alike(newest, *median)) return median;
  // A new level needn't outvote the old one if two records agree on it, or if it is a return.
  const Figure& previous = recent[recent.size() - 2];
  if (alike(previous, newest) && !alike(previous, *median)) return &previous;
  return alike(newest, accepted) && !alike(accepted, *median) ? &newest : median;
}

const Figure* accepted_of(std::span<const Figure> first, const Scatter& scatter) {
  // Nobody chose a baseline's first record, so it is an outlier if only it disagrees.
  if (first.size() == level_records && first.front().accepted == nullptr) {
    const Figure* median = median_of(pointers_to(first), first.front());
    const auto agrees = [&](const Figure& figure) {
      return are_alike(figure.estimate, median->estimate, scatter);
    };
    if (!agrees(first.front()) && std::all_of(first.begin() + 1, first.end(), agrees))
      return median;
  }
  // Few, since the first losses of a slide look like noise.
  std::vector<const Figure*> alike =
      pointers_to(first.first(std::min<std::size_t>(first.size(), 3)));
  std::erase_if(alike, [&](const Figure* figure) {
    return !are_alike(first.front().estimate, figure->estimate, scatter);
  });
  return median_of(alike, first.front());
}

}  // namespace

Level level_after(std::span<const Figure> figures) {
  std::size_t start = figures.size() - 1;
  while (start > 0 && figures[start].accepted == nullptr) --start;
  const std::span<const Figure> since = figures.subspan(start);
  const std::size_t few = std::min(since.size(), level_records);
  const Scatter scatter = scatter_of(figures.last(std::min(figures.size(), remembered_steps + 1)));
  const Figure* accepted = accepted_of(since.first(few), scatter);
  return {.newest = &figures.back(),
          .typical = typical_of(since.last(few), *accepted, scatter),
          .accepted = accepted,
          .start = &since.front(),
          .scatter = scatter};
}

std::vector<LastingStep> lasting_steps(std::span<const Figure> figures, const Limit& limit) {
  const auto is_beyond = [&](const Limit& bar, std::size_t from, std::size_t to) {
    return excess_over(bar, figures[to].estimate.value, figures[from].estimate.value).value_or(0) >
           0;
  };
  std::vector<LastingStep> steps;
  std::size_t best = figures.size() - 1;
  for (std::size_t i = best; i > 0 && figures[i].accepted == nullptr; --i) {
    if (is_beyond({limit.kind}, i, best)) best = i;
    if (is_beyond(limit, i - 1, best)) steps.push_back({i, best});
  }
  return steps;
}

const Figure& lenient(const Level& level, bool downward) {
  const double gap = level.typical->estimate.value - level.newest->estimate.value;
  return (downward ? gap < 0 : gap > 0) ? *level.typical : *level.newest;
}

}  // namespace tokgate
