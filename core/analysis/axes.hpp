// Finding cases that differ in one number alone.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace tokgate {

struct Family {
  /// A dimension, or for a number inside one, such as the 8 of "load/c8": "c in label".
  std::string axis;
  /// What its members share. A number inside a value is a star.
  Case shared;
  std::map<double, std::size_t> members{};  ///< Positions in `cases`, by their number.
};

/// No name is special: a harness may put its concurrency into a title.
std::vector<Family> families_in(std::span<const Case* const> cases);

}  // namespace tokgate
