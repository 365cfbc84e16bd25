#include "host/call.hpp"

#include <cmath>
#include <span>

#include "base/text.hpp"
#include "input/limits.hpp"
#include "model/samples.hpp"

namespace tokgate {
namespace {

constexpr const char* no_reason = "it gave no reason";

}  // namespace

std::string_view checked(tokgate_text text) {
  if (text.data == nullptr && text.size != 0) throw AbiViolation("it passed a text at NULL");
  // No piece of input is that long, so this is a negative size or a stray one.
  if (text.size > max_json_mib << 21)
    throw AbiViolation("it passed a text of " + std::to_string(text.size) + " bytes");
  return sdk::view(text);
}

tokgate_measurement checked(const tokgate_measurement* figures) {
  if (figures == nullptr) throw AbiViolation("it passed a measurement at NULL");
  if (!TOKGATE_HAS(figures, tokgate_measurement, value))
    throw AbiViolation("it passed a measurement whose size isn't set");
  const tokgate_measurement copy = sized_copy(*figures);
  if (copy.samples == nullptr && copy.sample_count != 0)
    throw AbiViolation("it passed samples at NULL");
  checked(copy.metric);
  checked(copy.unit);
  return copy;
}

tokgate_answer checked(const tokgate_answer* answer) {
  if (answer == nullptr || !TOKGATE_HAS(answer, tokgate_answer, tokens))
    throw AbiViolation("it passed an answer at NULL, or one whose size isn't set");
  checked(answer->text);
  checked(answer->prompt);
  tokgate_answer copy = sized_copy(*answer);
  copy.size = sizeof(tokgate_answer);
  return copy;
}

Better better_of(std::uint32_t code) {
  if (code == TOKGATE_BETTER_HIGHER) return Better::higher;
  return code == TOKGATE_BETTER_LOWER ? Better::lower : Better::unknown;
}

std::optional<Measurement> measurement_of(const tokgate_measurement& figures,
                                          const MetricInfo& info) {
  Samples samples;
  samples.reserve(figures.sample_count);
  for (const double sample : std::span(figures.samples, figures.sample_count)) {
    if (is_measured(info, sample)) samples.add(sample);
  }
  Measurement measurement = samples.measurement();
  if (!std::isnan(figures.value)) {
    measurement.value = figures.value;
    if (figures.n != 0) measurement.n = figures.n;
    if (std::isfinite(figures.stddev) && figures.stddev >= 0) measurement.stddev = figures.stddev;
    if (measurement.n == 1) measurement.stddev.reset();
  } else if (samples.count() == 0) {
    return std::nullopt;
  }
  if (!is_measured(info, measurement.value)) return std::nullopt;
  measurement.line = figures.line;
  return measurement;
}

std::pair<std::string, std::optional<Measurement>> declared_measurement(
    const tokgate_measurement* given, const Plugin& plugin) {
  const tokgate_measurement figures = checked(given);
  const std::string name(sdk::view(figures.metric));
  const auto declared = plugin.metrics.find(name);
  if (declared == plugin.metrics.end())
    throw AbiViolation("it derived '" + name + "' without declaring it");
  if (figures.unit.size != 0 && sdk::view(figures.unit) != declared->second.unit)
    throw AbiViolation("it derived '" + name + "' in another unit than it declares");
  return {name, measurement_of(figures, declared->second)};
}

Call::Call(const Plugin& plugin, Source input, const char* table_name, const void* table)
    : plugin_(plugin), at_(std::move(input)), table_name_(table_name), table_(table) {
  host_.size = sizeof(tokgate_host);
  host_.abi_major = TOKGATE_ABI_MAJOR;
  host_.abi_minor = TOKGATE_ABI_MINOR;
  host_.context = this;
  host_.table = serve<&Call::find_table>;
  host_.fault = serve<&Call::take_fault>;
  host_.plugin = plugin.descriptor;
}

const void* Call::find_table(const char* name) const {
  return name != nullptr && std::strcmp(name, table_name_) == 0 ? table_ : nullptr;
}

void Call::take_fault(tokgate_text message) const {
  // Running out of memory is not blamed on the plugin.
  if (checked(message) == std::bad_alloc().what()) throw std::bad_alloc();
  throw AbiViolation(message.size == 0 ? no_reason : std::string(checked(message)));
}

void Call::fail() const {
  if (!thrown_) throw PluginFault(plugin_.path, at_, no_reason);
  try {
    std::rethrow_exception(thrown_);
  } catch (const AbiViolation& violation) {
    throw PluginFault(plugin_.path, at_, violation.what());
  } catch (const Error& error) {
    throw Error(error.source(), error.what() + attribution(plugin_), error.advice());
  }
}

std::string attribution(const Plugin& plugin) {
  return plugin.is_bundled() ? "" : " (as read by " + plugin.path + ")";
}

}  // namespace tokgate
