// Telling workloads apart where only their token counts show that they differ.
#pragma once

#include <span>
#include <string>

#include "model/catalog.hpp"
#include "model/result.hpp"

namespace tokgate {

/// The results of one record or one command.
using Batch = std::span<Result>;

/// Where runs of one case stand side by side with clearly different sizes of request, each gets
/// that size as a dimension, such as `tokens_per_request=~128`. A size that only changed over time
/// stays one case, for the policy to judge. `batches` are oldest first, and the oldest names a
/// size.
void separate_workloads(std::span<const Batch> batches, const Catalog& metrics,
                        std::span<const std::string> dropped_dimensions);

/// Whether `separate_workloads` gave the case a dimension.
bool is_separated(const Case& id, const Catalog& metrics);

}  // namespace tokgate
