#include "context/line_kind.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/charset.hpp"
#include "base/text.hpp"
#include "context/matches.hpp"

namespace tokgate {
namespace {

using sdk::is_among;

constexpr std::size_t longest_title = 300;
constexpr int innermost = 7;
constexpr const char* unit = R"((?:[a-z]+ ?/ ?(?:s|sec|op)|[a-z]+ per second|tps|[munµ]s))";

std::string_view strip(std::string_view text, std::string_view marks) {
  const std::size_t start = text.find_first_not_of(marks);
  return start == npos ? std::string_view()
                       : text.substr(start, text.find_last_not_of(marks) - start + 1);
}

bool is_generic(std::string_view title) {
  return is_among(
      sdk::lowercase(strip(title, ":*_ ")),
      {"input", "output", "result", "results", "log", "logs", "command", "details", "summary"});
}

// "me@host:~# ", "(env) me@host dir % ", "[me@host dir]$ ". What follows may hold a key.
bool has_user_prompt(std::string_view text) {
  const std::size_t at = text.find('@');
  if (at == npos || at == 0 || text.starts_with('#')) return false;
  const std::size_t end = std::min({text.find("$ "), text.find("# "), text.find("% ")});
  return end != npos && at < end && text.find(" @") > end && !sdk::is_digit(text[end - 1]);
}

bool is_shell(std::string_view text, std::string_view first) {
  if (first.starts_with("##[group]")) return true;
  if (first == text) return false;
  const bool is_path =
      first.starts_with("./") || first.starts_with("~/") || first.starts_with(".\\");
  const bool names_user = has_user_prompt(text);
  const bool is_script =
      first.starts_with('/') &&
      (first.ends_with(".sh") || first.ends_with(".py") || sdk::contains(first, "/bin/"));
  const bool is_prompt = names_user || is_script || first.ends_with('$') ||
                         is_among(first, {"%", "❯"}) || first.find_first_not_of('+') == npos;
  return is_path || is_prompt || first.starts_with("python") ||
         is_among(first,
                  {"curl", "wget", "git", "export", "sudo", "bash", "sh", "cd", "cmake", "pip"});
}

// "ggml_cuda_init: found", "main: seed = 1"
bool has_tag(std::string_view text, std::string_view first) {
  return first.ends_with(':') && first != text && sdk::is_lower(first[0]) &&
         first.find_first_of("/-") == npos;
}

// The length of a first word such as 12:30:05 or 0.05.047.678; else 0.
std::size_t stamp_length(std::string_view text) {
  static constexpr Charset of_stamps("0123456789.:,/-TZ");
  static constexpr Charset of_marks(".:,/-");
  std::size_t length = 0;
  std::size_t marks = 0;
  for (; length < text.size() && of_stamps.has(text[length]); ++length)
    marks += of_marks.has(text[length]) ? 1U : 0U;
  return length >= 8 && marks >= 2 && (length == text.size() || text[length] == ' ') ? length : 0;
}

bool is_log(std::string_view text, std::string_view first) {
  if (stamp_length(first) > 0) return first != text;
  // "======== Repacked 663 tensors". A heading has its rule on both sides.
  if (first.starts_with("====") && !text.ends_with('=')) return true;
  // PowerShell puts the program's name before its standard error.
  if (first.ends_with(".exe") && text.substr(first.size()).starts_with(" : ")) return true;
  if (first.starts_with('[')) return text.find(']') != text.size() - 1;
  // The borders of tables, levels of logging, and the lines of CI runners, BuildKit and shells.
  static const RE2 known_start(
      R"(^(?:\||\+--|\+==|[│┃┌┏├┡└]|<|//|INFO|WARN|ERROR|DEBUG|##\[|section_)"
      R"(|#\d+ (?:\[|DONE \d|CACHED$|\.\.\.$|sha256:|transferring |exporting ))"
      R"(|HEAD is now at|Script (?:started|done) on|At line:|sep=|#TYPE |Downloading |Waiting for )"
      R"(|warnings\.warn\())");
  if (matches(text, known_start)) return true;
  const bool from_function = sdk::contains(first, "_") ||
                             is_among(first, {"info:", "note:", "warning:", "error:", "usage:"});
  return (has_tag(text, first) && from_function) || sdk::contains(text, "%|");
}

ClassifiedLine heading(std::string_view text) {
  const std::size_t hashes = std::min(text.find_first_not_of('#'), text.size());
  if (hashes > 0 && text.substr(hashes).starts_with(' ')) {
    const std::string_view title =
        text.ends_with(" #") || text.ends_with("##") ? strip(text, "# ") : text.substr(hashes);
    return {LineKind::heading, strip(title, "* "), std::min(static_cast<int>(hashes), innermost)};
  }
  // "#4. Bench"
  const std::size_t end = text.find_first_not_of("0123456789", 1);
  if (hashes == 1 && end != npos && end > 1 && sdk::contains(".):", text.substr(end, 1))) {
    return {LineKind::heading, text, innermost};
  }
  // "=== fa on ==="
  const std::string_view inner = strip(text, "=-*");
  if (text.size() - inner.size() >= 4 && text.front() == text.back() && inner.starts_with(' ') &&
      inner.ends_with(' ')) {
    return {LineKind::heading, sdk::trim(inner), innermost};
  }
  return {LineKind::prose};
}

}  // namespace

[[gnu::flatten]] bool is_stamped_log(std::string_view text) {
  if (text.empty() || !sdk::is_digit(text.front())) return false;
  const std::size_t stamp = stamp_length(text);
  return stamp > 0 && stamp < text.size() && text.find('@') == npos;
}

ClassifiedLine classify(std::string_view text, const ToolWords& tools) {
  static constexpr Charset of_rules("-=*_~#. ");
  if (of_rules.covers(text) || text.starts_with("```") || text.starts_with("~~~")) {
    return {LineKind::gap};
  }
  const std::string_view first = text.substr(0, text.find(' '));
  if (is_shell(text, first) || tools.has(TOKGATE_WORD_TYPED_LINE, text)) return {LineKind::shell};
  if (tools.has(TOKGATE_WORD_LOG_LINE, text) || is_log(text, first)) return {LineKind::log};
  if (text.size() > longest_title) return {has_tag(text, first) ? LineKind::log : LineKind::prose};
  if (has_tag(text, first)) return {LineKind::tagged, text};
  ClassifiedLine line = heading(text);
  if (line.kind != LineKind::heading) {
    line.title = strip(text, text.starts_with('[') ? "[] " : "*_ ");
    if (line.title.starts_with("- ")) line.title.remove_prefix(2);
    if (line.title.starts_with('`') && line.title.ends_with('`'))
      line.title = strip(line.title, "`");
    if (line.title.empty()) return {LineKind::gap};
    const bool sentence = line.title.find_last_of(".!?") == line.title.size() - 1;
    line.kind = line.title.ends_with(':') ? LineKind::lead_in
                : sentence                ? LineKind::prose
                                          : LineKind::phrase;
  }
  return is_generic(line.title) ? ClassifiedLine{LineKind::gap} : line;
}

bool has_figure(std::string_view text) {
  static const RE2 figure(fmt::format(R"((?i)\d *{0}\b|\b{0}\)?[:=] *\d)", unit));
  return matches(text, figure);
}

bool has_measurement(std::string_view text) {
  static const RE2 figure(fmt::format(R"((?i)\d[.,]\d+ *(?:{}|s)\b)", unit));
  return matches(text, figure);
}

bool is_name(std::string_view title) {
  const std::size_t mark = title.find_last_of("./_");
  return !sdk::contains(title, " ") && mark != npos && mark > 0 && mark + 1 < title.size() &&
         sdk::is_letter(title[mark + 1]);
}

}  // namespace tokgate
