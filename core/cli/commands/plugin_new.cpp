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
#include "draft/draft.hpp"
#include "gate/listing.hpp"
#include "report/common/page.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

constexpr Option kind_option{"kind", "format|metric",
                             "It reads logs, or derives figures from results. Default: format"};
constexpr Option language_option{"language", "cpp|c|yaml", "yaml needs no compiler. Default: cpp"};
constexpr Option from_option{"from", "FILE", "Draft a YAML format that reads this sample"};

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

std::string template_path(const std::string& name) {
  return fmt::format("{}/{}/{}", installation_prefix(), TOKGATE_TEMPLATE_DIR, name);
}

std::string filled(const std::string& name, const Fields& values) {
  std::string text = read_file(template_path(name), 1);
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
    if (claim.results > 0)
      known.insert(known.end(), claim.lines.spans.begin(), claim.lines.spans.end());
  }
  return known;
}

ExitCode create_from(Project project, const Arguments& arguments) {
  if (project.kind != "format" || (arguments.has(language_option) && project.is_compiled()))
    throw Error("--from drafts a format in YAML", "leave out --kind and --language");
  const std::string sample = arguments.value(from_option);
  if (sample == "-" || is_folder(sample))
    throw Error({display_name(sample)}, "--from needs one file", "name a typical one");
  project.language = "yaml";
  SessionOptions options = session_options(arguments);
  options.policy = "default";
  const std::string path = project.folder / project.source();
  write(project.folder,
        {{project.source(), draft_format(project.id, sample, known_lines(sample, options),
                                         load_vocabulary(template_path("names.yaml")))}});

  const Style style = style_of(arguments, STDOUT_FILENO);
  Page page(style);
  page.paragraph({fmt::format("Wrote {}. It reads:", path), Tone::bold});
  write_standard_output(page.text() + "\n");
  options.plugin_places.push_back({path, "--from"});
  options.formats = {project.id};
  Session session(options);
  const Run run = session.read({sample});
  write_standard_output(text_listing(listing_of(session, run), style));

  Page steps(style);
  steps.paragraph(
      {fmt::format("Check its cases and metrics; its comments list what was left out. To use it, "
                   "add `--plugin-dir "
                   "{}` to a command, or `plugins: [{}]` to your policy.",
                   shell_quoted(project.folder.string()), path)});
  write_standard_output("\n" + steps.text());
  return exit_passed;
}

ExitCode create(const Arguments& arguments) {
  const Style style = style_of(arguments, STDOUT_FILENO);
  const std::string& folder = arguments.operands.front();
  const Project project{folder, id_for(folder), choice(arguments, kind_option),
                        choice(arguments, language_option)};
  if (arguments.has(from_option)) return create_from(project, arguments);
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
  return {
      .name = "plugin new",
      .operands = "DIR",
      .min_operands = 1,
      .max_operands = 1,
      .summary = "Start a plugin of your own",
      .description =
          "With --from it drafts a mapping for a sample, and prints what that reads. Otherwise it "
          "writes a small project that works, with a sample log and a test. The plugin is "
          "named after DIR, which must be new or empty.",
      .options = {from_option, kind_option, language_option, option::color},
      .examples = {{"A format for your own table or JSON",
                    "tokgate plugin new my-table --from results.csv"},
                   {"A format of patterns for lines", "tokgate plugin new acme --language yaml"},
                   {"A metric in C++",
                    "tokgate plugin new token-cost --kind metric --language cpp"}},
      .run = create};
}

}  // namespace tokgate
