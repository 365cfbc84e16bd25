#include "draft/proposal.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "tokgate/printed.hpp"

namespace tokgate {
namespace {

// What the cells of a column look like.
struct Cells {
  explicit Cells(const Attribute& column) {
    for (const std::string& text : column.values) {
      const sdk::Printed printed = sdk::take_apart(text);
      const auto value = sdk::is_ambiguous(printed.number) ? sdk::parse_count(printed.number)
                                                           : sdk::parse_number(printed.number);
      if (std::ranges::none_of(text, sdk::is_alnum) || std::isnan(value.value_or(0))) continue;
      distinct.insert(text);
      longest = std::max(longest, text.size());
      has_deviation = has_deviation || !printed.deviation.empty();
      if (!value) {
        ++words;
        continue;
      }
      numbers.push_back(*value);
      units.emplace(printed.unit);
      is_grouped = is_grouped || sdk::is_ambiguous(printed.number);
      has_other_numbers = has_other_numbers || !sdk::is_ambiguous(printed.number);
      has_decimal_comma = has_decimal_comma || (sdk::contains(printed.number, ",") &&
                                                !sdk::contains(printed.number, ".") &&
                                                !sdk::is_grouped(printed.number, ','));
    }
  }

  bool are_figures() const { return !numbers.empty() && numbers.size() >= words; }
  bool are_bare() const { return are_figures() && units == std::set<std::string>{""}; }
  template <typename Test>
  bool all(Test test) const {
    return are_bare() && !has_deviation && std::ranges::all_of(numbers, test);
  }
  bool are_whole() const {
    return all([](double x) { return x == std::floor(x); });
  }

  std::vector<double> numbers;
  std::set<std::string> units;
  std::set<std::string> distinct;
  std::size_t words = 0;
  std::size_t longest = 0;
  bool has_deviation = false;
  bool is_grouped = false;
  bool has_other_numbers = false;
  bool has_decimal_comma = false;
};

std::string identifier(std::string_view name) {
  std::string words(sdk::trim(words_of(name)));
  std::ranges::replace(words, ' ', '_');
  return words.empty() ? "case" : words == "format" ? "format_name" : words;
}

class Proposer {
 public:
  Proposer(const Shape& shape, const Vocabulary& vocabulary)
      : shape_(shape), names_(vocabulary), proposal_{&shape} {}

  Proposal finish() {
    for (const Attribute& column : shape_.columns) {
      if (column.source != "$key") take(column);
    }
    resolve_duplicate_metrics();
    // Two builds or machines in one sample are no repeats of each other.
    std::erase_if(proposal_.environment, [&](const ProposedName& fact) {
      const bool is_hardware = meaning_of(names_.hardware, words_of(fact.text)).has_value();
      if (Cells(*fact.column).distinct.size() < 2 || (!is_hardware && !has_repeats())) return false;
      add_dimension(*fact.column);
      return true;
    });
    const auto is_summary = [](const ProposedMetric& metric) {
      return metric.has_statistic || metric.column->items > 0;
    };
    proposal_.is_per_request = has_repeats() && !has_repeat_index_ && proposal_.sent == nullptr &&
                               std::ranges::none_of(proposal_.metrics, is_summary);
    return std::move(proposal_);
  }

 private:
  void leave_out(const Attribute& column, std::string reason) {
    if (!column.is_outer) proposal_.left_out.push_back({&column, std::move(reason)});
  }

  void take(const Attribute& column) {
    const Cells cells(column);
    const std::string own = words_of(column.name);
    const std::string words = words_of(column.groups + " " + column.name);
    const auto failure = meaning_of(names_.failures, own);
    const bool is_count = cells.are_whole() && !cells.all([](double x) { return x <= 1; }) &&
                          failure && sdk::contains(*failure, "false");
    if (failure && !is_count && column.items == 0 && (failure->empty() || !cells.distinct.empty()))
      return proposal_.failures.push_back({&column, *failure});
    if (cells.distinct.empty()) return leave_out(column, "it has no value");
    if (names_.is("repeat", own)) {
      has_repeat_index_ = true;
      return leave_out(column, "it only counts the repeats");
    }
    if (names_.is("answer", own) && !cells.are_figures() && !column.is_outer) {
      proposal_.answer = &column;
      return;
    }
    if (names_.is("sent", own) && cells.are_whole() && !column.is_outer) {
      proposal_.sent = &column;
      return;
    }
    if (is_setting(column, cells, own)) return add_dimension(column);
    if (cells.are_figures() && !names_.is("setting_groups", words_of(column.groups)) &&
        !column.is_outer && take_metric(column, cells, words))
      return;
    take_other(column, cells, own);
  }

  bool is_setting(const Attribute& column, const Cells& cells, const std::string& own) const {
    const std::string groups = words_of(column.groups);
    if (column.items > 0 || cells.has_deviation || cells.longest > 100 ||
        names_.is("measured", own) || names_.is("incidental", own) || names_.is("environment", own))
      return false;
    if (names_.is("setting_groups", groups)) return true;
    if (names_.is("measured", groups) || names_.names_figure(groups)) return false;
    const auto is_short = [](double x) { return x * 4 == std::floor(x * 4); };
    const auto is_size = [](const std::string& unit) {
      return sdk::is_among(unit, {"", "k", "K"});
    };
    if (names_.is("settings", own))
      return !cells.are_figures() || (std::ranges::all_of(cells.units, is_size) &&
                                      std::ranges::all_of(cells.numbers, is_short) &&
                                      !meaning_of(names_.units.at("token_rate"), own));
    if (names_.is("round_settings", own))
      return cells.all(
          [](double x) { return x > 0 && (std::fmod(x, 32) == 0 || std::fmod(x, 50) == 0); });
    return names_.is("small_settings", own) && cells.all(is_short);
  }

  void take_other(const Attribute& column, const Cells& cells, const std::string& own) {
    const bool is_first = shape_.kind == Shape::Kind::rows && &column == &shape_.columns.front();
    const bool is_measured = names_.is("measured", own) || names_.names_figure(own);
    // "7B" and "4-bit" are names, and "47 W" is none.
    const bool are_names =
        !cells.are_figures() ||
        (!cells.are_bare() && !is_measured &&
         (is_first || std::ranges::all_of(cells.units, [](const std::string& unit) {
            return unit == "B" || sdk::contains(unit, "bit") || sdk::contains(unit, " ");
          })));
    const std::optional<std::string> hardware = meaning_of(names_.hardware, own);
    if (names_.is("environment", own) || (hardware && are_names))
      return proposal_.environment.push_back({&column, hardware.value_or(identifier(column.name))});
    if (names_.is("incidental", own) && !(is_first && own == " id " && are_names) &&
        !(is_measured && cells.are_figures()))
      return leave_out(column, "it may differ from run to run");
    if (column.items > 0 || cells.has_deviation || cells.longest > 100)
      return leave_out(column, "it is neither a setting nor a known metric");
    const auto has_digit = [](const std::string& text) {
      return text.find_first_of("0123456789") != npos;
    };
    if (are_names && (is_first || !is_measured || std::ranges::none_of(cells.distinct, has_digit)))
      return add_dimension(column);
    const bool counts_rows = cells.numbers.size() > 2 && cells.numbers.front() <= 1 &&
                             cells.numbers.back() - cells.numbers.front() + 1 ==
                                 static_cast<double>(cells.numbers.size());
    if (is_first && !is_measured && cells.are_whole() && own != " " && !counts_rows)
      return add_dimension(column);
    leave_out(column, is_measured ? "its name and unit don't make plain which metric it is"
                                  : "it may be a measurement");
  }

  void add_dimension(const Attribute& column) {
    const auto is_taken = [&](const std::string& name) {
      return std::ranges::any_of(proposal_.dimensions,
                                 [&](const ProposedName& other) { return other.text == name; });
    };
    std::string name = identifier(column.name);
    if (is_taken(name) || name == "name") name = identifier(column.groups + " " + column.name);
    while (is_taken(name)) name += "_2";
    proposal_.dimensions.push_back({&column, name});
  }

  // Empty unless the unit is written, in each cell or in the name.
  std::map<std::string, double> scales_for(const MetricName& metric, const Cells& cells,
                                           const std::string& words) const {
    std::map<std::string, double> scales;
    for (const std::string& unit : cells.units) {
      std::optional<std::string> factor;
      if (!metric.unit.empty() &&
          (unit.empty() || sdk::is_letter(unit[0]) || unit == "%" || unit.starts_with("µ")))
        factor = meaning_of(names_.units.at(metric.unit), unit.empty() ? words : words_of(unit));
      const bool is_fraction =
          metric.unit == "share" && cells.all([](double x) { return x >= 0 && x <= 1; });
      if (!factor && unit.empty() && (metric.unit.empty() || is_fraction)) factor = "1";
      if (factor) scales[unit] = metric.scale * sdk::parse_plain(*factor).value_or(1);
    }
    return scales;
  }

  bool take_metric(const Attribute& column, const Cells& cells, const std::string& name) {
    const std::string words = name + words_of(*cells.units.rbegin()).substr(1);
    // Lists that run side by side are a sweep, and no samples of one case.
    const bool is_swept =
        column.items > 0 && std::ranges::any_of(shape_.columns, [&](const Attribute& other) {
          return other.items == column.items && names_.is("settings", words_of(other.name));
        });
    for (const MetricName& metric : names_.metrics) {
      if (is_swept || (metric.words.pattern && !metric.words.in(words)) ||
          metric.unless.in(words) || (names_.is("no_metric", words) && !metric.allows.in(words)) ||
          (metric.is_whole && !cells.are_whole()))
        continue;
      const auto scales = scales_for(metric, cells, name);
      if (scales.empty()) continue;
      const std::optional<std::string> statistic = meaning_of(names_.statistics, words);
      const std::string suffix = statistic.value_or(".mean");
      if (!metric.is_latency && suffix != ".mean" && suffix != ".p50") return false;
      proposal_.metrics.push_back(
          {.column = &column,
           .name = metric.name + (metric.is_latency ? suffix : ""),
           .scales = scales,
           .is_whole = cells.is_grouped && cells.has_other_numbers && !cells.has_decimal_comma,
           .complement = metric.complement,
           .is_latency = metric.is_latency,
           .has_statistic = statistic.has_value(),
           .is_median = !metric.is_latency && suffix == ".p50"});
      // For a count or a share, only the first column is kept.
      if (metric.is_whole || metric.unit == "share") single_.insert(metric.name);
      return true;
    }
    return false;
  }

  // Several columns may give one metric, such as the speeds of two engines.
  void resolve_duplicate_metrics() {
    const std::vector<ProposedMetric> all = std::exchange(proposal_.metrics, {});
    const auto rank = [](const ProposedMetric& metric) {
      return metric.is_median ? 2 : metric.column->items > 0 ? 1 : 0;
    };
    for (const ProposedMetric& metric : all) {
      bool has_rival = false;
      bool gives_way = false;
      for (const ProposedMetric& other : all) {
        if (&other == &metric || other.name != metric.name) continue;
        const bool is_equal = rank(other) == rank(metric);
        has_rival = has_rival || (is_equal && !single_.contains(metric.name));
        gives_way = gives_way || rank(other) < rank(metric) ||
                    (is_equal && single_.contains(metric.name) && &other < &metric);
      }
      if (gives_way) {
        leave_out(*metric.column, "another gives " + metric.name);
        continue;
      }
      proposal_.metrics.push_back(metric);
      if (has_rival) proposal_.metrics.back().variant = metric.column->source;
    }
  }

  bool has_repeats() const {
    std::vector<std::string> cases(shape_.records);
    for (const Attribute& column : shape_.columns) {
      const auto is_it = [&](const ProposedName& name) { return name.column == &column; };
      if (column.source != "$key" && std::ranges::none_of(proposal_.dimensions, is_it)) continue;
      for (std::size_t i = 0; i < cases.size(); ++i) cases[i].append(column.values[i]).append("\n");
    }
    return shape_.kind != Shape::Kind::columns &&
           std::set(cases.begin(), cases.end()).size() < cases.size();
  }

  const Shape& shape_;
  const Vocabulary& names_;
  Proposal proposal_;
  std::set<std::string> single_;
  bool has_repeat_index_ = false;
};

bool is_speed(const ProposedMetric& metric) {
  return metric.is_latency || metric.name.ends_with("ps");
}

// The requests or repeats below a summary would only give its figures again.
bool is_detail_of(const Proposal& inner, const Proposal& outer) {
  const std::string& path = inner.shape->path;
  const auto is_own = [](const ProposedName& name) { return !name.column->is_outer; };
  return inner.shape->kind == Shape::Kind::json && outer.shape->kind == Shape::Kind::json &&
         path.size() > outer.shape->path.size() && path.starts_with(outer.shape->path) &&
         path.find('{', outer.shape->path.size()) == npos &&
         std::ranges::any_of(outer.metrics, is_speed) &&
         std::ranges::none_of(inner.dimensions, is_own);
}

}  // namespace

std::vector<Proposal> propose(const std::vector<Shape>& shapes, const Vocabulary& vocabulary,
                              std::vector<ProposedName>& left_out) {
  std::vector<Proposal> proposals;
  for (const Shape& shape : shapes) {
    const bool is_transposed =
        shape.kind == Shape::Kind::columns || shape.kind == Shape::Kind::whole;
    if (!proposals.empty() && (shape.kind == Shape::Kind::lines ||
                               (is_transposed && proposals.back().shape == &shape - 1)))
      continue;
    Proposal proposal = Proposer(shape, vocabulary).finish();
    // Counts alone don't make a benchmark.
    const bool is_result = std::ranges::any_of(proposal.metrics, [&](const ProposedMetric& metric) {
      return !Cells(*metric.column).are_whole() || !sdk::contains(metric.name, "_") ||
             is_speed(metric);
    });
    const auto covers = [&](const Proposal& outer) { return is_detail_of(proposal, outer); };
    if (!is_result && !is_transposed) append_range(left_out, proposal.left_out);
    if (is_result && std::ranges::none_of(proposals, covers))
      proposals.push_back(std::move(proposal));
  }
  return proposals;
}

}  // namespace tokgate
