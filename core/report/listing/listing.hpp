// What `show` prints, and `compare` of more than two runs.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "model/catalog.hpp"
#include "model/explanation.hpp"
#include "model/grid.hpp"
#include "model/ranking.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {

struct Listing {
  std::span<const Result> results;
  std::span<const Warning> warnings;
  const Catalog& metrics;
  /// It is called only for the reports that need tables.
  std::function<std::vector<Grid>(Tests)> make_tables{};
  bool tables_asked = false;  ///< Then they replace the list of figures, and are in the JSON too.
  std::map<const Result*, Finding> invalid{};
  std::optional<Ranking> ranking{};
  std::vector<Grid> tables{};  ///< Without them, the text lists every figure of every result.
  std::vector<Grid> curves{};
  std::vector<Sweep> sweeps{};  ///< Only where they are drawn.
  std::span<const Explanation> explanations{};
};

/// One for each kind of work.
std::vector<Grid> ranking_tables(const Ranking& ranking, const Catalog& metrics);

std::vector<std::string> notes_of(const Listing& listing);

std::string text_listing(const Listing& listing, const Style& style);
std::string markdown_listing(const Listing& listing);
std::string json_listing(const Listing& listing);

}  // namespace tokgate
