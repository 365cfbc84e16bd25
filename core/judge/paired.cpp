#include "judge/paired.hpp"

#include <algorithm>
#include <cmath>

#include "model/samples.hpp"

namespace tokgate {
namespace {

// A neighbour's burst hits one side of a round, and would outweigh many quiet rounds.
constexpr std::size_t rounds_per_trimmed = 8;

struct Sides {
  Estimate base;
  Estimate current;
};

// Exact where all are equal, so that an unchanged count stays what it was.
double mean_of(std::span<const Sides> rounds, Estimate Sides::*side, bool geometric) {
  const double first = (rounds.front().*side).value;
  Samples offsets;
  for (const Sides& round : rounds) {
    const double value = (round.*side).value;
    offsets.add(geometric ? std::log(value) - std::log(first) : value - first);
  }
  const double offset = offsets.measurement().value;
  return geometric ? first * std::exp(offset) : first + offset;
}

}  // namespace

std::optional<Paired> paired_estimates(const Pairing& pair, std::string_view metric) {
  std::vector<Sides> rounds;
  bool relative = true;
  for (const auto& [base_point, new_point] : pair.rounds) {
    const std::optional<Estimate> base = estimate(*base_point, metric);
    const std::optional<Estimate> current = estimate(*new_point, metric);
    if (!base || !current) continue;
    rounds.push_back({*base, *current});
    relative = relative && base->value > 0 && current->value > 0;
  }
  if (rounds.size() < 2) return std::nullopt;

  const auto difference = [&](const Sides& round) {
    return relative ? std::log(round.current.value) - std::log(round.base.value)
                    : round.current.value - round.base.value;
  };
  std::stable_sort(rounds.begin(), rounds.end(),
                   [&](const Sides& a, const Sides& b) { return difference(a) < difference(b); });
  const std::size_t trimmed = rounds.size() / rounds_per_trimmed;
  const std::span<const Sides> kept =
      std::span(rounds).subspan(trimmed, rounds.size() - 2 * trimmed);
  Samples winsorised;
  double within = 0;
  for (const Sides& round : rounds) {
    winsorised.add(
        std::clamp(difference(round), difference(kept.front()), difference(kept.back())));
    for (const Estimate& side : {round.base, round.current})
      within = std::hypot(within, relative ? side.error / side.value : side.error);
  }
  const auto all = static_cast<double>(rounds.size());
  const auto count = static_cast<double>(kept.size());
  const double between =
      winsorised.measurement().stddev.value_or(0) * std::sqrt((all - 1) / (count * (count - 1)));
  const double error = std::max(between, within / all);
  return Paired{
      .base = {.value = mean_of(kept, &Sides::base, relative), .runs = rounds.size()},
      .current = {.value = mean_of(kept, &Sides::current, relative), .runs = rounds.size()},
      .scatter = {.source = Noise::rounds,
                  .stddev = error * std::sqrt(all / 2),
                  .is_relative = relative,
                  .freedom = count - 1,
                  .count = rounds.size()}};
}

}  // namespace tokgate
