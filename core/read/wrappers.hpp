// Whole results that a script has put inside JSON of its own.
#pragma once

#include <functional>

#include "model/result.hpp"
#include "tokgate/plugin.h"

namespace tokgate {

/// Gets an object, and the dimensions that stand around it. Returns whether it was claimed.
using WrappedSink = std::function<bool(const tokgate_value&, const Fields&)>;

/// Offers the objects inside `wrapper`, but none inside one that was claimed.
void offer_wrapped(const tokgate_value& wrapper, const WrappedSink& sink);

}  // namespace tokgate
