#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace tokgate {

/// The YYYY-MM-DD with which an ISO 8601 date or time starts. Empty if it is no such day.
inline std::string day_in(std::string_view text) {
  constexpr std::string_view shape = "0000-00-00";
  std::string day(text.substr(0, shape.size()));
  const auto fits = [](char given, char wanted) {
    return wanted == '0' ? sdk::is_digit(given) : given == wanted;
  };
  if (!std::equal(day.begin(), day.end(), shape.begin(), shape.end(), fits) ||
      !sdk::is_among(text.substr(day.size(), 1), {"", "T", " "}))
    return {};
  const std::chrono::year_month_day parsed =
      std::chrono::year(std::stoi(day)) / std::stoi(day.substr(5)) / std::stoi(day.substr(8));
  return parsed.ok() ? day : std::string();
}

}  // namespace tokgate
