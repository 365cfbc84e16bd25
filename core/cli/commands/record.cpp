#include <unistd.h>

#include "base/text.hpp"
#include "cli/options.hpp"
#include "disk/file.hpp"
#include "gate/record.hpp"
#include "report/listing/baseline_changes.hpp"

namespace tokgate {
namespace {

constexpr Option accept_option{
    "accept", "REASON",
    "A deliberate change: the run's cases start a new level, and the reason is kept"};
constexpr Option skip_invalid_option{"skip-invalid", "",
                                     "Store the valid results, although some are invalid"};
constexpr Option print_file_option{
    "print-file", "",
    "For scripts: print only the new file's path, and the rest to standard error"};
constexpr Option verbose_option{"verbose", "", "Cut no list short"};

ExitCode run(const Arguments& arguments) {
  const Style style =
      style_of(arguments, arguments.has(print_file_option) ? STDERR_FILENO : STDOUT_FILENO);
  if (arguments.has(accept_option) && sdk::trim(arguments.value(accept_option)).empty())
    throw Error("--accept has no reason", "say why the change is intended");
  Session session(session_options(arguments));
  const Recorded done =
      record_run(session, {arguments.operands, arguments.value(option::commit),
                           arguments.value(accept_option), arguments.has(skip_invalid_option)});
  if (arguments.has(print_file_option)) {
    write_standard_error(recorded_text(done, style));
    if (!done.path.empty() && !done.is_repeat) write_standard_output(done.path + "\n");
  } else {
    write_standard_output(recorded_text(done, style));
  }
  return done.invalid.findings.empty() ? exit_passed : exit_failed;
}

}  // namespace

Command record_command() {
  return {
      .name = "record",
      .operands = "RUN...",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Add a run to a baseline",
      .description =
          "Each call adds one JSON file to the folder and changes no other. If any result is "
          "invalid it exits 1, and stores nothing unless --skip-invalid is given.",
      .options = with_reading_options({option::baseline, option::baseline_ref, option::commit,
                                       accept_option, skip_invalid_option, print_file_option,
                                       verbose_option}),
      .examples =
          {{"Keep a run as the baseline", "tokgate record bench.log --baseline baselines/main"},
           {"Take a slowdown on purpose",
            "tokgate record bench.log --baseline baselines/main --accept 'more accurate kernels'"}},
      .run = run};
}

}  // namespace tokgate
