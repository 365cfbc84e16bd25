#include "host/plugins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <filesystem>
#include <map>

#include "disk/folder.hpp"
#include "host/call.hpp"
#include "tokgate/text.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& path, const std::string& cause) {
  throw Error({path}, cause,
              "rebuild the plugin against this version's plugin.h, or take it out of the folder");
}

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

std::vector<std::string> list_of(const char* const* items) {
  std::vector<std::string> list;
  for (; items != nullptr && *items != nullptr; ++items) list.emplace_back(*items);
  return list;
}

bool is_id(std::string_view id) {
  return !id.empty() && std::all_of(id.begin(), id.end(), [](char c) {
    return sdk::is_alnum(c) || c == '-' || c == '_' || c == '.';
  });
}

Plugin described_by(const tokgate_plugin* given, const std::string& path) {
  if (given == nullptr) refuse(path, "its tokgate_plugin_entry returned no descriptor");
  const tokgate_plugin descriptor = sized_copy(*given);
  if (descriptor.abi_major != TOKGATE_ABI_MAJOR || descriptor.abi_minor > TOKGATE_ABI_MINOR) {
    refuse(path, fmt::format("it needs plugin ABI {}.{}, and this tokgate has {}.{}",
                             descriptor.abi_major, descriptor.abi_minor, TOKGATE_ABI_MAJOR,
                             TOKGATE_ABI_MINOR));
  }
  Plugin plugin;
  plugin.id = text_of(descriptor.id);
  plugin.version = text_of(descriptor.version);
  plugin.summary = text_of(descriptor.summary);
  plugin.path = path;
  plugin.derive = descriptor.derive;
  if (!is_id(plugin.id)) refuse(path, "its id must be letters, digits, '-', '_' and '.'");
  if (descriptor.format != nullptr) {
    const tokgate_format format = sized_copy(*descriptor.format);
    if (format.open == nullptr || format.read == nullptr)
      refuse(path, "its format lacks open or read");
    plugin.format = format;
    plugin.markers = list_of(format.markers);
    plugin.programs = list_of(format.programs);
  }
  for (const auto* entry = descriptor.metrics; entry != nullptr && *entry != nullptr; ++entry) {
    const tokgate_metric metric = sized_copy(**entry);
    const MetricInfo info{text_of(metric.unit), better_of(metric.better),
                          (metric.flags & TOKGATE_METRIC_POSITIVE) != 0};
    const std::string name = text_of(metric.name);
    if (name.empty() || !plugin.metrics.emplace(name, info).second) {
      refuse(path, "it declares a metric with no name, or one twice");
    }
  }
  if (!plugin.format && plugin.metrics.empty())
    refuse(path, "it has neither a format nor a metric");
  return plugin;
}

Plugin load(const std::string& path) {
  std::shared_ptr<boost::dll::shared_library> library;
  try {
    // With lazy binding, a missing symbol would end the process in the middle of a call.
    library = std::make_shared<boost::dll::shared_library>(
        path, boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
  } catch (const std::exception& error) {
    // Boost wraps the loader's message, and adds an error code that means nothing.
    const std::string_view wrapped = sdk::after(error.what(), "dlerror: ");
    const std::string_view cause = wrapped.substr(0, wrapped.rfind("): "));
    refuse(path,
           "it can't be loaded as a plugin: " + std::string(cause.empty() ? error.what() : cause));
  }
  constexpr const char* entry = "tokgate_plugin_entry";
  if (!library->has(entry))
    refuse(path, fmt::format("it is no plugin: it doesn't export {}", entry));
  Plugin plugin = described_by(library->get<const tokgate_plugin*()>(entry)(), path);
  plugin.library = library;
  return plugin;
}

void declare(const Plugin& plugin, Catalog& catalog) {
  for (const auto& [name, info] : plugin.metrics) {
    const MetricInfo& known = catalog.emplace(name, info).first->second;
    if (known.unit != info.unit || known.better != info.better) {
      throw Error(
          {plugin.path},
          fmt::format("it and another plugin declare '{}' with different units or directions",
                      name),
          "rename the metric in one of them");
    }
  }
}

}  // namespace

Plugins load_plugins(const std::vector<std::string>& folders) {
  Plugins plugins;
  std::map<std::string, Plugin> by_id;
  for (const std::string& folder : folders) {
    for (const std::string& file : list_files(folder, Depth::flat)) {
      if (!file.ends_with(".so") && !file.ends_with(".dylib")) continue;
      Plugin plugin = load(fs::absolute(file).lexically_normal());
      Plugin& slot = by_id[plugin.id];
      if (!slot.path.empty() && !is_same_file(slot.path, plugin.path)) {
        plugins.warnings.push_back(
            {fmt::format("this plugin '{}' replaces {}", plugin.id, slot.path), {plugin.path}});
      }
      slot = std::move(plugin);
    }
  }
  for (auto& entry : by_id) {
    declare(entry.second, plugins.metrics);
    plugins.all.push_back(std::move(entry.second));
  }
  return plugins;
}

std::string installation_prefix() {
  // Through links, so that one in ~/bin still finds its plugins.
  return fs::canonical(boost::dll::program_location().string()).parent_path().parent_path();
}

}  // namespace tokgate
