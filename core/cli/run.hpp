// The results of one command's RUN arguments, and choosing among them.
#pragma once

#include <span>
#include <vector>

#include "cli/command.hpp"
#include "model/selector.hpp"

namespace tokgate {

struct Run {
  std::vector<Result> results;  ///< Split, derived, and with dimensions dropped.
  std::vector<Result> as_read;  ///< The same ones as a record holds them; only if asked for.
};

/// Keeps what `where` selects, and throws if that is nothing. `option` gave it.
void narrow(Run& run, std::span<const Selector> where, const Option& option);

/// Throws if the run mixes records of that folder with other files: pooled with those, anything
/// passes.
void require_apart_from(const Run& run, const std::string& baseline);

}  // namespace tokgate
