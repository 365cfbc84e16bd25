#include "cli/options.hpp"
#include "gate/plugin_tools.hpp"
#include "gate/show.hpp"
#include "report/setup/setup.hpp"

namespace tokgate {
namespace {

constexpr Option kind_option{"kind", "format|metric",
                             "It reads logs, or derives figures from results. Default: format"};
constexpr Option language_option{"language", "cpp|c|yaml", "yaml needs no compiler. Default: cpp"};
constexpr Option from_option{"from", "FILE", "Draft a YAML format that reads this sample"};

ExitCode plugin_list(const Arguments& arguments) {
  const Session session(session_options(arguments));
  return print(arguments.has(option::json) ? plugins_json(session.plugins())
                                           : plugins_text(session.plugins(), style_of(arguments)));
}

ExitCode plugin_new(const Arguments& arguments) {
  const std::string prefix = installation_prefix();
  const std::string templates = prefix + "/" TOKGATE_TEMPLATE_DIR;
  PluginProject project{arguments.operands.front(), choice_of(arguments, kind_option),
                        choice_of(arguments, language_option)};
  if (!arguments.has(from_option)) {
    start_plugin(project, templates);
    project.replaces_bundled =
        disk().has(prefix + "/" TOKGATE_PLUGIN_DIR "/" + project.id + ".so") ||
        disk().has(prefix + "/" TOKGATE_PLUGIN_DIR "/" + project.id + ".yaml");
    return print(started_text(project, prefix, style_of(arguments)));
  }
  if (project.kind != "format" || (arguments.has(language_option) && project.is_compiled()))
    throw Error("--from drafts a format in YAML", "leave out --kind and --language");
  const std::string sample = arguments.value(from_option);
  Session session(draft_plugin(project, templates, sample, session_options(arguments)));
  const Style style = style_of(arguments);
  return print(drafted_text(project, text_listing(show(session, {{sample}}), style), style));
}

ExitCode plugin_verify(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.operands;
  const Verified verified =
      verify_plugin(words.front(), {words.begin() + 1, words.end()}, plugin_places(arguments));
  print(verified_text(verified, style_of(arguments)));
  return verified.passed() ? exit_passed : exit_failed;
}

}  // namespace

Command plugin_list_command() {
  return {.name = "plugin list",
          .summary = "List the plugins, with their origins and metrics",
          .description =
              "They load from the installation, the policy, TOKGATE_PLUGIN_PATH and --plugin-dir, "
              "and from nowhere else. A later one replaces an earlier one with the same id.",
          .options = {option::json, option::color, option::policy, option::plugin_dir},
          .examples = {{"Which formats can be read?", "tokgate plugin list"},
                       {"Does my own plugin load?", "tokgate plugin list --plugin-dir my-plugins"}},
          .run = plugin_list};
}

Command plugin_new_command() {
  return {
      .name = "plugin new",
      .operands = "DIR",
      .min_operands = 1,
      .max_operands = 1,
      .summary = "Start a plugin of your own",
      .description =
          "With --from it drafts a mapping for a sample, and prints what that reads. Otherwise it "
          "writes a small project that works, with a sample log and a test. The plugin is named "
          "after DIR, which must be new or empty.",
      .options = {from_option, kind_option, language_option, option::color},
      .examples = {{"A format for your own table or JSON",
                    "tokgate plugin new my-table --from results.csv"},
                   {"A format of patterns for lines", "tokgate plugin new acme --language yaml"},
                   {"A metric in C++",
                    "tokgate plugin new token-cost --kind metric --language cpp"}},
      .run = plugin_new};
}

Command plugin_verify_command() {
  return {
      .name = "plugin verify",
      .operands = "PLUGIN [SAMPLE...]",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Check that a plugin keeps the contract",
      .description =
          "PLUGIN is a library, a YAML file, or a folder with one of those. It checks the "
          "descriptor, reads each SAMPLE twice, in small blocks, cut and garbled, and tries "
          "foreign input. Exits 1 if a check fails, and 2 if the plugin can't be loaded, crashes "
          "or hangs.",
      .options = {option::color, option::plugin_dir},
      .examples = {{"Before you share it", "tokgate plugin verify acme/acme.yaml acme/sample.log"}},
      .run = plugin_verify};
}

}  // namespace tokgate
