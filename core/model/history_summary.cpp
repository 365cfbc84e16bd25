#include "model/history_summary.hpp"

#include <cmath>

namespace tokgate {

std::size_t first_moved(const ChangePoint& change_point, const Timeline& timeline) {
  std::size_t first = change_point.position;
  const auto had_moved = [&](const HistoryPoint& history_point) {
    return 4 * std::abs(history_point.value - change_point.after) <
           std::abs(change_point.before - change_point.after);
  };
  const bool is_large =
      std::abs(share_of_change(change_point.before, change_point.after).value_or(0)) >= 0.01;
  if (change_point.accepted != nullptr && is_large && first > 1 &&
      had_moved(timeline.points[first - 1]) && !had_moved(timeline.points[first - 2]))
    --first;
  return first;
}

}  // namespace tokgate
