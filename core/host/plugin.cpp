#include "host/plugin.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "host/call.hpp"

namespace tokgate {
namespace {

[[noreturn]] void refuse(const std::string& path, const std::string& cause) {
  throw Error({path}, cause, "mend its descriptor as plugin.h says, or take it out of its folder");
}

std::string text_of(const char* text) { return text == nullptr ? "" : well_formed(text); }

std::vector<std::string> list_of(const char* const* items) {
  std::vector<std::string> list;
  for (; items != nullptr && *items != nullptr; ++items) list.emplace_back(*items);
  return list;
}

void require_abi(const tokgate_plugin& descriptor, const std::string& path) {
  if (descriptor.size < offsetof(tokgate_plugin, format))
    refuse(path, "its descriptor's size isn't set");
  if (descriptor.abi_major == TOKGATE_ABI_MAJOR && descriptor.abi_minor <= TOKGATE_ABI_MINOR)
    return;
  throw Error(
      {path},
      fmt::format("it needs plugin ABI {}.{}, and this tokgate has {}.{}", descriptor.abi_major,
                  descriptor.abi_minor, TOKGATE_ABI_MAJOR, TOKGATE_ABI_MINOR),
      "upgrade tokgate, or rebuild the plugin against this version's plugin.h");
}

OfAnswers of_answers(std::uint32_t flags) {
  if ((flags & TOKGATE_METRIC_SHARE_OF_ANSWERS) != 0) return OfAnswers::share;
  if ((flags & TOKGATE_METRIC_MEAN_OF_ANSWERS) != 0) return OfAnswers::mean;
  return (flags & TOKGATE_METRIC_AGREEMENT) != 0 ? OfAnswers::agreement : OfAnswers::none;
}

Catalog declared_in(const tokgate_metric* const* entries, const std::string& path) {
  Catalog metrics;
  for (; entries != nullptr && *entries != nullptr; ++entries) {
    const tokgate_metric metric = sized_copy(**entries);
    const Work work = (metric.flags & TOKGATE_METRIC_WORK_SENT) != 0       ? Work::sent
                      : (metric.flags & TOKGATE_METRIC_WORK_RETURNED) != 0 ? Work::returned
                                                                           : Work::none;
    const MetricInfo info{text_of(metric.unit),
                          better_of(metric.better),
                          (metric.flags & TOKGATE_METRIC_POSITIVE) != 0,
                          work,
                          of_answers(metric.flags),
                          (metric.flags & TOKGATE_METRIC_MAIN) != 0 ? metrics.size() + 1 : 0};
    const std::string name = text_of(metric.name);
    if (name.empty()) refuse(path, "it declares a metric with no name, or with no size");
    if (!metrics.emplace(name, info).second)
      refuse(path, fmt::format("it declares the metric '{}' twice", name));
  }
  return metrics;
}

}  // namespace

Plugin described_by(const tokgate_plugin* given, const std::string& path) {
  if (given == nullptr) refuse(path, "its tokgate_plugin_entry returned no descriptor");
  const tokgate_plugin descriptor = sized_copy(*given);
  require_abi(descriptor, path);
  Plugin plugin;
  plugin.id = text_of(descriptor.id);
  plugin.version = text_of(descriptor.version);
  plugin.summary = text_of(descriptor.summary);
  plugin.path = path;
  plugin.abi_minor = descriptor.abi_minor;
  plugin.descriptor = given;
  plugin.metrics = declared_in(descriptor.metrics, path);
  plugin.derive = descriptor.derive;
  plugin.definition_key = text_of(descriptor.definition_key);
  plugin.define = descriptor.define;
  if (plugin.id.empty() || !std::ranges::all_of(plugin.id, sdk::is_id_character))
    refuse(path, "its id must be letters, digits, '-', '_' and '.'");
  if (descriptor.format != nullptr) {
    const tokgate_format format = sized_copy(*descriptor.format);
    if (format.open == nullptr || format.read == nullptr)
      refuse(path, "its format lacks a size, open or read");
    plugin.format = format;
    plugin.markers = list_of(format.markers);
    plugin.programs = list_of(format.programs);
    plugin.metric_names = list_of(format.metric_names);
    plugin.engine_settings = list_of(format.engine_settings);
    for (const tokgate_word* word = format.words; word != nullptr && word->glob != nullptr; ++word)
      plugin.words.emplace(word->kind, word->glob);
  }
  if (descriptor.listener != nullptr) {
    const tokgate_listener& listener = plugin.listener.emplace(sized_copy(*descriptor.listener));
    if (listener.open == nullptr || listener.hear == nullptr || listener.finish == nullptr)
      refuse(path, "its listener lacks a size, open, hear or finish");
  }
  if (plugin.definition_key.empty() != (plugin.define == nullptr))
    refuse(path, "it has only one of definition_key and define");
  if (!plugin.format && plugin.define == nullptr && plugin.metrics.empty())
    refuse(path, "it has neither a format nor a metric");
  return plugin;
}

}  // namespace tokgate
