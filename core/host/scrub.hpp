// Keeps out of dimensions what is secret, and what changes from run to run.
#pragma once

#include <string>
#include <string_view>

namespace tokgate {

/// Whether a flag or a variable of this name holds a secret.
bool names_secret(std::string_view name);

/// The same, for names that people choose freely, where `key` or `pass` may mean anything.
bool surely_names_secret(std::string_view name);

/// With "***" in place of whatever looks like a key or a password.
std::string without_secrets(std::string_view text);

/// A title without secrets, dates, times of day and build hashes.
std::string stable_title(std::string_view title);

}  // namespace tokgate
