// GitLab's Code Quality report: what is wrong, without the passes.
#include <fmt/format.h>

#include <map>

#include "base/digest.hpp"
#include "base/json_writer.hpp"
#include "report/common/escapes.hpp"
#include "report/verdict/phrases.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {
namespace {

class Entries {
 public:
  explicit Entries(const Style& style) : style_(style) { json_.begin_array(); }

  /// GitLab shows an entry as new if the target branch had none with that `identity`.
  void add(std::string_view check, std::string_view severity, const std::string& identity,
           std::string_view description, const Source& source) {
    json_.begin_object().set("description", one_line(shortened(description, 1000)));
    json_.set("check_name", "tokgate/" + one_line(check)).set("severity", severity);
    json_.set("fingerprint",
              fmt::format("{:016x}", digest(fmt::format("{} {}", identity, uses_[identity]++))));
    json_.key("location")
        .begin_object()
        .set("path",
             source.file.empty() ? "tokgate.yaml" : one_line(repository_path(source.file, style_)));
    json_.key("lines").begin_object().set("begin", std::max<std::uint64_t>(1, source.line));
    json_.end().end().end();
  }

  std::string finish() { return json_.end().finish(); }

 private:
  const Style& style_;
  JsonWriter json_{1};
  std::map<std::string, std::size_t> uses_;
};

std::string_view severity_of(const Finding& finding) {
  if (finding.blocking) return finding.status == Status::invalid ? "critical" : "major";
  return finding.status == Status::new_ ? "info" : "minor";
}

}  // namespace

std::string codequality_report(const Report& report, const Style& style) {
  Entries entries(style);
  if (report.error) {
    entries.add("error", "blocker", report.error->what(),
                "The verdict is error: " + error_text(*report.error), report.error->source());
  }
  for (const Finding* finding : distinct(report)) {
    if (finding->status >= Status::improved) continue;
    const std::string_view status = to_text(finding->status);
    const std::string rule = rule_of(*finding);
    entries.add(rule.empty() ? status : rule, severity_of(*finding),
                fmt::format("{} {} {}", fingerprint_of(finding->id),
                            is_whole_case(*finding) ? "" : finding->metric, status),
                fmt::format("{} {}: {}", uppercase(status),
                            shortened(case_name(finding->id, report.keys), 300), lead_of(*finding)),
                finding->source);
  }
  for (const Warning& warning : report.warnings)
    entries.add("warning", "minor", warning.message, warning.message, warning.source);
  return entries.finish();
}

}  // namespace tokgate
