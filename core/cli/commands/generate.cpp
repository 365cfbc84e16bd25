// The man page and shell completion, from the same tables as --help.
#include <fmt/format.h>

#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/options.hpp"
#include "host/plugins.hpp"
#include "report/html/report_kinds.hpp"

namespace tokgate {
namespace {

using Commands = std::span<const Command>;

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text)
    escaped += c == '\\'   ? "\\e"
               : c == '-'  ? "\\-"
               : c == '\'' ? "\\(aq"
               : c == '`'  ? "\\(ga"
                           : std::string(1, c);
  return escaped;
}

std::string man_page(Commands commands) {
  std::string page = R"(.TH TOKGATE 1 "" "tokgate )" TOKGATE_VERSION R"("
.nh
.ad l
.SH NAME
tokgate \- a regression gate for LLM inference
.SH SYNOPSIS
\fBtokgate\fR \fICOMMAND\fR [\fIOPTION\fR...]
.SH DESCRIPTION
It reads benchmark logs, compares them with a stored baseline under a policy, and fails when the
change is real or the run can't be believed.
.SH COMMANDS
)";
  for (const Command& command : commands) {
    page += fmt::format(".SS \"tokgate {} {}\"\n{}. {}\n", command.name, roff(command.operands),
                        roff(command.summary), roff(command.description));
    for (const Option& option : command.options) {
      page += fmt::format(".TP\n\\fB\\-\\-{}\\fR \\fI{}\\fR\n{}{}\n", roff(option.name),
                          roff(option.value), roff(option.help),
                          option.repeatable ? " (repeatable)" : "");
    }
    for (const Example& example : command.examples)
      page += fmt::format(".PP\n{}\n.RS\n\\fB{}\\fR\n.RE\n", roff(example.purpose),
                          roff(example.command));
  }
  return page + R"(.SH EXIT STATUS
0 if it passed, 1 if the policy failed, and 2 if it could not judge.
\-\-warn\-exit\-code gives a pass with warnings a code of its own, and \-\-bisect adds 125 and 128.
.SH ENVIRONMENT
.TP
.B TOKGATE_PLUGIN_PATH
More folders of plugins, separated by colons.
.TP
.B TOKGATE_PLUGIN_TIMEOUT
How long one call of a plugin may take, such as 90s or 5m. The default is 20s.
.TP
.B NO_COLOR
Turns colour off.
.TP
.B GITHUB_ACTIONS
If it is true, a verdict also goes to the job's summary, annotations and outputs.
.SH FILES
.TP
.I ./tokgate.yaml
The policy, unless \-\-policy names another.
.TP
.I share/doc/tokgate
The manual, below the installation's prefix.
)";
}

// Empty for a flag, and where any file will do.
std::string choices_of(const Option& option) {
  std::vector<std::string_view> words;
  if (option.name == "report") {
    for (const ReportKind& kind : report_kinds) {
      if (sdk::contains(option.help, kind.name)) words.emplace_back(kind.name);
    }
  } else if (!option.value.empty() && sdk::is_lower(option.value.front())) {
    words = sdk::split(option.value, "|");
  }
  return sdk::join(words, " ");
}

// What may follow each of "", "baseline" and so on.
std::map<std::string_view, std::vector<std::string_view>> words_after(Commands commands) {
  std::map<std::string_view, std::vector<std::string_view>> after;
  for (const Command& command : commands) {
    const std::vector<std::string_view> name = sdk::split(command.name, " ");
    if (after[""].empty() || after[""].back() != name.front()) after[""].push_back(name.front());
    if (name.size() > 1) after[name.front()].push_back(name.back());
    if (sdk::contains(command.operands, "|"))
      after[command.name] = sdk::split(command.operands, "|");
  }
  return after;
}

// bash and zsh share this: it sets `offer` from `typed`, the words before the cursor, and `word`.
std::string offers(Commands commands) {
  std::string text = "  case \"$typed \" in\n";
  for (const auto& [family, words] : words_after(commands))
    text += fmt::format("    '{} ') offer='{}' ;;\n", family, sdk::join(words, " "));
  for (const Command& command : commands) {
    std::string flags = "--help";
    for (const Option& option : command.options) {
      flags += fmt::format(" --{}", option.name);
      if (choices_of(option).empty()) continue;
      text += fmt::format("    '{}'*' --{} ') offer='{}' ;;\n", command.name, option.name,
                          choices_of(option));
    }
    text += fmt::format("    '{} '*) if [[ $word == -* ]]; then offer='{}'; fi ;;\n", command.name,
                        flags);
  }
  return text + "  esac\n";
}

std::string bash_completion(Commands commands) {
  return R"(_tokgate() {
  local word=${COMP_WORDS[COMP_CWORD]} typed=${COMP_WORDS[*]:1:COMP_CWORD-1} offer=
)" + offers(commands) +
         R"(  COMPREPLY=($(compgen -W "$offer" -- "$word"))
}
complete -o default -F _tokgate tokgate
)";
}

std::string zsh_completion(Commands commands) {
  return R"(#compdef tokgate
  local word=$words[CURRENT] typed="${(j: :)words[2,CURRENT-1]}" offer=
)" + offers(commands) +
         R"(  if [[ -n $offer ]]; then compadd -- ${=offer}; else _files; fi
)";
}

std::string fish_completion(Commands commands) {
  std::string text = R"(function __tokgate_after
    set -l words (commandline -opc)
    string match -q -- $argv[1] "$words[2..] "
end
)";
  for (const auto& [family, words] : words_after(commands))
    text += fmt::format("complete -c tokgate -f -n '__tokgate_after \"{} \"' -a '{}'\n", family,
                        sdk::join(words, " "));
  for (const Command& command : commands) {
    for (const Option& option : command.options) {
      const std::string choices = choices_of(option);
      text += fmt::format("complete -c tokgate -n '__tokgate_after \"{} *\"' -l {}{} -d {}\n",
                          command.name, option.name,
                          !choices.empty()       ? " -x -a '" + choices + "'"
                          : option.value.empty() ? ""
                                                 : " -r",
                          shell_quoted(sdk::before(option.help, ". ")));
    }
  }
  return text;
}

std::string policy_schema(Commands /*commands*/) {
  return read_file(installation_prefix() + "/share/tokgate/policy.schema.json", 1);
}

ExitCode generate(const Arguments& arguments) {
  const std::map<std::string, std::string (*)(Commands)> makers{{"man", man_page},
                                                                {"bash", bash_completion},
                                                                {"zsh", zsh_completion},
                                                                {"fish", fish_completion},
                                                                {"schema", policy_schema}};
  const std::string& what = arguments.operands.front();
  const auto maker = makers.find(what);
  if (maker == makers.end())
    throw Error(fmt::format("can't generate '{}'", what), suggest(what, keys_of(makers)));
  return print(maker->second(all_commands()));
}

}  // namespace

Command generate_command() {
  return {.name = "generate",
          .operands = "man|bash|zsh|fish|schema",
          .min_operands = 1,
          .max_operands = 1,
          .summary = "Print the man page, completion for a shell, or the JSON Schema of policies",
          .description = "An installation has them all already, in its share folder.",
          .examples = {{"Completion for bash", "tokgate generate bash >tokgate.bash"},
                       {"Completion for policies, in an editor",
                        "tokgate generate schema >tokgate.schema.json"}},
          .run = generate};
}

}  // namespace tokgate
