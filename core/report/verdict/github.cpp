#include "report/verdict/github.hpp"

#include <fmt/format.h>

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

class Level {
 public:
  explicit Level(std::string_view name) : name_(name) {}

  template <typename Make>
  void add(const Make& make) {
    if (++count_ <= max_per_level) kept_.push_back(make());
  }

  std::string commands(const Style& style) {
    if (count_ > max_per_level) {
      kept_.back() = {"tokgate", fmt::format("And {} more: see the job's summary.",
                                             count_ - max_per_level + 1)};
    }
    std::string text;
    for (const Annotation& annotation : kept_) text += command(name_, annotation, style);
    return text;
  }

 private:
  std::string_view name_;
  std::size_t count_ = 0;
  std::vector<Annotation> kept_;
};

}  // namespace

std::string github_annotations(const Report& report, const Style& style) {
  Level errors("error");
  Level warnings("warning");
  Level notices("notice");
  if (report.error) {
    errors.add([&] {
      return Annotation{"tokgate could not judge", error_text(*report.error),
                        report.error->source()};
    });
  }
  for (const Finding* finding : distinct(report)) {
    if (finding->status == Status::pass) continue;
    (finding->blocking                ? errors
     : finding->status < Status::new_ ? warnings
                                      : notices)
        .add([&] {
          // The log shows only the message, so that names the case.
          return Annotation{
              fmt::format("tokgate: {}", to_text(finding->status)),
              fmt::format("{}: {}", shortened(case_name(finding->id, report.keys), 300),
                          story_of(*finding)),
              finding->source};
        });
  }
  for (const Warning& warning : report.warnings)
    warnings.add([&] {
      return Annotation{"tokgate", placed(warning.source, warning.message), warning.source};
    });
  return errors.commands(style) + warnings.commands(style) + notices.commands(style);
}

std::string github_outputs(const Report& report) {
  std::string text = fmt::format("verdict={}\n", to_text(report.verdict));
  for (const Status status : all_statuses)
    text += fmt::format("{}={}\n", to_text(status), count_of(report, status));
  return text + fmt::format("warnings={}\n", report.warnings.size());
}

}  // namespace tokgate
