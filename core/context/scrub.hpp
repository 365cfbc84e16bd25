// Keeps out of dimensions what is secret, and what changes from run to run.
#pragma once

#include <string>
#include <string_view>

#include "context/secrets.hpp"
#include "context/stable_fields.hpp"
#include "context/tool_words.hpp"

namespace tokgate {

/// A title without secrets, dates, times of day and build hashes.
std::string stable_title(std::string_view title, const ToolWords& tools);

}  // namespace tokgate
