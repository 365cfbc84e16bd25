// lighteval's JSON. Each score is a result. Its table goes to lm-eval, whose header it has.
#include <string>

#include "tokgate/engines/scores.hpp"
#include "tokgate/fields.hpp"
#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

constexpr std::array fields{
    field::model("model_name"),
    field::model("model_config.model_name"),
    field::option("model_dtype", "dtype"),
    field::option("model_config.dtype", "dtype"),
    field::option("model_config.revision", "revision"),
    field::option("model_config.generation_parameters.temperature", "temperature"),
    field::dimension("max_samples", "limit")};

class Lighteval {
 public:
  static constexpr std::array metric_names{"accuracy", "perplexity", "score", "*"};

  explicit Lighteval(Output out) : out_(out) {}

  bool json(Value report) const {
    const Value config = report["config_general"];
    if (!config.is_object() || !report["results"].is_object()) return false;
    for (const Value task : report["results"]) {
      for (const Value figure : task) {
        if (figure.key().ends_with("_stderr") || !figure.is_number()) continue;
        const Result result = summarise(out_, figure.line(), config, fields);
        scores::name_lighteval_task(result, std::string(task.key()));
        scores::put(out_, result, figure.key(), figure, TOKGATE_BETTER_UNKNOWN, true);
      }
    }
    return true;
  }

  bool nested(Value report) const { return json(report); }

 private:
  Output out_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Lighteval>("lighteval", TOKGATE_VERSION, "lighteval's scores, as JSON");
}
