#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/options.hpp"
#include "disk/file.hpp"
#include "gate/session.hpp"
#include "report/common/json_parts.hpp"
#include "report/common/page.hpp"

namespace tokgate {
namespace {

// One that serves YAML files is of the kind that their first key names.
bool is_format(const Plugin& plugin) {
  return plugin.format || (plugin.define != nullptr && !plugin.definition_key.ends_with("metric"));
}

const char* kind_of(const Plugin& plugin) { return is_format(plugin) ? "format" : "metric"; }

std::vector<std::string> metrics_of(const Plugin& plugin) {
  std::vector<std::string> names = plugin.metric_names;
  for (const auto& entry : plugin.metrics) {
    if (std::find(names.begin(), names.end(), entry.first) == names.end())
      names.push_back(entry.first);
  }
  return names;
}

std::string as_json(const Plugins& plugins) {
  JsonWriter json;
  json.begin_object().key("plugins").begin_array();
  for (const Plugin& plugin : plugins.all) {
    json.begin_object().key("id").string(plugin.id).key("kind").string(kind_of(plugin));
    json.key("version").string(plugin.version).key("path").string(plugin.path);
    json.key("origin").string(plugin.origin).key("replaces").string_or_null(plugin.replaces);
    json.key("served_by").string_or_null(plugin.served_by).key("summary").string(plugin.summary);
    json.key("metrics")
        .strings(metrics_of(plugin))
        .key("declares")
        .strings(keys_of(plugin.metrics))
        .end();
  }
  json.end().key("skipped").begin_array();
  for (const Warning& skipped : plugins.skipped) json.string(skipped.source.file);
  json.end();
  write_warnings(json, plugins.warnings);
  return json.end().finish();
}

void add_rows(std::vector<Row>& rows, const Plugin& plugin) {
  rows.push_back({{plugin.id, Tone::bold},
                  {kind_of(plugin)},
                  {plugin.version},
                  {plugin.origin},
                  {plugin.summary}});
  if (const auto metrics = metrics_of(plugin); !metrics.empty())
    rows.push_back({{}, {}, {}, {}, {"metrics: " + sdk::join(metrics, ", "), Tone::dim}});
}

std::string as_text(const Plugins& plugins, const Style& style) {
  std::vector<const Plugin*> ordered;
  ordered.reserve(plugins.all.size());
  for (const Plugin& plugin : plugins.all) ordered.push_back(&plugin);
  // What was dropped in comes last, where the eye is.
  std::stable_sort(ordered.begin(), ordered.end(), [](const Plugin* a, const Plugin* b) {
    return std::pair(a->is_bundled(), is_format(*a)) > std::pair(b->is_bundled(), is_format(*b));
  });
  std::vector<Row> rows{heading({"id", "kind", "version", "origin", "what it is for"})};
  for (const Plugin* plugin : ordered) add_rows(rows, *plugin);
  Page page(style);
  page.table(rows, "lllll");
  if (!ordered.empty() && (!ordered.back()->is_bundled() || !plugins.skipped.empty())) page.gap();
  for (const Plugin* plugin : ordered) {
    if (!plugin->is_bundled()) page.paragraph({fmt::format("{} is {}.", plugin->id, plugin->path)});
  }
  for (const Warning& skipped : plugins.skipped)
    page.paragraph({placed(skipped.source, skipped.message)});
  page.warnings(plugins.warnings, plugins.warnings.size());
  return page.text();
}

ExitCode list(const Arguments& arguments) {
  const Session session(session_options(arguments));
  const Plugins& plugins = session.plugins();
  write_standard_output(arguments.has(option::json)
                            ? as_json(plugins)
                            : as_text(plugins, style_of(arguments, STDOUT_FILENO)));
  return exit_passed;
}

}  // namespace

Command plugin_list_command() {
  return {.name = "plugin list",
          .operands = "",
          .min_operands = 0,
          .max_operands = 0,
          .summary = "List the plugins, with their origins and metrics",
          .description =
              "They load from the installation, the policy, TOKGATE_PLUGIN_PATH and --plugin-dir, "
              "and from "
              "nowhere else. A later one replaces an earlier one with the same id.",
          .options = {option::json, option::color, option::policy, option::plugin_dir},
          .examples = {{"Which formats can be read?", "tokgate plugin list"},
                       {"Does my own plugin load?", "tokgate plugin list --plugin-dir my-plugins"}},
          .run = list};
}

}  // namespace tokgate
