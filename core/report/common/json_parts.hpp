#pragma once

#include <span>

#include "base/json_writer.hpp"

namespace tokgate {

/// The member `warnings`, as reports and `show` both have it.
inline void write_warnings(JsonWriter& json, std::span<const Warning> warnings) {
  json.key("warnings").begin_array();
  for (const Warning& warning : warnings) {
    json.begin_object().set("message", warning.message).set("source", warning.source).end();
  }
  json.end();
}

}  // namespace tokgate
