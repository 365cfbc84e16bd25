// Serves the metrics that YAML files define by arithmetic. Each file becomes a plugin of its own.
#include <cmath>
#include <map>

#include "expression.hpp"
#include "tokgate/definition.hpp"

namespace {

using namespace tokgate::sdk;
using namespace tokgate::sdk::definition;
using formulas::Expression;

constexpr const char* file_key = "tokgate_metric";

using Values = std::map<std::string, double>;

struct Formula {
  std::string name;
  std::string text;
  std::string unit;
  Better better;
};

// The host hands back the descriptor that it was given, and so the formulas behind it.
struct Descriptor : tokgate_plugin {
  std::vector<Formula> formulas{};
  Values values{};
};

Figures input_of(const Results& results, std::size_t i, const std::string& name,
                 const Values& fallbacks) {
  if (const Figures metric = results.get(i, name); !std::isnan(metric.value)) return metric;
  if (const std::string_view value = results.dimension(i, name); !value.empty())
    return {.value = parse_plain(value).value_or(not_measured)};
  const auto found = fallbacks.find(name);
  return {.value = found == fallbacks.end() ? not_measured : found->second};
}

// Propagates one input's deviation by a finite difference. With two noisy inputs the result has
// none, since their correlation is unknown.
Figures evaluate(Expression& expression, const std::map<std::string, Figures>& inputs) {
  for (auto& [name, value] : expression.inputs) {
    value = inputs.at(name).value;
    if (std::isnan(value)) return {};
  }
  Figures derived{.value = expression.value()};
  int noisy = 0;
  for (auto& [name, value] : expression.inputs) {
    constexpr double step = 1e-3;
    const Figures& input = inputs.at(name);
    derived.line = std::max(derived.line, input.line);
    if (!(input.stddev > 0)) continue;
    value += step * input.stddev;
    derived.stddev =
        ++noisy == 1 ? std::abs(expression.value() - derived.value) / step : not_measured;
    derived.n = noisy == 1 ? input.n : 0;
    value = input.value;
  }
  return derived;
}

void derive(const Descriptor& plugin, const Results& results) {
  std::deque<Expression> expressions;
  for (const Formula& formula : plugin.formulas) expressions.emplace_back(formula.text);
  for (std::size_t i = 0; i < results.size(); ++i) {
    std::map<std::string, Figures> known;
    for (std::size_t k = 0; k < expressions.size(); ++k) {
      for (const auto& input : expressions[k].inputs)
        known.try_emplace(input.first, input_of(results, i, input.first, plugin.values));
      const std::string& name = plugin.formulas[k].name;
      results.put(i, name, known[name] = evaluate(expressions[k], known));
    }
  }
}

Formula formula_of(Value entry) {
  allow_keys(entry, {"formula", "unit", "better"});
  const Value text = entry["formula"];
  if (!text)
    fail(entry, "this metric has no formula", "add one, as in 'formula: 1000 / decode_tps'");
  try {
    if (Expression(text_of(text)).inputs.empty())
      fail(text, "this formula names no metric", "use one, as in '1000 / decode_tps'");
  } catch (const std::invalid_argument& error) {
    fail(text, std::string("this is no valid formula: ") + error.what(),
         "use names, numbers with a decimal point, + - * / ^, brackets, min, max, abs and log");
  }
  return {std::string(entry.key()), text_of(text), text_of(entry["unit"]),
          better_of(entry["better"])};
}

class Served {
 public:
  explicit Served(Value document)
      : head_(head_of(document, file_key)), descriptor_{detail::descriptor("", "", "")} {
    allow_keys(document, {file_key, "id", "version", "summary", "values", "metrics"});
    for (const Value entry : document["values"]) {
      const std::optional<double> value = parse_plain(text_of(entry));
      if (!value) fail(entry, "this value is no plain number", "write it as in 'price: 2.5'");
      descriptor_.values.emplace(entry.key(), *value);
    }
    if (!document["metrics"].is_object() || document["metrics"].size() == 0)
      fail(document["metrics"].otherwise(document), "it derives no metric",
           "add one, as in 'metrics: {ms_per_token: {formula: 1000 / decode_tps}}'");
    for (const Value entry : document["metrics"]) descriptor_.formulas.push_back(formula_of(entry));
    for (const Formula& formula : descriptor_.formulas)
      metrics_.push_back(&declared_.emplace_back(declare(
          formula.name.c_str(), formula.unit.c_str(), formula.better, Zero::is_a_value, nullptr)));
    metrics_.push_back(nullptr);
    head_.describe(descriptor_);
    descriptor_.abi_minor = 1;
    descriptor_.metrics = metrics_.data();
    descriptor_.derive = [](const tokgate_host* host) noexcept {
      return detail::guarded(host, [&] {
        derive(*static_cast<const Descriptor*>(host->plugin), Results(host));
        return TOKGATE_OK;
      });
    };
  }
  Served(const Served&) = delete;
  Served& operator=(const Served&) = delete;

  const tokgate_plugin* descriptor() const { return &descriptor_; }

 private:
  Head head_;
  Descriptor descriptor_;
  std::deque<tokgate_metric> declared_;
  std::vector<const tokgate_metric*> metrics_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  static tokgate_plugin plugin =
      detail::descriptor("formulas", TOKGATE_VERSION, "serves the metrics that YAML files define");
  plugin.abi_minor = 1;
  plugin.definition_key = file_key;
  plugin.define = define<Served>;
  return &plugin;
}
