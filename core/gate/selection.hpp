// The results of one command's RUN arguments, and choosing among them.
#pragma once

#include <span>
#include <vector>

#include "model/result.hpp"
#include "model/selector.hpp"

namespace tokgate {

struct Run {
  std::vector<Result> results;  ///< Split, derived, and with dimensions dropped.
  std::vector<Result> as_read;  ///< All but the capacities, as a record holds them; if asked for.
};

/// Keeps what `where` selects, and throws if that is nothing. `flag` is for the error.
void narrow(Run& run, std::span<const Selector> where, std::string_view flag = "where");

/// Throws if the run mixes records of that folder with other files: pooled with those, anything
/// passes.
void require_apart_from(const Run& run, const std::string& baseline);

}  // namespace tokgate
