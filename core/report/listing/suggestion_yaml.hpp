#pragma once

#include <string>

#include "model/suggestion.hpp"

namespace tokgate {

/// A policy file, with the measured noise in its comments.
std::string suggestion_yaml(const Suggestion& suggestion);

}  // namespace tokgate
