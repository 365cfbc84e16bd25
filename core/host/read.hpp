#pragma once

#include <string>
#include <vector>

#include "host/collector.hpp"
#include "host/plugins.hpp"

namespace tokgate {

/// Reads RUN arguments with every format plugin. A named file, or a whole folder, that holds no
/// result is an error.
Reading read_runs(const std::vector<std::string>& runs, const Plugins& plugins);

}  // namespace tokgate
