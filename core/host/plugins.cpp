#include "host/plugins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "disk/folder.hpp"
#include "host/loading.hpp"
#include "process/watch.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

std::string extension_of(std::string_view file) {
  return sdk::lowercase(fs::path(file).extension().string());
}

bool is_yaml(std::string_view file) { return sdk::is_among(extension_of(file), {".yaml", ".yml"}); }

// Libraries come first, since one of them may serve a YAML file beside it.
std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> files = list_files(folder, Depth::flat);
  std::erase_if(files, [](const std::string& file) { return !is_plugin_name(file); });
  std::stable_partition(files.begin(), files.end(),
                        [](const std::string& file) { return !is_yaml(file); });
  return files;
}

void add(Plugin plugin, PluginsById& by_id, std::vector<Warning>& warnings) {
  Plugin& slot = by_id[plugin.id];
  if (slot.path == plugin.path || is_same_file(slot.path, plugin.path)) return;
  if (!slot.path.empty()) {
    warnings.push_back({slot.is_bundled()
                            ? fmt::format("this plugin replaces the bundled '{}'", plugin.id)
                            : fmt::format("this plugin '{}' replaces {}", plugin.id, slot.path),
                        {plugin.path}});
  }
  plugin.replaces = slot.path;
  // These words shape the names of stored cases. A plugin for an older ABI can't declare any, so it
  // keeps those of the plugin that it replaces.
  if (plugin.words.empty()) plugin.words = std::move(slot.words);
  slot = std::move(plugin);
}

std::string nature_of(const MetricInfo& info) {
  return fmt::format("{} and {}", info.unit.empty() ? "no unit" : "the unit " + info.unit,
                     info.better == Better::unknown
                         ? "no better direction"
                         : fmt::format("{} as better", to_text(info.better)));
}

// In the order of loading, so that a conflict is blamed on the later plugin.
Catalog catalog_of(const std::vector<Plugin>& plugins) {
  std::map<std::size_t, const Plugin*> in_order;
  for (const Plugin& plugin : plugins) in_order[plugin.load_order] = &plugin;
  Catalog catalog;
  std::map<std::string_view, std::string_view> owners;
  for (const auto& entry : in_order) {
    const Plugin& plugin = *entry.second;
    for (const auto& [name, info] : plugin.metrics) {
      const MetricInfo& known = catalog.emplace(name, info).first->second;
      const std::string_view owner = owners.emplace(name, plugin.id).first->second;
      if (known.unit == info.unit && known.better == info.better) continue;
      throw Error({plugin.path},
                  fmt::format("it declares '{}' with {}, but the plugin '{}' does with {}", name,
                              nature_of(info), owner, nature_of(known)),
                  "convert the figures and leave the declaration out, or use another name");
    }
  }
  return catalog;
}

// A misspelt name would be a metric that no rule gates.
void require_known_metrics(const Plugin& plugin, const Catalog& catalog) {
  for (const auto& [name, line] : plugin.metric_lines) {
    if (catalog.contains(name)) continue;
    throw Error({plugin.path, line}, fmt::format("no plugin declares its metric '{}'", name),
                fmt::format("for a new metric, give it a `unit` or `better`. For a known one: {}",
                            suggest(name, keys_of(catalog))));
  }
}

}  // namespace

bool is_plugin_name(std::string_view file) {
  return sdk::is_among(extension_of(file), {".so", ".dylib"}) || is_yaml(file);
}

Plugins load_plugins(const std::vector<PluginPlace>& places) {
  Plugins plugins;
  PluginsById by_id;
  std::vector<std::string> third_party;
  std::size_t loaded = 0;
  for (const PluginPlace& place : places) {
    std::error_code ignored;
    const bool is_named = place.tree != nullptr || fs::is_regular_file(place.path, ignored);
    const std::vector<std::string> files =
        is_named ? std::vector{place.path} : files_in(place.path);
    if (files.empty())
      plugins.skipped.push_back({"there is no plugin directly in this folder", {place.path}});
    for (const std::string& file : files) {
      const std::string path = fs::absolute(file).lexically_normal();
      std::optional<Plugin> plugin =
          is_yaml(path) ? load_definition(path, by_id, place.tree) : load_library(path);
      if (!plugin && is_named) {
        throw Error(
            {path}, "this YAML file defines no plugin",
            "compare its first key with what `tokgate plugin new DIR --language yaml` writes");
      }
      if (!plugin) {
        plugins.skipped.push_back(
            {"it was skipped, since it has no key that marks it as a plugin", {path}});
        continue;
      }
      plugin->origin = place.origin;
      plugin->load_order = loaded++;
      if (!plugin->is_bundled() && !is_yaml(path)) {
        third_party.push_back(path);
        name_suspects(sdk::join(third_party, ", "));
      }
      add(std::move(*plugin), by_id, plugins.warnings);
    }
  }
  for (auto& entry : by_id) plugins.all.push_back(std::move(entry.second));
  plugins.metrics = catalog_of(plugins.all);
  for (const Plugin& plugin : plugins.all) {
    require_known_metrics(plugin, plugins.metrics);
    plugins.engine_settings.emplace(plugin.id, plugin.engine_settings);
  }
  return plugins;
}

}  // namespace tokgate
