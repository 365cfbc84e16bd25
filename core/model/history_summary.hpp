// What a baseline says about its cases: all that `history` and `baseline show` print.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/ranges.hpp"
#include "model/case_names.hpp"
#include "model/interval.hpp"
#include "model/origin.hpp"
#include "model/result.hpp"

namespace tokgate {

/// One record's figure.
struct HistoryPoint {
  const Origin* origin = nullptr;
  double value = 0;
  std::size_t runs = 1;
  const Fields* environment = nullptr;
};

/// There must be one.
inline double median_of(std::span<const HistoryPoint> points) {
  return median(mapped(points, &HistoryPoint::value));
}

/// A change of level.
struct ChangePoint {
  /// The positions of the first and the last point that moved: the same, unless it was gradual.
  std::size_t position = 0;
  std::size_t last = 0;
  double before = 0;
  double after = 0;
  const Origin* accepted = nullptr;
};

struct NoiseSummary {
  std::size_t records = 0;
  double stddev = 0;  ///< Of one run, as a share of the level.
  /// Of the logarithm of a new record's change: its standard error, and half of its interval.
  double error = 0;
  double margin = 0;
};

struct Timeline {
  std::string metric;
  std::string unit{};
  Better better = Better::unknown;
  bool gated = false;                  ///< By a limit on change that can fail.
  std::vector<HistoryPoint> points{};  ///< Oldest first.
  std::vector<ChangePoint> change_points{};
  double level = 0;
  double accepted_level = 0;
  std::optional<NoiseSummary> noise{};
  const Result* newest = nullptr;  ///< What it measured decides which rules apply.
};

/// A case on one kind of hardware.
struct CaseHistory {
  Case id;
  std::string hardware{};
  std::size_t records = 0;
  const Origin* newest = nullptr;
  const Origin* accepted = nullptr;  ///< The last record that started a level, if any did.
  std::vector<Timeline> timelines{};
};

/// How one metric moved in an event.
struct Movement {
  std::string metric;
  std::size_t cases = 0;
  double change = 0;  ///< The median.
  Interval range{};
  bool is_worse = false;
};

/// The changes of level at one record.
struct Event {
  const Origin* origin = nullptr;
  const Origin* previous = nullptr;
  const Origin* until = nullptr;  ///< Where a gradual change ended.
  std::string hardware{};         ///< Empty unless the cases differ in that.
  std::size_t cases = 0;
  std::vector<Movement> movements{};  ///< Those for the worse first, then the main metrics.
  Transitions environment{};
  const Origin* accepted = nullptr;
  const Origin* recovered = nullptr;  ///< Where the last of its losses was made up.
  std::size_t open = 0;               ///< Cases with a loss that is neither.
  /// The change to bisect: a large loss in a main rate, if it has one.
  const CaseHistory* entry = nullptr;
  const Timeline* timeline = nullptr;
  const ChangePoint* change_point = nullptr;
};

/// Days as YYYY-MM-DD, both included. An empty one is no bound.
struct Period {
  std::string since{};
  std::string until{};
};

inline bool includes(const Period& period, const Origin& origin) {
  return origin.date >= period.since && (period.until.empty() || origin.date <= period.until);
}

/// A file of a baseline.
struct RecordSummary {
  Origin origin;
  std::string_view kind;
  std::size_t results = 0;
  std::vector<Case> cases{};  ///< Those that it retires or renames.
  std::vector<Case> new_names{};
};

struct HistorySummary {
  std::string baseline{};
  std::vector<CaseHistory> cases{};
  CaseKeys keys{};
  Period period{};
  std::vector<Event> events{};
  std::vector<RecordSummary> records{};
};

/// to / from - 1; nothing from 0.
inline std::optional<double> share_of_change(double from, double to) {
  return from == 0 ? std::nullopt : std::optional((to - from) / (from < 0 ? -from : from));
}

/// The position of the first record that had moved: a change is often accepted only after it was
/// recorded.
std::size_t first_moved(const ChangePoint& change_point, const Timeline& timeline);
inline std::size_t last_moved(const ChangePoint& point, const Timeline& timeline) {
  return point.last == point.position ? first_moved(point, timeline) : point.last;
}

}  // namespace tokgate
