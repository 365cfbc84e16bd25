#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/fields.hpp"
#include "base/natural_order.hpp"
#include "base/ranges.hpp"
#include "model/answers.hpp"
#include "model/capacity.hpp"

namespace tokgate {

/// By key, the value before and the value after.
using Transitions = std::map<std::string, std::pair<std::string, std::string>>;

/// Such as "fa from '0' to '1'", for the first few.
std::string transitions_text(const Transitions& transitions, std::size_t max_items);

enum class Better { unknown, higher, lower };

struct Measurement {
  double value = 0;                ///< The mean of all samples.
  std::optional<double> stddev{};  ///< Of the samples; never a standard error.
  std::uint64_t n = 0;             ///< 0: unknown.
  std::vector<double> samples{};   ///< A bounded subset.
  std::uint64_t line = 0;
  /// What the input itself declared, for a metric that no plugin knows.
  std::string unit{};
  Better better = Better::unknown;
  std::shared_ptr<const Instance> first{};  ///< Of a share of answers.
};

/// The course of a metric inside one run.
struct Curve {
  std::string metric;
  std::string axis;
  std::vector<double> x{};
  std::vector<double> y{};
};

/// What must be equal for two results to be comparable.
struct Case {
  std::string format;
  Fields dimensions{};

  friend bool operator==(const Case&, const Case&) = default;
  friend bool operator<(const Case& a, const Case& b) {
    // Tuples and pairs would compare equal strings twice.
    if (const int order = a.format.compare(b.format)) return order < 0;
    auto theirs = b.dimensions.begin();
    for (const auto& [key, value] : a.dimensions) {
      if (theirs == b.dimensions.end()) return false;
      if (const int order = key.compare(theirs->first)) return order < 0;
      if (value != theirs->second) return naturally_less(value, theirs->second);
      ++theirs;
    }
    return theirs != b.dimensions.end();
  }
};

template <typename Value>
std::vector<Case> cases_of(const std::map<Case, Value>& map) {
  return mapped(map, [](const auto& entry) { return entry.first; });
}

/// The dimensions in which all of them agree.
Fields shared_dimensions(std::span<const Case> cases);

/// One run of one case.
struct Result {
  Case id;
  Fields environment{};
  std::map<std::string, Measurement, std::less<>> metrics{};
  std::vector<Curve> curves{};
  std::string invalid{};  ///< Why its own tool says that it can't be believed.
  bool unnamed = false;   ///< Nothing in it says what was measured.
  std::string layout{};   ///< The syntax that it was read from, such as "csv". May be unknown.
  std::vector<std::string> unprinted{};  ///< Globs for what its layout never has. Not stored.
  Source source{};
  std::string file_name{};  ///< What the dimension `file` would be.
  /// A digest of the text above it, with all that its dimensions leave out. It isn't stored,
  /// and is 0 once a policy has said which parts of that text matter.
  std::uint64_t context = 0;
  /// Which start of its benchmark gave it, from 0, where `run` has made several. Not stored.
  std::size_t attempt = 0;
  std::shared_ptr<const Answers> answers{};
  std::string answers_flag{};  ///< What would make its tool save them. Not stored.
  bool is_supplement = false;  ///< Only until it has joined the figures of its run.
  /// Only in a result that the policy derives from a sweep. Such a one is never stored.
  std::shared_ptr<const Capacity> capacity{};
};

/// A record averages the runs that a file has of one case into this many.
inline constexpr std::size_t max_runs_kept = 1000;

const Measurement* find_metric(const Result& result, std::string_view metric);
Source source_of(const Result& result, std::string_view metric);

/// The key of the environment that --machine sets. It takes the place of `cpu` and `gpu`.
inline constexpr std::string_view machine_key = "tokgate_machine";

/// A plugin sets this key of the environment where a server had several requests under way.
inline constexpr std::string_view overlap_key = "overlapping_requests";
inline constexpr std::string_view overlap_note =
    "Requests overlapped in the server's log, so its rates are for each request, not for the whole "
    "server.";

/// Whether both have the same machine's name, or else whether the models in `cpu` and `gpu` agree.
/// An environment that names nothing may be from any machine without a name.
bool same_hardware(const Fields& a, const Fields& b);
Fields hardware_in(const Fields& environment);
/// The hardware in words; empty if unknown.
std::string hardware_text(const Fields& environment);
/// The same for a message, which needs words for the unknown too.
std::string hardware_name(const Fields& environment);

}  // namespace tokgate
