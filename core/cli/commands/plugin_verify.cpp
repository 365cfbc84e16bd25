#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/options.hpp"
#include "disk/folder.hpp"
#include "input/bytes.hpp"
#include "input/encoding.hpp"
#include "input/run_files.hpp"
#include "report/common/page.hpp"
#include "verify/manners.hpp"
#include "verify/verify.hpp"

namespace tokgate {
namespace {

// Each is read dozens of times.
constexpr std::size_t max_sample_mib = 32;

std::vector<Sample> samples_of(const std::vector<std::string>& paths) {
  std::vector<Sample> samples;
  for (const RunFile& run : run_files(paths)) {
    File file = File::open(run.path);
    std::string content;
    read_blocks(file, [&](std::string_view block) {
      require_at_most(max_sample_mib, content.append(block).size(), file.name());
    });
    samples.push_back({file.name(), decoded(content)});
  }
  return samples;
}

struct Verified {
  std::string title;
  std::vector<Check> checks;
};

Verified verified(const Arguments& arguments) {
  const std::string& path = arguments.operands.front();
  std::error_code ignored;
  if (is_folder(path))
    throw Error({path}, "this is a folder", "name the library or the YAML file in it");
  if (!is_regular_file(std::filesystem::status(path, ignored)))
    throw Error({path}, "there is no such file", "name the library that was built, or a YAML file");
  const std::vector<Sample> samples =
      samples_of({arguments.operands.begin() + 1, arguments.operands.end()});
  std::vector<PluginPlace> places = plugin_places(arguments);
  places.push_back({path, "verify"});

  const MannersWatch manners;
  const Plugins plugins = load_plugins(places);
  const Plugin& plugin =
      *std::find_if(plugins.all.begin(), plugins.all.end(),
                    [&](const Plugin& loaded) { return is_same_file(loaded.path, path); });
  std::vector<Check> checks = verify(plugin, plugins, samples);
  const std::string complaint = manners.complaint();
  checks.push_back({"manners", complaint.empty() ? Grade::ok : Grade::failed,
                    complaint.empty()
                        ? "left standard output, the locale and the working directory alone"
                        : complaint});
  return {fmt::format("{} {}", plugin.id, plugin.version), std::move(checks)};
}

ExitCode run(const Arguments& arguments) {
  Page page(style_of(arguments, STDOUT_FILENO));
  const auto [title, checks] = verified(arguments);
  const std::array<Cell, 4> grades{{{"ok", Tone::green},
                                    {"FAIL", Tone::red},
                                    {"skipped", Tone::yellow},
                                    {"note", Tone::yellow}}};
  const bool passed = std::none_of(checks.begin(), checks.end(),
                                   [](const Check& check) { return check.grade == Grade::failed; });
  std::vector<Row> rows;
  rows.reserve(checks.size());
  for (const Check& check : checks)
    rows.push_back(
        {grades.at(static_cast<std::size_t>(check.grade)), {check.name}, {check.detail}});
  page.paragraph(passed ? Cell{"PASS", Tone::green} : Cell{"FAIL", Tone::red}, 6,
                 {fmt::format("{} ({})", title, arguments.operands.front())});
  page.table(rows, "lll", 2);
  write_standard_output(page.text());
  return passed ? exit_passed : exit_failed;
}

}  // namespace

Command plugin_verify_command() {
  return {
      .name = "plugin verify",
      .operands = "LIBRARY [SAMPLE...]",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Check that a plugin keeps the contract",
      .description =
          "LIBRARY may be a YAML file. It checks the descriptor, reads each SAMPLE twice, in "
          "small blocks, cut and garbled, and tries foreign input. Exits 1 if a check fails, "
          "and 2 if the plugin can't be loaded, crashes or hangs.",
      .options = {option::color, option::plugin_dir},
      .examples = {{"Before you share it", "tokgate plugin verify acme/acme.yaml acme/sample.log"}},
      .run = run};
}

}  // namespace tokgate
