// Applies a policy's `dimensions`, which change what counts as one case.
#pragma once

#include <span>
#include <vector>

#include "policy/policy.hpp"

namespace tokgate {

/// Whether the name of a result's file is part of its case.
bool uses_file(const Dimensions& dimensions);

/// Adds `file`, and replaces each dimension that a pattern matches by the pattern's named groups.
/// Warns of a pattern that matches nothing, or that makes one case of different values.
std::vector<Warning> split_dimensions(std::span<Result> results, const Dimensions& dimensions);

/// Warns of a name that no result has.
std::vector<Warning> drop_dimensions(std::span<Result> results, const Dimensions& dimensions);

}  // namespace tokgate
