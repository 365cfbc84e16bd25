// Which files in a command's folders a report may take the place of.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tokgate {

/// Whether `file` is, or would be, in `folder` or below it.
bool lies_in(const std::string& file, const std::string& folder);

/// Throws if `command` would read `file` from a folder among `inputs`, unless it is the report of
/// an earlier run of that command.
void require_no_input(const std::string& file, const std::vector<std::string>& inputs,
                      std::string_view command);

}  // namespace tokgate
