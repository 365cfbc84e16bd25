#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/options.hpp"
#include "disk/folder.hpp"
#include "host/plugins.hpp"
#include "report/common/page.hpp"

namespace tokgate {
namespace {

void write_examples(Page& page, std::span<const Example> examples) {
  page.gap();
  page.paragraph({"Examples:"});
  for (const Example& example : examples) {
    page.paragraph({fmt::format("# {}", example.purpose)}, 2);
    page.paragraph({std::string(example.command)}, 2);
  }
}

}  // namespace

std::string help_text(const Command& command) {
  Page page(style_of({}));
  page.paragraph({fmt::format("Usage: tokgate {} {}{}", command.name,
                              command.options.empty() ? "" : "[OPTION...] ", command.operands)});
  page.gap();
  page.paragraph({fmt::format("{}. {}", command.summary, command.description)});
  page.gap();
  if (!command.options.empty()) page.paragraph({"Options:"});
  std::vector<Row> rows;
  rows.reserve(command.options.size());
  for (const Option& option : command.options) {
    rows.push_back({{fmt::format("--{} {}", option.name, option.value)},
                    {fmt::format("{}{}", option.help, option.repeatable ? " (repeatable)" : "")}});
  }
  page.table(rows, "ll", 2);
  write_examples(page, command.examples);
  return page.text();
}

std::string overview_text(std::span<const Command> commands) {
  Page page(style_of({}));
  page.paragraph({"Usage: tokgate COMMAND [OPTION...]"});
  page.gap();
  page.paragraph(
      {"A regression gate for LLM inference. It reads benchmark logs, compares them with a stored "
       "baseline under a policy, and fails when the change is real."});
  page.gap();
  page.paragraph({"Commands:"});
  std::vector<Row> rows;
  std::vector<Example> examples;
  for (const Command& command : commands) {
    rows.push_back({{std::string(command.name)}, {std::string(command.summary)}});
    if (!command.operands.empty() && command.name.find(' ') == std::string_view::npos)
      examples.push_back(command.examples.front());
  }
  page.table(rows, "ll", 2);
  write_examples(page, examples);
  page.gap();
  page.paragraph({"Exit codes: 0 passed, 1 the policy failed, 2 could not judge."});
  page.paragraph(
      {"`tokgate COMMAND --help` has a command's options, and `tokgate --version` the version."});
  if (const std::string manual = installation_prefix() + "/share/doc/tokgate/docs";
      is_folder(manual))
    page.paragraph({"The manual is in " + manual});
  return page.text();
}

}  // namespace tokgate
