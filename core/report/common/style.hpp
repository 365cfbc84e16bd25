#pragma once

#include <cstddef>
#include <string>

namespace tokgate {

/// Of a file, a CI log and a wide terminal.
inline constexpr std::size_t page_width = 100;
/// A narrower terminal does its own wrapping.
inline constexpr std::size_t narrowest_page = 60;

struct Style {
  bool colour = false;
  bool verbose = false;                ///< List passes too, and cut no list short.
  bool beside_standard_error = false;  ///< An error is shown there, and needn't be repeated.
  std::size_t width = page_width;
  /// CI platforms want paths from the top of the repository. Both of these are absolute.
  std::string top{};
  std::string working_directory{};
  bool may_quote_answers = false;  ///< Only on a terminal, since anything else is kept.
};

}  // namespace tokgate
