// Keeps secrets out of results and messages, by their names and by their shapes.
#pragma once

#include <string>
#include <string_view>

namespace tokgate {

/// Whether a flag or a variable of this name holds a secret.
bool names_secret(std::string_view name);

/// The same, for names that people choose freely, where `key` or `pass` may mean anything.
bool surely_names_secret(std::string_view name);

/// Such as 0, on or false.
bool is_switch_value(std::string_view value);

/// With "***" in place of whatever looks like a key or a password. `name` is the flag, variable or
/// dimension that has this value: it tells a revision from a key of the same shape.
std::string without_secrets(std::string_view text, std::string_view name = {});

/// Whether a shell command spells out a secret. A variable or a substitution is none.
bool holds_literal_secret(const std::string& command);

/// The first step of `without_secrets`: only what a well-known prefix or a name beside it gives
/// away. Stored titles and arguments were cut down after this step, so a change to it would rename
/// their cases.
std::string without_marked_secrets(std::string_view text);

}  // namespace tokgate
