// The kinds of report on a verdict.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "model/finding.hpp"
#include "report/style.hpp"

namespace tokgate {

std::string text_report(const Report& report, const Style& style);
std::string json_report(const Report& report, const Style& style);

std::string markdown_report(const Report& report, const Style& style);
std::string junit_report(const Report& report, const Style& style);
std::string codequality_report(const Report& report, const Style& style);
std::string csv_report(const Report& report, const Style& style);
std::string html_report(const Report& report, const Style& style);

/// Leaves out rows, the least important first, until it has at most that many bytes.
std::string markdown_within(const Report& report, std::size_t bytes);

struct ReportKind {
  std::string_view name;
  std::string (*render)(const Report&, const Style&);
};

inline constexpr std::array report_kinds{ReportKind{"text", text_report},
                                         ReportKind{"json", json_report},
                                         ReportKind{"markdown", markdown_report},
                                         ReportKind{"junit", junit_report},
                                         ReportKind{"codequality", codequality_report},
                                         ReportKind{"csv", csv_report},
                                         ReportKind{"html", html_report}};

}  // namespace tokgate
