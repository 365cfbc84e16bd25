// Scanning JSON text that may be incomplete, which a parser would refuse.
#pragma once

#include <string>
#include <string_view>

namespace tokgate {

/// The length of the JSON string that `text` starts with, quotes included; npos if it doesn't end.
std::size_t string_length(std::string_view text);

/// The offset of the last comma outside a string, or 0.
std::size_t last_comma(std::string_view json);

/// The whole members that a cut or garbled JSON object starts with, closed again. It serves to
/// recognise the object, never to read its figures.
std::string json_remains(std::string_view broken);

}  // namespace tokgate
