#include "gate/plugin_tools.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "disk/folder.hpp"
#include "disk/writing.hpp"
#include "draft/draft.hpp"
#include "input/bytes.hpp"
#include "input/encoding.hpp"
#include "input/run_files.hpp"
#include "verify/manners.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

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

// The lines that a plugin makes results of already.
std::vector<LineSpan> known_lines(const std::string& sample, const SessionOptions& options) {
  std::vector<Explanation> explanations;
  Session session(options);
  session.explain_to(explanations);
  try {
    session.read_files({sample});
  } catch (const Error&) {
    return {};
  }
  std::vector<LineSpan> known;
  for (const auto& [id, claim] : explanations.front().claims) {
    if (claim.results > 0) append_range(known, claim.lines.spans);
  }
  return known;
}

Sample sample_of(const RunFile& run) {
  // Each is read dozens of times.
  constexpr std::size_t max_mib = 32;
  File file = File::open(run.path);
  std::string content;
  read_blocks(file, [&](std::string_view block) {
    require_at_most(max_mib, content.append(block).size(), file.name());
  });
  return {file.name(), decoded(content)};
}

}  // namespace

void start_plugin(PluginProject& project, const std::string& templates) {
  project.id = id_for(project.folder);
  const auto text_of = [&](const std::string& name) {
    return read_file(templates + "/" + name, 1);
  };
  const char* build =
      project.is_compiled()
          ? "tokgate_add_plugin({0}-plugin {1} NAME {0})\nset(plugin $<TARGET_FILE:{0}-plugin>)"
          : "# There is nothing to build. This file only has the tests.\n"
            "set(plugin \"${{CMAKE_CURRENT_SOURCE_DIR}}/{1}\")";
  const Fields languages{{"yaml", "NONE"}, {"c", "C"}, {"cpp", "CXX"}};
  const Fields values{{"@ID@", project.id},
                      {"@BUILD@", fmt::format(fmt::runtime(build), project.id, project.source())},
                      {"@LANGUAGE@", *languages.find(project.language)},
                      {"@EXPECTED@", std::string(sdk::trim(text_of(project.kind + ".expected")))}};
  Fields files{{project.source(), text_of(project.kind + "." + project.language)},
               {"sample.log", text_of(project.kind + ".log")},
               {"CMakeLists.txt", text_of("CMakeLists.txt.in")}};
  for (auto& file : files) {
    for (const auto& [key, value] : values) boost::algorithm::replace_all(file.second, key, value);
  }
  write(project.folder, files);
  project.files = keys_of(files);
}

SessionOptions draft_plugin(PluginProject& project, const std::string& templates,
                            const std::string& sample, SessionOptions options) {
  if (sample == "-" || is_folder(sample))
    throw Error({display_name(sample)}, "--from needs one file", "name a typical one");
  project.id = id_for(project.folder);
  project.language = "yaml";
  options.policy = "default";
  write(project.folder,
        {{project.source(), draft_format(project.id, sample, known_lines(sample, options),
                                         load_vocabulary(templates + "/names.yaml"))}});
  options.plugin_places.push_back({project.folder / project.source(), "--from"});
  options.formats = {project.id};
  return options;
}

Verified verify_plugin(std::string path, const std::vector<std::string>& samples,
                       std::vector<PluginPlace> places) {
  if (is_folder(path)) {
    std::vector<std::string> files = list_files(path, Depth::flat);
    std::erase_if(files, [](const std::string& file) { return !is_plugin_name(file); });
    if (files.size() != 1)
      throw Error({path}, "this folder holds " + counted(files.size(), "plugin"),
                  "name the library or the YAML file");
    path = files.front();
  }
  if (std::error_code ignored; !fs::is_regular_file(path, ignored))
    throw Error({path}, "there is no such file", "name the library that was built, or a YAML file");
  const std::vector<Sample> contents = mapped(run_files(samples), sample_of);
  places.push_back({path, "verify"});

  const MannersWatch manners;
  const Plugins plugins = load_plugins(places);
  const Plugin& plugin = *std::ranges::find_if(
      plugins.all, [&](const Plugin& loaded) { return is_same_file(loaded.path, path); });
  std::vector<Check> checks = verify(plugin, plugins, contents);
  const std::string complaint = manners.complaint();
  checks.push_back({"manners", complaint.empty() ? Grade::ok : Grade::failed,
                    complaint.empty()
                        ? "left standard output, the locale and the working directory alone"
                        : complaint});
  return {fmt::format("{} {} ({})", plugin.id, plugin.version, path), std::move(checks)};
}

}  // namespace tokgate
