#pragma once

#include <string>
#include <vector>

#include "draft/vocabulary.hpp"
#include "model/explanation.hpp"

namespace tokgate {

/// The YAML of a format that reads the file `sample`. The lines of `known`, which other plugins
/// read, count only if there is nothing else.
std::string draft_format(const std::string& id, const std::string& sample,
                         const std::vector<LineSpan>& known, const Vocabulary& vocabulary);

}  // namespace tokgate
