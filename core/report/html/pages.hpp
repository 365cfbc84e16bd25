// The HTML pages of a verdict, of `show` and of `history`.
#pragma once

#include <string>

#include "model/finding.hpp"
#include "report/listing/listing.hpp"

namespace tokgate {

std::string html_report(const Report& report, const Style& style);
std::string html_listing(const Listing& listing, const Style& style);
std::string history_html(const HistorySummary& summary);

}  // namespace tokgate
