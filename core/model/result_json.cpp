#include "model/result_json.hpp"

namespace tokgate {

void write_case(JsonWriter& json, const Case& id) {
  json.set("format", id.format).set("dimensions", id.dimensions);
}

void write_description(JsonWriter& json, const Result& result) {
  write_case(json, result.id);
  json.set("environment", result.environment);
  if (!result.invalid.empty()) json.set("invalid", result.invalid);
  if (result.unnamed) json.set("unnamed", true);
  if (result.curves.empty()) return;
  json.key("curves").begin_array();
  for (const Curve& curve : result.curves) {
    json.begin_object().set("metric", curve.metric).set("axis", curve.axis).set("x", curve.x);
    json.set("y", curve.y).end();
  }
  json.end();
}

}  // namespace tokgate
