#include "report/common/figures.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/wording.hpp"

namespace tokgate {

std::string size_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::vector<std::string> bisect_command_for(const ChangePoint& change_point,
                                            const Timeline& timeline, const Case& id) {
  const std::size_t first = first_moved(change_point, timeline);
  const std::string& good = timeline.points[first - 1].origin->commit;
  const std::string& bad = timeline.points[last_moved(change_point, timeline)].origin->commit;
  if (good.empty() || bad.empty() || good == bad || good.starts_with('-') || bad.starts_with('-'))
    return {};
  std::vector<std::string> words{"tokgate",         "bisect",   short_commit(good),
                                 short_commit(bad), "--metric", timeline.metric};
  if (timeline.better !=
      (change_point.after < change_point.before ? Better::higher : Better::lower))
    words.emplace_back("--any-change");
  if (const std::string_view benchmark = field(id.dimensions, "benchmark"); !benchmark.empty())
    words.insert(words.end(), {"--where", fmt::format("benchmark={}", benchmark)});
  return words;
}

std::string change_point_text(const ChangePoint& change_point, const Timeline& timeline) {
  const std::size_t first = first_moved(change_point, timeline);
  const auto place = [&](std::size_t position) {
    return to_text(*timeline.points[position].origin);
  };
  const std::string when =
      change_point.last == change_point.position
          ? fmt::format("at {}, after {}", place(first), place(first - 1))
          : fmt::format("gradually, from {} to {}", place(first - 1), place(change_point.last));
  const std::string accepted =
      change_point.accepted == nullptr
          ? ""
          : fmt::format("; accepted{}: {}",
                        first == change_point.position ? "" : " at " + place(change_point.position),
                        change_point.accepted->accept);
  return fmt::format("{} -> {} {}{}", figure_text(change_point.before),
                     figure_text(change_point.after), when, accepted);
}

std::string fields_text(const Fields& fields) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : fields) parts.push_back(fmt::format("{}={}", key, value));
  return sdk::join(parts, ", ");
}

}  // namespace tokgate
