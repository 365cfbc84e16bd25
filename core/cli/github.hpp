#pragma once

#include "model/finding.hpp"

namespace tokgate {

/// Inside GitHub Actions: appends the job summary, sets the outputs, and writes annotations to
/// standard error. `guard_output` leaves those out where they would land among standard output.
/// What can't be written is only a warning: the exit code has the verdict.
void tell_github(const Report& report, bool guard_output);

}  // namespace tokgate
