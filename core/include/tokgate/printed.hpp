// Figures and names as people put them into a table or a bug report.
#pragma once

#include <string>
#include <string_view>

#include "tokgate/number.hpp"

namespace tokgate::sdk {

/// Three stars are a masked secret.
constexpr bool has_bold(std::string_view text) {
  // Few lines have a star at all, and one byte is found fastest.
  return text.find('*') != std::string_view::npos && contains(after(text, "**"), "**") &&
         !contains(text, "***");
}

inline std::string without_bold(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find("**")) != std::string_view::npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(at + 2);
  }
  return std::string(trim(plain.append(text)));
}

/// Without the marks of bold and of code around it, the address of a link, and footnotes.
inline std::string plain_text(std::string_view text) {
  std::string plain = has_bold(text) ? without_bold(text) : std::string(trim(text));
  if (plain.size() > 2 && plain.starts_with('`') && plain.ends_with('`'))
    plain = plain.substr(1, plain.size() - 2);
  if (const std::size_t at = plain.find("]("); plain.starts_with('[') && at != std::string::npos)
    plain = plain.substr(1, at - 1).append(after(std::string_view(plain).substr(at), ")"));
  const std::size_t start = plain.find("<sup>");
  if (const std::size_t end = plain.find("</sup>", start); end != std::string::npos)
    plain.erase(start, end + 6 - start);
  return plain;
}

/// "~92.5 ± 0.4 tok/s (+3%)" has the number 92.5, the deviation 0.4 and the unit tok/s.
struct Printed {
  std::string_view number{};  ///< Empty if it starts with none.
  std::string_view deviation{};
  std::string_view unit{};
};

inline Printed take_apart(std::string_view text) {
  for (const std::string_view about : {"~", "≈"}) {
    if (text.starts_with(about)) text = after(text, about);
  }
  if (parse_number(text)) return {text};
  Printed printed{text.substr(0, figure_length(text))};
  if (printed.number.empty() || is_letter(printed.number.back())) return {};
  text = before(text.substr(printed.number.size()), "(");
  // An encoding may have mangled the sign.
  for (const std::string_view sign : {"Â±", "±", "+/-", "+-", "\uFFFD"}) {
    if (!contains(text, sign)) continue;
    const std::string_view rest = after(text, sign);
    printed.deviation = rest.substr(0, figure_length(rest));
    text = text.starts_with(sign) ? rest.substr(printed.deviation.size()) : before(text, sign);
    break;
  }
  // A tick or a star may follow.
  while (!text.empty() && !is_alnum(text.back()) && text.back() != '%') text.remove_suffix(1);
  printed.unit = trim(text);
  return printed;
}

}  // namespace tokgate::sdk
