#include "report/phrases.hpp"

#include <fmt/format.h>

#include "model/wording.hpp"

namespace tokgate {

std::string quantity_text(double value, std::string_view unit) {
  return unit.empty() || unit == "count" ? figure_text(value)
                                         : figure_text(value) + " " + std::string(unit);
}

std::string size_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string headline(const Finding& finding) {
  std::string text = finding.metric;
  if (!finding.value) {
    return finding.baseline ? text + " was " + quantity_text(*finding.baseline, finding.unit)
                            : text;
  }
  text += finding.baseline ? " " + figure_text(*finding.baseline) + " -> " : " is ";
  text += quantity_text(*finding.value, finding.unit);
  if (finding.change) text += " (" + percent_text(*finding.change) + ")";
  if (finding.status == Status::new_ || finding.status == Status::improved) return text;
  const char* relation = ", beyond ";
  if (finding.limit.starts_with("min ")) relation = ", below ";
  if (finding.limit.starts_with("max ")) relation = ", above ";
  return text + (finding.status == Status::pass ? ", within " : relation) + finding.limit;
}

}  // namespace tokgate
