#include "support/reading.hpp"

#include <fstream>

#include "policy/load.hpp"
#include "read/derive.hpp"
#include "read/dispatcher.hpp"
#include "support/scratch.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test {

const Plugins& plugins() {
  static const Plugins loaded = load_plugins({{PLUGIN_DIR, bundled_origin}});
  return loaded;
}

const Formats& formats() {
  static const Formats ready = formats_of(plugins(), {}, Unchosen::muted);
  return ready;
}

Reading read(std::string_view content) {
  // Making a file takes longer than reading it, and properties read thousands.
  static const Scratch scratch;
  const std::string path = scratch.path("run.log");
  std::ofstream(path, std::ios::binary) << content;
  Reading reading = read_runs({path}, formats(), plugins());
  derive_metrics(reading.results, plugins());
  return reading;
}

std::vector<double> means(const Reading& reading, std::string_view metric) {
  std::vector<double> values;
  for (const Result& result : reading.results) {
    if (const Measurement* found = find_metric(result, metric)) values.push_back(found->value);
  }
  return values;
}

std::vector<std::string> dimension(const Reading& reading, std::string_view key) {
  std::vector<std::string> values;
  values.reserve(reading.results.size());
  for (const Result& result : reading.results)
    values.emplace_back(field(result.id.dimensions, key));
  return values;
}

std::vector<std::string> warnings(const Reading& reading) {
  std::vector<std::string> texts;
  texts.reserve(reading.warnings.size());
  for (const Warning& warning : reading.warnings)
    texts.push_back(std::to_string(warning.source.line) + ": " + warning.message);
  return texts;
}

Policy policy(std::string_view yaml) {
  const Scratch scratch;
  return load_policy(scratch.write("policy.yaml", yaml), POLICY_DIR);
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return std::string(sdk::file_name(to_text(error.source()))) + ": " + error.what() + "; " +
           error.advice();
  }
  return {};
}

}  // namespace tokgate::test
