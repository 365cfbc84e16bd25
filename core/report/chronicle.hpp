// What `history`, `baseline show` and `baseline list` print.
#pragma once

#include <span>
#include <string>

#include "model/chronicle.hpp"
#include "report/reports.hpp"

namespace tokgate {

/// A file of a baseline.
struct RecordSummary {
  Origin origin;
  std::string kind;
  std::size_t results = 0;
  std::string decision;  ///< Why it was accepted, or what it retires or renames.
};

std::string history_text(const Chronicle& chronicle, const Style& style);
std::string history_html(const Chronicle& chronicle);
std::string levels_text(const Chronicle& chronicle, const Style& style);
std::string inventory_text(const Chronicle& chronicle, std::span<const RecordSummary> records,
                           const Style& style);

enum class Detail { levels, points };

std::string chronicle_json(const Chronicle& chronicle, Detail detail);
std::string inventory_json(const Chronicle& chronicle, std::span<const RecordSummary> records);

}  // namespace tokgate
