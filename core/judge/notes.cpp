#include "judge/notes.hpp"

#include <algorithm>

namespace tokgate {
namespace {

// A fall back from GPU to CPU, or another build, is often the whole story.
EnvironmentChanged environment_changes(const Matching& matching) {
  EnvironmentChanged note;
  for (const Pairing& pair : matching.pairs) {
    if (pair.run != nullptr && !pair.history.empty())
      add_transitions(note.changes, pair.history.back()->runs.front()->environment,
                      pair.run->runs.front()->environment);
  }
  return note;
}

NoiseUnknown unknown_noise(std::span<const Comparison> comparisons, bool has_records) {
  std::size_t all = 0;
  std::size_t unknown = 0;
  std::size_t rough = 0;
  std::size_t records = enough_records - 1;
  for (const Comparison& comparison : comparisons) {
    const std::optional<Level>& level = comparison.evidence.level;
    if (!level || !comparison.pair.rounds.empty() ||
        std::ranges::none_of(comparison.limits, gates_change))
      continue;
    ++all;
    records = std::min(records, comparison.evidence.trend.size());
    if (level->noise_estimate.source == Noise::history) {
      rough += level->is_short ? 1U : 0U;
    } else if (level->newest().estimate.runs < 2) {
      ++unknown;
    }
  }
  return {unknown > 0 ? unknown : rough, all, unknown == 0,
          has_records ? std::optional(records) : std::nullopt};
}

}  // namespace

std::vector<Note> notes_on(const Matching& matching, std::span<const Comparison> comparisons,
                           Mode mode) {
  std::vector<Note> notes(matching.notes.begin(), matching.notes.end());
  if (mode == Mode::no_baseline || mode == Mode::lacks_baseline)
    notes.emplace_back(WithoutBaseline());
  if (EnvironmentChanged note = environment_changes(matching); !note.changes.empty())
    notes.emplace_back(std::move(note));
  if (std::ranges::any_of(matching.pairs, [](const Pairing& pair) {
        return pair.run != nullptr && pair.run->runs.front()->environment.contains(overlap_key);
      }))
    notes.emplace_back(RequestsOverlapped());
  if (const NoiseUnknown note = unknown_noise(comparisons, mode == Mode::baseline);
      note.comparisons > 0)
    notes.emplace_back(note);
  return notes;
}

}  // namespace tokgate
