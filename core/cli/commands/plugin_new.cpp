#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/options.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "disk/writing.hpp"
#include "host/plugins.hpp"
#include "report/common/page.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

constexpr Option kind_option{"kind", "format|metric",
                             "It reads logs, or derives figures from results. Default: format"};
constexpr Option language_option{"language", "cpp|c|yaml",
                                 "yaml needs no compiler, and is for formats only. Default: cpp"};

struct Project {
  fs::path folder;
  std::string id;
  std::string kind;
  std::string language;

  bool is_compiled() const { return language != "yaml"; }
  std::string source() const { return is_compiled() ? "plugin." + language : id + ".yaml"; }
};

std::string choice(const Arguments& arguments, const Option& option) {
  const std::vector<std::string_view> words = sdk::split(option.value, "|");
  return std::string(words[choice_of(arguments, option, {words.begin(), words.end()})]);
}

std::string id_for(const fs::path& folder) {
  const std::string path = fs::absolute(folder).lexically_normal();
  std::string id;
  for (const char c : sdk::file_name(path)) {
    // A leading dot would hide the file, and a leading dash make it a flag.
    if (id.empty() && !sdk::is_alnum(c)) continue;
    if (sdk::is_id_character(c) || id.back() != '-') id += sdk::is_id_character(c) ? c : '-';
  }
  while (id.ends_with('-')) id.pop_back();
  if (id.empty())
    throw Error({folder}, "this name gives no id for the plugin",
                "use one with ASCII letters or digits");
  return id;
}

std::string filled(const std::string& name, const Fields& values) {
  std::string text =
      read_file(fmt::format("{}/{}/{}", installation_prefix(), TOKGATE_TEMPLATE_DIR, name), 1);
  for (const auto& [key, value] : values) boost::algorithm::replace_all(text, key, value);
  return text;
}

Fields files_of(const Project& project) {
  const std::string build = project.is_compiled()
                                ? fmt::format(
                                      "tokgate_add_plugin({0}-plugin {1} NAME {0})\nset(plugin "
                                      "$<TARGET_FILE:{0}-plugin>)",
                                      project.id, project.source())
                                : fmt::format(
                                      "# There is nothing to build. This file only has the "
                                      "tests.\nset(plugin \"${{CMAKE_CURRENT_SOURCE_DIR}}/{}\")",
                                      project.source());
  const Fields values{
      {"@ID@", project.id},
      {"@BUILD@", build},
      {"@LANGUAGE@", !project.is_compiled()    ? "NONE"
                     : project.language == "c" ? "C"
                                               : "CXX"},
      {"@EXPECTED@", std::string(sdk::trim(filled(project.kind + ".expected", {})))}};
  return {{project.source(), filled(project.kind + "." + project.language, values)},
          {"sample.log", filled(project.kind + ".log", values)},
          {"CMakeLists.txt", filled("CMakeLists.txt.in", values)}};
}

void write(const fs::path& folder, const Fields& files) {
  make_folder(folder);
  if (!list_files(folder, Depth::recursive).empty())
    throw Error({folder}, "this folder has files already, and `plugin new` overwrites nothing",
                "name a new or an empty one");
  try {
    for (const auto& [name, content] : files) create_file(folder / name, content);
  } catch (const Error&) {
    // So that it can be run again.
    for (const std::string& file : list_files(folder, Depth::flat)) remove_file(file);
    throw;
  }
}

void write_next_steps(Page& page, const Project& project) {
  const std::string sample = project.folder / "sample.log";
  const std::string build = project.folder / "build";
  const auto step = [&](const std::vector<std::string>& words) { page.command(words, 2); };
  if (project.is_compiled()) {
    step({"cmake", "-S", project.folder, "-B", build,
          "-DCMAKE_PREFIX_PATH=" + installation_prefix()});
    step({"cmake", "--build", build});
    step({"ctest", "--test-dir", build, "--output-on-failure"});
  } else {
    step({"tokgate", "plugin", "verify", project.folder / project.source(), sample});
  }
  step({"tokgate", "show", sample, "--plugin-dir",
        project.is_compiled() ? build : project.folder.string(), "--explain"});
}

ExitCode create(const Arguments& arguments) {
  const Style style = style_of(arguments, STDOUT_FILENO);
  const std::string& folder = arguments.operands.front();
  const Project project{folder, id_for(folder), choice(arguments, kind_option),
                        choice(arguments, language_option)};
  if (project.kind == "metric" && !project.is_compiled())
    throw Error("YAML can define a format, but not derive a metric", "use --language cpp or c");
  const Fields files = files_of(project);
  write(project.folder, files);

  Page page(style);
  page.paragraph({fmt::format("Wrote the {} plugin '{}' in {}: {}.", project.kind, project.id,
                              folder, sdk::join(keys_of(files), ", ")),
                  Tone::bold});
  if (fs::exists(fmt::format("{}/{}/{}.so", installation_prefix(), TOKGATE_PLUGIN_DIR, project.id)))
    page.paragraph({"A bundled plugin has that id. Wherever this one is loaded, it replaces it.",
                    Tone::yellow});
  page.paragraph(
      {fmt::format("It works as it is. Put your own log in sample.log, edit {}, and try it:",
                   project.source())});
  page.gap();
  write_next_steps(page, project);
  const std::string manual = installation_prefix() + "/share/doc/tokgate/docs/plugins.md";
  if (fs::exists(manual)) {
    page.gap();
    page.paragraph({"The manual is " + manual});
  }
  write_standard_output(page.text());
  return exit_passed;
}

}  // namespace

Command plugin_new_command() {
  return {.name = "plugin new",
          .operands = "DIR",
          .min_operands = 1,
          .max_operands = 1,
          .summary = "Start a plugin of your own",
          .description =
              "It writes a small project that works, with a sample log and a test. The plugin is "
              "named after DIR, which must be new or empty.",
          .options = {kind_option, language_option, option::color},
          .examples = {{"A format, with no compiler", "tokgate plugin new acme --language yaml"},
                       {"A metric in C++",
                        "tokgate plugin new token-cost --kind metric --language cpp"}},
          .run = create};
}

}  // namespace tokgate
