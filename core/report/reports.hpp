// The kinds of report on a verdict.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/finding.hpp"

namespace tokgate {

struct Style {
  bool colour = false;
  bool verbose = false;                ///< List passes too, and cut no list short.
  bool beside_standard_error = false;  ///< An error is shown there, and needn't be repeated.
};

std::string text_report(const Report& report, const Style& style);
std::string json_report(const Report& report, const Style& style);

struct ReportKind {
  std::string_view name;
  std::string (*render)(const Report&, const Style&);
};

inline constexpr std::array report_kinds{ReportKind{"text", text_report},
                                         ReportKind{"json", json_report}};

}  // namespace tokgate
