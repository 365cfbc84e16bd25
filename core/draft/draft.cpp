#include "draft/draft.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "base/json_writer.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "context/secrets.hpp"
#include "draft/proposal.hpp"

namespace tokgate {
namespace {

using Texts = std::vector<std::string>;

// A JSON string is a YAML string.
std::string scalar(const std::string& text) {
  static const RE2 plain(R"([A-Za-z_.][\w./]*)");
  if (RE2::FullMatch(text, plain) && sdk::lowercase(text) != "null") return text;
  return std::string(sdk::trim(JsonWriter().add(text).finish()));
}

std::string list(const Texts& items) { return "[" + sdk::join(mapped(items, scalar), ", ") + "]"; }

std::string escaped(const std::string& text) {
  static const RE2 special(R"([\\^$.|?*+()\[\]{}])");
  std::string pattern = text;
  RE2::GlobalReplace(&pattern, special, R"(\\\0)");
  return pattern;
}

std::string meaning(const ProposedMetric& metric, bool is_sampled) {
  const bool percentiles = is_sampled && metric.is_latency && !metric.has_statistic;
  Texts parts{"name: " +
              (percentiles ? metric.name.substr(0, metric.name.rfind('.')) : metric.name)};
  Texts scales;
  for (const auto& [unit, scale] : metric.scales)
    scales.push_back(fmt::format("{}: {}", scalar(unit), sdk::spell(scale, 15)));
  if (scales.size() > 1 || !metric.scales.contains("")) {
    parts.push_back(fmt::format("scale: {{{}}}", sdk::join(scales, ", ")));
  } else if (metric.scales.at("") != 1) {
    parts.push_back("scale: " + sdk::spell(metric.scales.at(""), 15));
  }
  if (metric.is_whole) parts.emplace_back("whole: true");
  if (metric.complement) parts.emplace_back("complement: true");
  if (percentiles) parts.emplace_back("percentiles: true");
  if (!metric.variant.empty()) parts.push_back("variant: " + scalar(metric.variant));
  return parts.size() == 1 ? metric.name : "{" + sdk::join(parts, ", ") + "}";
}

// A table must have every column, or two cases could pass for one.
Texts recognised_by(const Proposal& proposal) {
  const bool is_json = proposal.shape->kind == Shape::Kind::json;
  const auto gaps = [](const Attribute* column) { return std::ranges::count(column->values, ""); };
  Texts keys;
  for (const ProposedName& name : proposal.dimensions) {
    if (!is_json || (gaps(name.column) == 0 && keys.size() < 2))
      keys.push_back(name.column->source);
  }
  std::vector<ProposedMetric> metrics = proposal.metrics;
  std::ranges::stable_sort(metrics, [&](const ProposedMetric& a, const ProposedMetric& b) {
    return gaps(a.column) < gaps(b.column);
  });
  for (const ProposedMetric& metric : metrics) {
    if (&metric == &metrics.front() || !is_json || (gaps(metric.column) == 0 && keys.size() < 3))
      keys.push_back(metric.column->source);
  }
  return keys;
}

std::string names(const char* key, const std::vector<ProposedName>& all) {
  std::string text = all.empty() ? "" : fmt::format("    {}:\n", key);
  for (const ProposedName& name : all)
    text += fmt::format("      {}:{}\n", scalar(name.column->source),
                        name.text.empty() ? "" : " " + scalar(name.text));
  return text;
}

std::string comments(const Proposal& proposal, const char* indent) {
  std::string text = proposal.left_out.empty() ? "" : fmt::format("{}# Left out:\n", indent);
  for (const auto& [column, reason] : proposal.left_out)
    text += fmt::format("{}#   {}: {}\n", indent, scalar(without_secrets(column->source)), reason);
  return text;
}

std::string entry_for(const Proposal& proposal) {
  const Shape& shape = *proposal.shape;
  std::vector<ProposedName> dimensions = proposal.dimensions;
  const Attribute key{"$key"};
  std::string text;
  if (shape.kind == Shape::Kind::json) {
    text = fmt::format("  - json: {}\n", scalar(shape.path.empty() ? "." : shape.path));
  } else if (shape.kind == Shape::Kind::rows) {
    text = "  - table: rows\n";
  } else if (shape.kind == Shape::Kind::whole) {
    text = fmt::format("  - table: whole\n    header: {}\n", list(shape.header));
  } else {
    text = fmt::format("  - table: columns\n    header: {}\n", list({shape.header.front()}));
    const Texts others = mapped(std::span(shape.header).subspan(1), escaped);
    if (!others.empty())
      text += fmt::format("    unless: {{$key: {}}}\n", scalar(sdk::join(others, "|")));
    dimensions.push_back({&key, "column"});
  }
  text += fmt::format("    has: {}\n", list(recognised_by(proposal)));
  if (proposal.is_per_request) text += "    per_request: true\n";
  text += names("dimensions", dimensions) + names("environment", proposal.environment) +
          names("failed", proposal.failures);
  if (proposal.sent != nullptr)
    text += fmt::format("    sent: {}\n", scalar(proposal.sent->source));
  if (proposal.answer != nullptr)
    text += fmt::format("    answers: {{text: {}}}\n", scalar(proposal.answer->source));
  text += "    metrics:\n";
  for (const ProposedMetric& metric : proposal.metrics)
    text += fmt::format("      {}: {}\n", scalar(metric.column->source),
                        meaning(metric, proposal.is_per_request || metric.column->items > 0));
  return text + comments(proposal, "    ");
}

// For lines of "Label: value". A dimension must stand above its figures.
std::string patterns_for(Proposal proposal) {
  Texts dimensions;
  std::string metrics;
  std::string lines;
  const auto add_line = [&](const Attribute& column, const std::string& group, const char* value) {
    lines += fmt::format(
        "  - {{marker: {}, pattern: {}}}\n", scalar(column.source),
        scalar(fmt::format(R"(^{}\s*[:=]\s*(?P<{}>{}))", escaped(column.source), group, value)));
  };
  for (const auto& [column, name] : proposal.dimensions) {
    if (column > proposal.metrics.front().column || !sdk::is_letter(name.front()))
      proposal.left_out.push_back({column, "it stands below the figures"});
    else
      add_line(*column, dimensions.emplace_back(name), ".+");
  }
  std::set<std::string> seen;
  for (ProposedMetric& metric : proposal.metrics) {
    if (metric.complement || !seen.insert(metric.name).second) {
      proposal.left_out.push_back({metric.column, "a pattern can't give it as " + metric.name});
      continue;
    }
    std::string group = metric.name;
    std::ranges::replace(group, '.', '_');
    const std::string unit = metric.scales.begin()->first;
    metric.variant.clear();
    metrics += fmt::format("  {}: {}\n", group, meaning(metric, false));
    add_line(
        *metric.column, group,
        (R"([\d.,]+(?:[eE][+-]?\d+)?)" + (unit.empty() ? "" : R"(\s*)" + escaped(unit))).c_str());
  }
  return (dimensions.empty() ? "" : fmt::format("dimensions: {}\n", list(dimensions))) +
         fmt::format("metrics:\n{}lines:\n{}{}", metrics, lines, comments(proposal, ""));
}

}  // namespace

std::string draft_format(const std::string& id, const std::string& sample,
                         const std::vector<LineSpan>& known, const Vocabulary& vocabulary) {
  const std::vector<Shape> shapes = survey(sample, known, vocabulary);
  std::vector<ProposedName> left_out;
  std::vector<Proposal> proposals = propose(shapes, vocabulary, left_out);
  if (proposals.empty() && !known.empty()) return draft_format(id, sample, {}, vocabulary);
  if (proposals.empty()) {
    Texts doubtful;
    for (const ProposedName& name : left_out) {
      if (const std::string words = words_of(name.column->source);
          vocabulary.names_figure(words) || vocabulary.is("measured", words))
        doubtful.push_back(without_secrets(name.column->source));
    }
    throw Error({sample},
                doubtful.empty()
                    ? "it has no table, JSON or labelled line whose names say what was measured"
                    : "these names don't say what was measured: " + some_of(doubtful, 6),
                "put the unit into a name, as in ttft_ms or tok/s, or write the mapping yourself, "
                "as plugins.md in the manual shows");
  }
  std::string text = fmt::format(
      "tokgate_format: 1\n# Drafted from a sample. Check that the dimensions name your cases, and "
      "what each metric is.\nid: {}\nversion: \"0.1\"\n",
      scalar(id));
  if (proposals.front().shape->kind == Shape::Kind::lines)
    return text + patterns_for(proposals.front());
  // The first entry that fits reads a row, so one with more columns goes before one with fewer.
  std::ranges::stable_sort(proposals, [](const Proposal& a, const Proposal& b) {
    return recognised_by(a).size() > recognised_by(b).size();
  });
  text += "records:\n";
  for (const Proposal& proposal : proposals) text += entry_for(proposal);
  return text;
}

}  // namespace tokgate
