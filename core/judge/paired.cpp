#include "judge/paired.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/samples.hpp"

namespace tokgate {
namespace {

// Exact where all are equal, so that an unchanged count stays what it was.
double mean_of(std::span<const RoundFigures> rounds, double RoundFigures::*side, bool geometric) {
  const double first = rounds.front().*side;
  Samples offsets;
  for (const RoundFigures& round : rounds)
    offsets.add(geometric ? std::log(round.*side) - std::log(first) : round.*side - first);
  const double offset = offsets.measurement().value;
  return geometric ? first * std::exp(offset) : first + offset;
}

}  // namespace

std::vector<RoundFigures> round_figures(const Pairing& pair, std::string_view metric) {
  std::vector<RoundFigures> rounds;
  for (const auto& [base_point, new_point] : pair.rounds) {
    const std::optional<Estimate> base = estimate(*base_point, metric);
    const std::optional<Estimate> current = estimate(*new_point, metric);
    if (base && current) rounds.push_back({base->value, current->value});
  }
  return rounds;
}

Paired paired_estimates(std::span<const RoundFigures> rounds) {
  const bool relative = std::ranges::all_of(
      rounds, [](const RoundFigures& round) { return round.base > 0 && round.current > 0; });
  Samples differences;
  for (const RoundFigures& round : rounds) {
    differences.add(relative ? std::log(round.current) - std::log(round.base)
                             : round.current - round.base);
  }
  return {.base = {.value = mean_of(rounds, &RoundFigures::base, relative), .runs = rounds.size()},
          .current = {.value = mean_of(rounds, &RoundFigures::current, relative),
                      .runs = rounds.size()},
          .noise_estimate = {
              .source = Noise::rounds,
              .stddev = differences.measurement().stddev.value_or(0) / std::numbers::sqrt2,
              .is_relative = relative,
              .degrees_of_freedom = static_cast<double>(rounds.size() - 1),
              .count = rounds.size()}};
}

}  // namespace tokgate
