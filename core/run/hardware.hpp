#pragma once

#include "model/result.hpp"

namespace tokgate {

/// This machine's `gpu`, or its `cpu` where it has none, as keys of an environment.
Fields detect_hardware();

}  // namespace tokgate
