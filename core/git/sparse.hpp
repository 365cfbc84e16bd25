#pragma once

#include <string>

namespace tokgate {

/// Throws if git tracks records in a baseline's folder that a sparse checkout has left out.
void require_checked_out(const std::string& folder);

}  // namespace tokgate
