// What someone may have meant by words that are no part of the command line.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "cli/command.hpp"

namespace tokgate {

/// `words` name none of `commands`.
Error no_such_command(std::span<const std::string> words, std::span<const Command> commands);

std::string advice_on_option(const Command& command, const std::string& given);
std::string advice_on_lack(const Command& command, const Arguments& arguments);
std::string advice_on_surplus(const Command& command, const std::string& operand);

}  // namespace tokgate
