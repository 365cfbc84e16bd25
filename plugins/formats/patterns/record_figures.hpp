// The figures of one record, in the units of their metrics.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "mapping.hpp"
#include "record.hpp"

namespace patterns {

struct Measured {
  const MappedMetric* metric;
  std::vector<double> values{};
  double stddev = not_measured;
  std::uint64_t line = 0;
};

class RecordFigures {
 public:
  RecordFigures(Output out, const Mapping& mapping, const Record& record)
      : out_(out), record_(record) {
    for (const MappedMetric& metric : mapping.metrics) {
      Measured measured{&metric};
      for (const Value item : items_at(record, metric.source))
        add(measured, item, metric.role.name.ends_with("_tps"));
      if (measured.values.empty()) continue;
      if (!metric.deviation.empty()) {
        Measured deviation{&metric};
        add(deviation, value_at(record, metric.deviation), false);
        if (!deviation.values.empty()) measured.stddev = deviation.values.front();
      }
      if (metric.complement) {
        for (double& value : measured.values) value = 1 - value;
      }
      all.push_back(std::move(measured));
    }
  }

  std::vector<Measured> all;
  std::string damage;  ///< Why the run is invalid, if it is.

 private:
  static bool tells_of_failure(std::string_view text) {
    static const RE2 failure(
        R"((?i)\b(oom|out of memory|fail|err|crash|time ?d? ?out|dnf|kill|abort|died|dead|hang|hung)"
        R"(|panic|fatal|exception|traceback|seg\w* ?fault|core dump|sig(segv|kill|abrt|bus|ill|fpe)))");
    return RE2::PartialMatch({text.data(), text.size()}, failure);
  }

  // A rate of 0 or nan is a failure, but its deviation may well be either.
  void add(Measured& measured, Value cell, bool is_rate) {
    const Role& role = measured.metric->role;
    const std::string text = plain_text(cell.text());
    const Printed printed = take_apart(text);
    const std::string place = "its " + role.name + " at line " + std::to_string(cell.line());
    if (printed.number.empty()) {
      if (tells_of_failure(text)) damage = place + " says that it failed";
      // A dash stands for a figure that wasn't measured.
      if (std::any_of(text.begin(), text.end(), is_alnum)) out_.number(text, cell.line());
      return;
    }
    if (is_rate && lowercase(printed.number).ends_with("nan")) damage = place + " is nan";
    if (std::isnan(parse_number(printed.number).value_or(0))) return;
    const std::string unit = measured.metric->unit_in.empty()
                                 ? std::string(printed.unit)
                                 : text_at(record_, measured.metric->unit_in);
    const auto scale = std::find_if(role.scales.begin(), role.scales.end(), [&](const auto& known) {
      return equal_in_any_case(known.first, unit);
    });
    if (scale == role.scales.end()) {
      out_.warn(cell.line(), in_quotes(text.substr(0, 24)) +
                                 " is in no unit that has a scale, and was left out");
      damage = place + " is garbled, or in another unit";
      return;
    }
    const double value = number(printed.number, role, cell.line());
    if (std::isnan(value)) damage = place + " is garbled or ambiguous";
    if (is_rate && value == 0) damage = place + " is 0";
    if (std::isnan(value)) return;
    measured.values.push_back(scale->second * value);
    if (measured.line == 0) measured.line = cell.line();
    if (!printed.deviation.empty())
      measured.stddev = scale->second * number(printed.deviation, role, cell.line());
  }

  // One record has one locale, so a decimal point anywhere in it settles what 1,234 means.
  double number(std::string_view text, const Role& role, std::uint64_t line) const {
    const auto has_point = [&] {
      for (const Value cell : record_.value) {
        const std::string plain = plain_text(cell.text());
        const std::string_view figure = take_apart(plain).number;
        if (contains(figure, ".") && !is_grouped(figure, '.') && parse_plain(figure)) return true;
      }
      return false;
    };
    return is_ambiguous(text) && (role.whole || has_point()) ? out_.count(text, line)
                                                             : out_.number(text, line);
  }

  Output out_;
  const Record& record_;
};

}  // namespace patterns
