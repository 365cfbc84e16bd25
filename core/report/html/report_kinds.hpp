// What --report can write.
#pragma once

#include <array>
#include <string_view>

#include "report/html/pages.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {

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
