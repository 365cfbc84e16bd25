// What `show --explain` adds to each kind of listing.
#pragma once

#include <span>
#include <string>

#include "base/json_writer.hpp"
#include "model/explanation.hpp"
#include "report/common/page.hpp"

namespace tokgate {

void write_explanations(Page& page, std::span<const Explanation> explanations, bool verbose);
/// The member `explanation`.
void write_explanations(JsonWriter& json, std::span<const Explanation> explanations);

/// The same for a page.
std::string heading_of(const Explanation& explanation);
std::vector<std::string> sentences_of(const Explanation& explanation, bool verbose);

}  // namespace tokgate
