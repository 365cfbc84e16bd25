#pragma once

#include <span>

#include "host/plugins.hpp"

namespace tokgate {

/// Lets every metric plugin add its metrics to the results of one command or one record.
void derive_metrics(std::span<Result> results, const Plugins& plugins);

}  // namespace tokgate
