// The producers' layouts in the folder `layouts`, filled with random runs. Its README has the
// marks.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace tokgate::test {

/// Their file names.
const std::vector<std::string>& layout_names();

/// Values are drawn when a layout first asks for them, so several can show one run.
struct MadeRun {
  int number = 0;
  std::map<std::string, double> figures{};
  std::map<std::string, std::string> names{};
};

struct Rendered {
  std::string text;
  /// For each run, the dimensions and metrics that the text shows.
  std::vector<Result> results;
};

/// Both draw, so they belong inside a property.
std::vector<MadeRun> made_runs();
Rendered render(const std::string& layout, std::vector<MadeRun>& runs);

}  // namespace tokgate::test
