// The parts of a result's JSON that `show --json`, reports and baseline records have in common.
#pragma once

#include "base/json_writer.hpp"
#include "model/result.hpp"

namespace tokgate {

/// The members `format` and `dimensions`.
void write_case(JsonWriter& json, const Case& id);

/// The case, `environment`, and where they apply `invalid`, `unnamed` and `curves`.
void write_description(JsonWriter& json, const Result& result);

}  // namespace tokgate
