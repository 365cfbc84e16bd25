// Producers add columns all the time, so a case may come back with more dimensions, or fewer.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace tokgate {

/// Whether two cases of one format share a dimension, and have equal values for all that they
/// share.
bool agree(const Case& a, const Case& b);

/// By position in `targets`: the positions of the `sources` that agree with that target. A target
/// is left out if one of its sources agrees with another target too.
std::map<std::size_t, std::vector<std::size_t>> loose_matches(std::span<const Case> targets,
                                                              std::span<const Case> sources);

/// Adds the dimensions that only one of the two has.
void unshared_keys(const Case& a, const Case& b, std::set<std::string>& keys);

std::string loose_note(std::size_t cases, const std::set<std::string>& keys);

}  // namespace tokgate
