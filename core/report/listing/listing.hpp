// What `show` prints.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "model/catalog.hpp"
#include "model/explanation.hpp"
#include "model/ranking.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {

struct Listing {
  std::span<const Result> results;
  std::span<const Warning> warnings;
  const Catalog& metrics;
  std::map<const Result*, Finding> invalid{};
  std::optional<Ranking> ranking{};
  std::vector<Sweep> sweeps{};  ///< Only where they are drawn.
  std::span<const Explanation> explanations{};
};

std::string text_listing(const Listing& listing, const Style& style);
std::string json_listing(const Listing& listing);

}  // namespace tokgate
