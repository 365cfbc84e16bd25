// From what cells left behind to their results.
#pragma once

#include "gate/session.hpp"
#include "run/runner.hpp"

namespace tokgate {

/// Its results have the cell's dimensions. Throws a CommandError if there are none.
Reading read_output(const Session& session, const Output& output);

void append(Reading& all, const Reading& more);

}  // namespace tokgate
