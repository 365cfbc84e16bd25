// The options that several commands share.
#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "model/selector.hpp"
#include "report/reports.hpp"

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
inline constexpr Option set{
    "set", "K=V", "Add a dimension to every result, and use only baseline cases that have it",
    true};
inline constexpr Option files{
    "files", "repeats|cases",
    "Whether files that look alike are runs of one case, or each a case of its own"};
inline constexpr Option report{
    "report", "KIND[=FILE]",
    "Write a report: text or json. Without FILE it goes to standard output", true};
inline constexpr Option json{"json", "", "Print JSON"};
inline constexpr Option verbose{"verbose", "", "List passes too, and cut no list short"};
inline constexpr Option color{
    "color", "WHEN", "auto, always or never. auto colours a terminal unless NO_COLOR is set"};
inline constexpr Option plugin_dir{"plugin-dir", "DIR", "Also load the plugins in DIR", true};
}  // namespace option

/// `own`, and then those of every command that reads runs.
std::vector<Option> with_reading_options(std::initializer_list<Option> own);

/// `own`, among those of every command that works on a baseline's cases.
std::vector<Option> with_baseline_options(std::initializer_list<Option> own);

/// The K=GLOB values of an option.
std::vector<Selector> selectors_of(const Arguments& arguments, const Option& option);

/// The position in `choices` of the option's value; 0 if it wasn't given.
std::size_t choice_of(const Arguments& arguments, const Option& option,
                      const std::vector<std::string>& choices);

/// A whole number of at least `least`. Nothing if the option wasn't given.
std::optional<std::uint64_t> count_of(const Arguments& arguments, const Option& option,
                                      std::uint64_t least);

/// Seconds, or a number with s, m or h. Nothing if the option wasn't given.
std::optional<std::chrono::nanoseconds> duration_of(const Arguments& arguments,
                                                    const Option& option);

/// Whether that file descriptor is a terminal that knows escape codes.
bool is_terminal(int descriptor);

/// For what goes to that file descriptor.
Style style_of(const Arguments& arguments, int descriptor);

}  // namespace tokgate
