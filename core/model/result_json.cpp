#include "model/result_json.hpp"

namespace tokgate {

void write_case(JsonWriter& json, const Case& id) {
  json.key("format").string(id.format).key("dimensions").fields(id.dimensions);
}

void write_description(JsonWriter& json, const Result& result) {
  write_case(json, result.id);
  json.key("environment").fields(result.environment);
  if (!result.invalid.empty()) json.key("invalid").string(result.invalid);
  if (result.unnamed) json.key("unnamed").boolean(true);
  if (result.curves.empty()) return;
  json.key("curves").begin_array();
  for (const Curve& curve : result.curves) {
    json.begin_object().key("metric").string(curve.metric).key("axis").string(curve.axis);
    json.key("x").numbers(curve.x).key("y").numbers(curve.y).end();
  }
  json.end();
}

}  // namespace tokgate
