#include "host/line_kind.hpp"

#include <algorithm>
#include <array>

#include "tokgate/text.hpp"

namespace tokgate {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t longest_title = 300;
constexpr int innermost = 7;

std::string_view strip(std::string_view text, std::string_view marks) {
  const std::size_t start = text.find_first_not_of(marks);
  return start == npos ? std::string_view()
                       : text.substr(start, text.find_last_not_of(marks) - start + 1);
}

bool is_generic(std::string_view title) {
  constexpr std::array words{"input", "output",  "result",  "results", "log",
                             "logs",  "command", "details", "summary"};
  const std::string word = sdk::lowercase(strip(title, ":*_ "));
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool is_log(std::string_view text) {
  const std::string_view first = text.substr(0, text.find(' '));
  const std::size_t digits = first.find_first_not_of("0123456789.:,/-TZ");
  const auto marks =
      std::count_if(first.begin(), first.end(), [](char c) { return !sdk::is_alnum(c); });
  if (digits == npos && marks >= 2 && first.size() >= 8 && first != text) return true;
  if (first.starts_with('[') || first.starts_with('|') || first.starts_with("##[") ||
      first.starts_with('<') || first.starts_with("//") || first.starts_with("section_") ||
      first == "$" || first == "+") {
    return true;
  }
  for (const std::string_view level : {"INFO", "WARN", "ERROR", "DEBUG", "VERB"}) {
    if (first.starts_with(level)) return true;
  }
  // "ggml_cuda_init: found", "main: seed = 1"
  const bool function = first.ends_with(':') && first != text && sdk::is_lower(first[0]) &&
                        first.find_first_of("/-") == npos;
  return function || first == "srv" || first == "slot" || sdk::contains(text, "%|");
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

ClassifiedLine classify(std::string_view text) {
  if (text.find_first_not_of("-=*_~#. ") == npos || text.starts_with("```") ||
      text.starts_with("~~~")) {
    return {LineKind::gap};
  }
  if (is_log(text)) return {LineKind::log};
  if (text.size() > longest_title) return {LineKind::prose};
  ClassifiedLine line = heading(text);
  if (line.kind != LineKind::heading) {
    line.title = strip(text, "*_ ");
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

bool is_name(std::string_view title) {
  const std::size_t mark = title.find_last_of("./_");
  return !sdk::contains(title, " ") && mark != npos && mark > 0 && mark + 1 < title.size() &&
         sdk::is_letter(title[mark + 1]);
}

}  // namespace tokgate
