#include <fmt/format.h>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "report/common/json_parts.hpp"
#include "report/common/page.hpp"
#include "report/setup/setup.hpp"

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
    if (!contains(names, entry.first)) names.push_back(entry.first);
  }
  return names;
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

}  // namespace

std::string plugins_json(const Plugins& plugins) {
  JsonWriter json;
  json.begin_object().key("plugins").begin_array();
  for (const Plugin& plugin : plugins.all) {
    json.begin_object().set("id", plugin.id).set("kind", kind_of(plugin));
    json.set("version", plugin.version).set("path", plugin.path).set("origin", plugin.origin);
    json.set_or_null("replaces", plugin.replaces).set_or_null("served_by", plugin.served_by);
    json.set("summary", plugin.summary).set("metrics", metrics_of(plugin));
    json.set("declares", keys_of(plugin.metrics)).end();
  }
  json.end().key("skipped").begin_array();
  for (const Warning& skipped : plugins.skipped) json.add(skipped.source.file);
  json.end();
  write_warnings(json, plugins.warnings);
  return json.end().finish();
}

std::string plugins_text(const Plugins& plugins, const Style& style) {
  std::vector<const Plugin*> ordered = pointers_to(plugins.all);
  // What was dropped in comes last, where the eye is.
  std::ranges::stable_sort(ordered, [](const Plugin* a, const Plugin* b) {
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
  page.warnings(plugins.warnings);
  return page.text();
}

std::string started_text(const PluginProject& project, const std::string& prefix,
                         const Style& style) {
  const std::string folder = project.folder;
  const std::string sample = project.folder / "sample.log";
  const std::string build = project.folder / "build";
  Page page(style);
  page.paragraph({fmt::format("Wrote the {} plugin '{}' in {}: {}.", project.kind, project.id,
                              folder, sdk::join(project.files, ", ")),
                  Tone::bold});
  if (project.replaces_bundled)
    page.paragraph({"A bundled plugin has that id. Wherever this one is loaded, it replaces it.",
                    Tone::yellow});
  page.paragraph(
      {fmt::format("It works as it is. Put your own log in sample.log, edit {}, and try it:",
                   project.source())});
  page.gap();
  const auto step = [&](const std::vector<std::string>& words) { page.command(words, 2); };
  if (project.is_compiled()) {
    step({"cmake", "-S", folder, "-B", build, "-DCMAKE_PREFIX_PATH=" + prefix});
    step({"cmake", "--build", build});
    step({"ctest", "--test-dir", build, "--output-on-failure"});
  } else {
    step({"tokgate", "plugin", "verify", project.folder / project.source(), sample});
  }
  step({"tokgate", "show", sample, "--plugin-dir", project.is_compiled() ? build : folder,
        "--explain"});
  if (const std::string manual = prefix + "/share/doc/tokgate/docs/plugins.md";
      disk().has(manual)) {
    page.gap();
    page.paragraph({"The manual is " + manual});
  }
  return page.text();
}

std::string drafted_text(const PluginProject& project, const std::string& listing,
                         const Style& style) {
  const std::string path = project.folder / project.source();
  Page head(style);
  head.paragraph({fmt::format("Wrote {}. It reads:", path), Tone::bold});
  Page foot(style);
  foot.paragraph(
      {fmt::format("Check its cases and metrics; its comments list what was left out. To use it, "
                   "add `--plugin-dir {}` to a command, or `plugins: [{}]` to your policy.",
                   shell_quoted(project.folder.string()), path)});
  return fmt::format("{}\n{}\n{}", head.text(), listing, foot.text());
}

std::string verified_text(const Verified& verified, const Style& style) {
  const std::array<Cell, 4> grades{{{"ok", Tone::green},
                                    {"FAIL", Tone::red},
                                    {"skipped", Tone::yellow},
                                    {"note", Tone::yellow}}};
  const auto row_of = [&](const Check& check) {
    return Row{grades.at(static_cast<std::size_t>(check.grade)), {check.name}, {check.detail}};
  };
  Page page(style);
  page.paragraph(verified.passed() ? Cell{"PASS", Tone::green} : Cell{"FAIL", Tone::red}, 6,
                 {verified.title});
  page.table(mapped(verified.checks, row_of), "lll", 2);
  return page.text();
}

}  // namespace tokgate
