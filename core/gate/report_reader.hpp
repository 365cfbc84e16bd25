#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/finding.hpp"

namespace tokgate {

/// Reads what `--report json` wrote. Nothing if it is some other JSON; throws if it is damaged.
std::optional<Report> parse_report(std::string_view content, const std::string& path);

}  // namespace tokgate
