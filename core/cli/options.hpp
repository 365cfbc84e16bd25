// The options that several commands share.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "disk/file.hpp"
#include "gate/options.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {

namespace option {
inline constexpr Option baseline{"baseline", "DIR",
                                 "The baseline's folder. Default: the policy's `baseline`"};
inline constexpr Option policy{
    "policy", "FILE|NAME",
    "A policy file, or a shipped one: default, validity, quiet-gpu, noisy-runner, latency-targets. "
    "Default: ./tokgate.yaml, else default"};
inline constexpr Option where{"where", "K=GLOB",
                              "Only cases whose dimension K matches; * and ? are wildcards", true};
inline constexpr Option hardware{"hardware", "GLOB",
                                 "Only on the hardware whose name matches. Default: on all"};
inline constexpr Option machine{
    "machine", "NAME",
    "Name the machine, in place of its GPU or CPU. Each name has a history of its own"};
inline constexpr Option of_machine{"machine", "NAME", "Only what was recorded with that --machine"};
inline constexpr Option set{
    "set", "K=V", "Add a dimension to every result. Of a baseline, only cases that have it count",
    true};
inline constexpr Option files{
    "files", "repeats|cases",
    "Whether files that look alike are runs of one case, or each a case of its own"};
inline constexpr Option report{"report", "KIND[=FILE]",
                               "Write a report: text, json, markdown, junit, codequality, csv or "
                               "html. Without FILE it goes to standard output",
                               true};
inline constexpr Option view{
    "report", "KIND[=FILE]",
    "Write it as text, json, markdown, csv or html. Without FILE it goes to standard output", true};
inline constexpr Option warn_exit_code{"warn-exit-code", "N",
                                       "Exit with N, not 0, if it passes with warnings"};
inline constexpr Option no_github{"no-github", "",
                                  "In GitHub Actions, write no summary, annotations or outputs"};
inline constexpr Option baseline_ref{
    "baseline-ref", "REF",
    "Also read the records that the baseline's folder has in REF, such as a data branch"};
inline constexpr Option commit{
    "commit", "ID",
    "The commit that was measured. The same results under the same commit count once"};
inline constexpr Option from_ref{"from-ref", "REF",
                                 "Read the policy, and any baseline, from that git revision, so "
                                 "that a change can't loosen its own gate"};
inline constexpr Option approved{
    "approved", "",
    "Use the work tree's policy and baseline, not the target's, and say how they differ"};
inline constexpr Option label{
    "label", "NAME",
    "The pull request label with which a maintainer approves. A failing report asks for it"};
inline constexpr Option path_file{
    "path-file", "FILE",
    "For scripts: write the new record's path to FILE, or nothing if there is none"};
inline constexpr Option same_output{"same-output", "",
                                    "Fail unless every answer is equal to the base's"};
inline constexpr Option json{"json", "", "Print JSON"};
inline constexpr Option verbose{"verbose", "", "List passes too, and cut no list short"};
inline constexpr Option color{"color", "auto|always|never",
                              "auto colours a terminal unless NO_COLOR is set"};
inline constexpr Option plugin_dir{
    "plugin-dir", "DIR", "Also load the plugins in DIR, or that one plugin if it is a file", true};
inline constexpr Option format{
    "format", "ID", "Read only this input format. Of a baseline, only its cases count", true};
}  // namespace option

/// `own`, and then those of every command that reads runs.
std::vector<Option> with_reading_options(std::vector<Option> own);

/// `own`, and then those of every command that gives a verdict.
std::vector<Option> with_verdict_options(std::vector<Option> own);

/// An environment variable; empty if it isn't set.
std::string_view variable(const char* name);

/// `own`, among those of every command that works on a baseline's cases.
std::vector<Option> with_baseline_options(std::initializer_list<Option> own);

/// Those of `options` that were given, as words for another command.
std::vector<std::string> flags_among(const Arguments& arguments,
                                     std::initializer_list<Option> options);

/// Throws if both options of a pair are given.
void refuse_together(const Arguments& arguments,
                     std::initializer_list<std::pair<Option, Option>> pairs);
/// Throws if one of `options` is given without `needed`.
void require_with(const Arguments& arguments, std::initializer_list<Option> options,
                  const Option& needed);

/// The installation's plugins, then those of TOKGATE_PLUGIN_PATH, then those of --plugin-dir.
std::vector<PluginPlace> plugin_places(const Arguments& arguments);

SessionOptions session_options(const Arguments& arguments);

/// The K=GLOB values of an option.
std::vector<Selector> selectors_of(const Arguments& arguments, const Option& option);

/// One of the words between the bars of the option's `value`; the first if it wasn't given.
std::string choice_of(const Arguments& arguments, const Option& option);

/// A whole number of at least `least`. Nothing if the option wasn't given.
std::optional<std::uint64_t> count_of(const Arguments& arguments, const Option& option,
                                      std::uint64_t least);

/// A time such as 90s. Nothing if the option wasn't given.
std::optional<std::chrono::nanoseconds> duration_of(const Arguments& arguments,
                                                    const Option& option);

/// A day as YYYY-MM-DD; empty if the option wasn't given.
std::string day_of(const Arguments& arguments, const Option& option);

/// Whether that file descriptor is a terminal that knows escape codes.
bool is_terminal(int descriptor);

/// In columns; nothing if it is no terminal.
std::optional<std::size_t> terminal_width(int descriptor);
/// For what goes to that file descriptor.
Style style_of(const Arguments& arguments, int descriptor = STDOUT_FILENO);

/// Writes to standard output, for a command that has then succeeded.
inline ExitCode print(const std::string& text) {
  write_standard_output(text);
  return exit_passed;
}

}  // namespace tokgate
