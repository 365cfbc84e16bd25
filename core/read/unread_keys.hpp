// Which keys and columns make no difference to what a plugin reads.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "read/collector.hpp"

namespace tokgate {

/// `read` gives what a fresh reader makes of `value`. Each key's values are changed in turn and put
/// back, so this needs no help from the plugin. Nothing if `value` gives no result.
std::optional<std::vector<std::string>> unread_keys(const tokgate_value& value,
                                                    const std::function<Reading()>& read);

}  // namespace tokgate
