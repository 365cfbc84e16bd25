#include <unistd.h>

#include "cli/options.hpp"
#include "cli/session.hpp"
#include "disk/file.hpp"
#include "model/json_writer.hpp"
#include "model/wording.hpp"
#include "report/page.hpp"

namespace tokgate {
namespace {

const char* kind_of(const Plugin& plugin) { return plugin.format ? "format" : "metric"; }

std::string as_json(const Plugins& plugins) {
  JsonWriter json;
  json.begin_object().key("plugins").begin_array();
  for (const Plugin& plugin : plugins.all) {
    json.begin_object().key("id").string(plugin.id).key("kind").string(kind_of(plugin));
    json.key("version").string(plugin.version).key("path").string(plugin.path);
    json.key("summary")
        .string(plugin.summary)
        .key("metrics")
        .strings(keys_of(plugin.metrics))
        .end();
  }
  return json.end().end().finish();
}

std::string as_text(const Plugins& plugins, const Style& style) {
  std::vector<Row> rows{{{"id", Tone::dim},
                         {"kind", Tone::dim},
                         {"version", Tone::dim},
                         {"what it is for", Tone::dim}}};
  for (const bool formats : {true, false}) {
    for (const Plugin& plugin : plugins.all) {
      if (plugin.format.has_value() == formats)
        rows.push_back(
            {{plugin.id, Tone::bold}, {kind_of(plugin)}, {plugin.version}, {plugin.summary}});
    }
  }
  Page page(style.colour);
  page.table(rows, "llll");
  page.warnings(plugins.warnings, plugins.warnings.size());
  return page.text();
}

ExitCode list(const Arguments& arguments) {
  const Plugins plugins = plugins_for(arguments);
  write_standard_output(arguments.has(option::json)
                            ? as_json(plugins)
                            : as_text(plugins, style_of(arguments, STDOUT_FILENO)));
  return exit_passed;
}

}  // namespace

Command plugin_list_command() {
  return {.name = "plugin list",
          .operands = "",
          .fewest_operands = 0,
          .most_operands = 0,
          .summary = "List the format and metric plugins",
          .description =
              "They load from the installation, TOKGATE_PLUGIN_PATH and --plugin-dir, and from "
              "nowhere else. --json adds each one's path and metrics.",
          .options = {option::json, option::color, option::plugin_dir},
          .examples = {{"Which formats can be read?", "tokgate plugin list"},
                       {"Does my own plugin load?", "tokgate plugin list --plugin-dir my-plugins"}},
          .run = list};
}

}  // namespace tokgate
