#pragma once

#include <string>
#include <string_view>

namespace tokgate {

/// The whole members that a cut or garbled JSON object starts with, closed again. It serves to
/// recognise the object, never to read its figures.
std::string json_remains(std::string_view broken);

}  // namespace tokgate
