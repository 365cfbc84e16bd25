// Takes out of a result's fields what is secret, and what differs at every launch. New readings
// and stored records both pass through here, which is what keeps them matching.
#pragma once

#include <string>
#include <string_view>

#include "context/tool_words.hpp"

namespace tokgate {

/// Whether a flag, a variable or a key of the environment is a seed, a port, a counter or a date.
bool differs_at_every_launch(std::string_view name, std::string_view value);

/// Arguments or variables, between single spaces, without secrets, seeds, ports and build numbers.
std::string stable_arguments(std::string_view arguments);

/// The value of a dimension, or of a key of the environment. Cleaning it again changes nothing.
std::string stable_value(std::string_view key, std::string_view value);

/// A title without secrets, dates, times of day and build hashes.
std::string stable_title(std::string_view title, const ToolWords& tools);

}  // namespace tokgate
