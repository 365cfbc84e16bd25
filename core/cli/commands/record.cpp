#include "gate/record.hpp"
#include "cli/checking.hpp"
#include "report/listing/baseline_changes.hpp"

namespace tokgate {
namespace {

constexpr Option print_file_option{
    "print-file", "",
    "For scripts: print only the new file's path, and the rest to standard error"};
constexpr Option date_option{
    "date", "YYYY-MM-DD",
    "When it was measured, for `history`. Default: the run's own date, else today"};
constexpr Option whole_lists_option{"verbose", "", "Cut no list short"};

ExitCode run_record(const Arguments& arguments) {
  const Style style =
      style_of(arguments, arguments.has(print_file_option) ? STDERR_FILENO : STDOUT_FILENO);
  const std::string reason = reason_to_accept(arguments);
  Session session(session_options(arguments));
  const Recorded done = record_run(
      session, {arguments.operands, arguments.value(option::commit), reason,
                arguments.has(option::skip_invalid), nullptr, day_of(arguments, date_option)});
  write_path(done, arguments);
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
                                       date_option, option::accept, option::skip_invalid,
                                       option::path_file, print_file_option, whole_lists_option}),
      .examples =
          {{"Keep a run as the baseline", "tokgate record bench.log --baseline baselines/main"},
           {"Take a slowdown on purpose",
            "tokgate record bench.log --baseline baselines/main --accept 'more accurate kernels'"}},
      .run = run_record};
}

}  // namespace tokgate
