#include "report/verdict/github.hpp"

#include <fmt/format.h>

#include "base/ranges.hpp"
#include "report/common/escapes.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate {
namespace {

constexpr std::size_t max_per_level = 10;

struct Annotation {
  std::string title;
  std::string message;
  Source source{};
};

std::string encoded(std::string_view text, std::size_t bytes, std::string_view special) {
  std::string safe;
  for (const char c : one_line(shortened(text, bytes))) {
    safe += special.find(c) == std::string_view::npos ? std::string(1, c)
                                                      : fmt::format("%{:02X}", static_cast<int>(c));
  }
  return safe;
}

std::string command(std::string_view level, const Annotation& annotation, const Style& style) {
  std::string properties = "title=" + encoded(annotation.title, 250, "%:,");
  if (annotation.source.line != 0) {
    properties += fmt::format(",file={},line={}",
                              encoded(repository_path(annotation.source.file, style), 1000, "%:,"),
                              annotation.source.line);
  }
  return fmt::format("::{} {}::{}\n", level, properties, encoded(annotation.message, 4000, "%"));
}

std::string commands(std::string_view level, std::vector<Annotation> all, const Style& style) {
  if (all.size() > max_per_level)
    all[max_per_level - 1] = {"tokgate", fmt::format("And {} more: see the job's summary.",
                                                     all.size() - max_per_level + 1)};
  std::string text;
  for (const Annotation& one : first_n(all, max_per_level)) text += command(level, one, style);
  return text;
}

}  // namespace

std::string github_annotations(const Report& report, const Style& style) {
  std::vector<Annotation> errors;
  std::vector<Annotation> warnings;
  std::vector<Annotation> notices;
  if (report.error)
    errors.push_back(
        {"tokgate could not judge", error_text(*report.error), report.error->source()});
  for (const Finding* finding : distinct(report)) {
    if (finding->status == Status::pass) continue;
    auto& level = finding->blocking ? errors : finding->status < Status::new_ ? warnings : notices;
    // The log shows only the message, so that names the case.
    level.push_back(
        {fmt::format("tokgate: {}", to_text(finding->status)),
         shortened(case_name(finding->id, report.keys), 300) + ": " + story_of(*finding),
         finding->source});
  }
  for (const Warning& warning : report.warnings)
    warnings.push_back({"tokgate", placed(warning.source, warning.message), warning.source});
  return commands("error", errors, style) + commands("warning", warnings, style) +
         commands("notice", notices, style);
}

std::string github_outputs(const Report& report) {
  std::string text = fmt::format("verdict={}\n", to_text(report.verdict));
  for (const Status status : all_statuses)
    text += fmt::format("{}={}\n", to_text(status), count_of(report, status));
  return text + fmt::format("warnings={}\n", report.warnings.size());
}

}  // namespace tokgate
