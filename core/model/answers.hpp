// What is kept of a run's answers, and what findings say about them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.hpp"

namespace tokgate {

/// Two answers begin alike if they agree in this many bytes.
inline constexpr std::array<std::size_t, 2> beginnings{16, 64};

/// Enough to tell whether two answers begin alike, and too little to give either away.
struct Fingerprint {
  std::uint32_t request = 0;  ///< 24 bits, from its prompt or its position.
  std::array<std::uint8_t, beginnings.size()> hashes{};
};

struct WholeAnswer {
  std::uint64_t request = 0;
  std::uint64_t hash = 0;
  std::uint64_t position = 0;
  std::uint64_t line = 0;
  std::optional<std::string> text{};  ///< Only for the first megabytes of an input.
};

struct Answers {
  std::uint64_t count = 0;
  std::uint64_t digest = 0;           ///< Of each request with its answer, in any order.
  std::vector<Fingerprint> sample{};  ///< Of the same requests in every run, sorted by them.
  std::vector<WholeAnswer> all{};     ///< Only for --same-output, and never stored.
  std::string file{};                 ///< That has them. Not stored either.
};

/// The first answer that a share counts. Never stored.
struct Instance {
  std::uint64_t position = 0;
  std::string excerpt{};
  Source source{};  ///< It may be another file than that of the run's figures.
};

struct Proportion {
  std::uint64_t count = 0;
  std::uint64_t of = 0;

  double share() const {
    return of == 0 ? 0 : static_cast<double>(count) / static_cast<double>(of);
  }
};

struct CountedAnswers {
  Proportion now;
  std::optional<Proportion> before{};
  Instance first{};
};

struct AveragedAnswers {
  std::uint64_t count = 0;
};

struct Agreement {
  Proportion alike;
  std::optional<Proportion> usual{};  ///< Between the base's own runs.
  std::size_t bytes = 0;
};

/// Under --same-output.
struct Divergence {
  std::uint64_t answers = 0;
  std::uint64_t base_answers = 0;
  std::optional<std::uint64_t> different{};  ///< Nothing where the base is a record.
  std::uint64_t first = 0;                   ///< Its position; 0 if only the base has it.
  std::optional<std::size_t> offset{};       ///< The characters that it shares with the base's.
  std::string base_excerpt{};
  std::string excerpt{};
  bool base_varies = false;
};

using TextEvidence = std::variant<CountedAnswers, AveragedAnswers, Agreement, Divergence>;

}  // namespace tokgate
