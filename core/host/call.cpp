#include "host/call.hpp"

#include <cmath>
#include <span>

#include "model/samples.hpp"
#include "tokgate/text.hpp"

namespace tokgate {

Better better_of(std::uint32_t code) {
  if (code == TOKGATE_BETTER_HIGHER) return Better::higher;
  return code == TOKGATE_BETTER_LOWER ? Better::lower : Better::unknown;
}

std::optional<Measurement> measurement_of(const tokgate_measurement& figures,
                                          const MetricInfo& info) {
  Samples samples;
  for (const double sample :
       std::span(figures.samples, figures.samples == nullptr ? 0 : figures.sample_count)) {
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

Call::Call(const Plugin& plugin, const char* table_name, const void* table)
    : plugin_(plugin), table_name_(table_name), table_(table) {
  host_.size = sizeof(tokgate_host);
  host_.abi_major = TOKGATE_ABI_MAJOR;
  host_.abi_minor = TOKGATE_ABI_MINOR;
  host_.context = this;
  host_.table = [](const tokgate_host* host, const char* name) {
    return serve<Call>(host, [&](const Call& call) {
      return name != nullptr && std::strcmp(name, call.table_name_) == 0 ? call.table_ : nullptr;
    });
  };
  host_.fault = [](const tokgate_host* host, tokgate_text message) {
    serve<Call>(host, [&](Call& call) { call.fault_ = sdk::view(message); });
  };
}

void Call::check(std::int32_t reply, const Source& input) const {
  if (thrown_) std::rethrow_exception(thrown_);
  if (reply < 0 || !fault_.empty())
    misbehaved(fault_.empty() ? "it gave no reason" : fault_, input);
}

void Call::misbehaved(const std::string& how, const Source& input) const {
  const std::string during = input.file.empty() ? "" : " while reading " + to_text(input);
  throw Error({plugin_.path}, "the plugin '" + plugin_.id + "' failed" + during + ": " + how,
              "report it to the plugin's authors, or take the plugin out of its folder");
}

}  // namespace tokgate
