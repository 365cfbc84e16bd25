#include "host/markers.hpp"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>

#include "model/error.hpp"

namespace tokgate {

struct Markers::Patterns {
  static RE2::Options literal_bytes() {
    RE2::Options options(RE2::Latin1);
    options.set_literal(true);
    return options;
  }

  RE2::Set set{literal_bytes(), RE2::UNANCHORED};
};

Markers::Markers(const std::vector<std::vector<std::string>>& lists)
    : patterns_(std::make_unique<Patterns>()), found_(lists.size()) {
  for (std::size_t list = 0; list < lists.size(); ++list) {
    for (const std::string& marker : lists[list]) {
      if (patterns_->set.Add(marker, nullptr) >= 0) list_of_pattern_.push_back(list);
    }
  }
  if (!patterns_->set.Compile())
    throw Error("the plugins declare too many markers", "load fewer plugins");
}

Markers::~Markers() = default;

const std::vector<bool>& Markers::find(std::string_view line) {
  std::fill(found_.begin(), found_.end(), false);
  if (patterns_->set.Match({line.data(), line.size()}, &matched_)) {
    for (const int pattern : matched_)
      found_[list_of_pattern_[static_cast<std::size_t>(pattern)]] = true;
  }
  return found_;
}

}  // namespace tokgate
