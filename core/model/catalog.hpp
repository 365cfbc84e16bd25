#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "model/result.hpp"

namespace tokgate {

/// Whether a metric is the size of a request, and of which part.
enum class Work { none, sent, returned };

/// Whether a metric is about a run's answers, which sets how it is judged.
enum class OfAnswers { none, share, mean, agreement };

struct MetricInfo {
  std::string unit{};
  Better better = Better::unknown;
  bool positive = false;  ///< Zero or less means "not measured".
  Work work = Work::none;
  OfAnswers of_answers = OfAnswers::none;
  std::size_t column = 0;  ///< Its place among the main metrics, from 1; 0 for the others.
};

/// Every metric that a plugin or the input declares.
using Catalog = std::map<std::string, MetricInfo, std::less<>>;

/// By format: globs for the dimensions, flags and variables that only set up the engine.
using EngineSettings = std::map<std::string, std::vector<std::string>, std::less<>>;

const MetricInfo& info_of(const Catalog& catalog, std::string_view metric);

/// A metric that no plugin declares may have another unit in each result.
const std::string& unit_of(const Catalog& catalog, std::string_view metric,
                           const Measurement& measurement);

/// Whether `value` is a measurement of such a metric, and not a stand-in for none.
bool is_measured(const MetricInfo& info, double value);

/// Those of `names` that a table shows unasked, which are the main metrics, else those
/// that are better one way, else all.
std::vector<std::string_view> main_metrics(std::vector<std::string_view> names,
                                           const Catalog& catalog);

/// Main metrics first, and the others in natural order.
void sort_as_columns(std::vector<std::string>& names, const Catalog& catalog);

/// Adds the metrics of `results` that no plugin declares.
void declare_from(Catalog& catalog, std::span<const Result> results);

std::string_view to_text(Better better);

}  // namespace tokgate
