// Text from logs, made fit for each kind of output. All of these disarm CI commands too.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tokgate {

/// Well-formed UTF-8, with `?` for each control character and for the start of `##[`.
std::string harmless(std::string_view text);

/// The same, with a space for each line break and tab.
std::string one_line(std::string_view text);

/// At most that many bytes, of whole characters; it ends in "..." if it was cut.
std::string shortened(std::string_view text, std::size_t bytes);

/// One line for the text or a quoted attribute of XML or HTML.
std::string xml_text(std::string_view text);

/// Inline code, which GitHub and GitLab leave alone. It is safe in a table.
std::string markdown_code(std::string_view text);

/// A sentence, with each word that could be markup, a link or a mention as inline code.
std::string markdown_prose(std::string_view text);

/// One scalar, whatever it holds.
std::string yaml_text(std::string_view text);
/// A quoted cell that no spreadsheet takes for a formula.
std::string csv_text(std::string_view text);

}  // namespace tokgate
