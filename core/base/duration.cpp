#include "base/duration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace tokgate {

std::chrono::nanoseconds duration_from(std::string_view given, std::string_view name,
                                       const Source& source) {
  constexpr double longest = 1e9;
  std::string text(given);
  const double unit = text.ends_with('h') ? 3600 : text.ends_with('m') ? 60 : 1;
  if (unit > 1 || text.ends_with('s')) text.pop_back();
  const double seconds = unit * sdk::parse_plain(text).value_or(0);
  if (seconds <= 0) {
    throw Error(source, fmt::format("{} can't be '{}'", name, given),
                "give a time such as 90s, 20m or 1.5h");
  }
  return std::chrono::ceil<std::chrono::nanoseconds>(
      std::chrono::duration<double>(std::min(seconds, longest)));
}

std::string duration_text(std::chrono::nanoseconds duration) {
  const auto seconds = std::chrono::round<std::chrono::seconds>(duration).count();
  return seconds < 60 ? fmt::format("{}s", seconds)
                      : fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
}

}  // namespace tokgate
