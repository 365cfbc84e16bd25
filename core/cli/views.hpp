#pragma once

#include <functional>
#include <vector>

#include "analysis/tables.hpp"
#include "cli/command.hpp"
#include "report/listing/listing.hpp"

namespace tokgate {

/// Writes the reports that --report asks for. `tables` is called only for those that need it. With
/// `tables_asked` they take the place of the list of every figure in the text, and are in the JSON.
void publish(Listing listing, const std::function<std::vector<Grid>(Tests)>& tables,
             bool tables_asked, const Arguments& arguments);

}  // namespace tokgate
