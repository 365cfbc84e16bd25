// The kinds of report on a verdict.
#pragma once

#include <string>

#include "model/finding.hpp"
#include "report/common/style.hpp"

namespace tokgate {

std::string text_report(const Report& report, const Style& style);
std::string json_report(const Report& report, const Style& style);

std::string markdown_report(const Report& report, const Style& style);
std::string junit_report(const Report& report, const Style& style);
std::string codequality_report(const Report& report, const Style& style);
std::string csv_report(const Report& report, const Style& style);

/// Leaves out rows, the least important first, until it has at most that many bytes.
std::string markdown_within(const Report& report, std::size_t bytes);

}  // namespace tokgate
