#include "draft/vocabulary.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "context/matches.hpp"
#include "disk/file.hpp"
#include "input/yaml.hpp"

namespace tokgate {
namespace {

Words compiled(const std::string& pattern) {
  return {std::make_shared<const RE2>("(?:^| )(?:" + pattern + ")(?: |$)")};
}

std::vector<Meaning> meanings_in(const Yaml& map, bool pattern_is_key) {
  return mapped(map.members, [&](const Yaml& entry) {
    return pattern_is_key ? Meaning{compiled(entry.key), entry.text}
                          : Meaning{compiled(entry.text), entry.key};
  });
}

MetricName metric_in(const Yaml& map) {
  MetricName metric;
  for (const Yaml& entry : map.members) {
    if (entry.key == "name") metric.name = entry.text;
    if (entry.key == "words") metric.words = compiled(entry.text);
    if (entry.key == "unless") metric.unless = compiled(entry.text);
    if (entry.key == "allows") metric.allows = compiled(entry.text);
    if (entry.key == "unit") metric.unit = entry.text;
    if (entry.key == "scale") metric.scale = sdk::parse_plain(entry.text).value_or(1);
    if (entry.key == "latency") metric.is_latency = true;
    if (entry.key == "whole") metric.is_whole = true;
    if (entry.key == "complement") metric.complement = true;
  }
  return metric;
}

}  // namespace

std::string words_of(std::string_view name) {
  static const RE2 camel("([a-z])([A-Z][a-z])|([a-z]{2})([A-Z]{2})");
  static const RE2 other("[^a-z0-9]+");
  std::string words(name);
  RE2::GlobalReplace(&words, camel, R"(\1\3 \2\4)");
  words = " " + sdk::lowercase(words) + " ";
  for (const auto& [sign, word] : {std::pair("/", " per "), {"%", " pct "}, {"[µμ]", "u"}})
    RE2::GlobalReplace(&words, sign, word);
  RE2::GlobalReplace(&words, other, " ");
  return words;
}

bool Words::in(std::string_view words) const { return pattern && matches(words, *pattern); }

std::optional<std::string> meaning_of(const std::vector<Meaning>& meanings,
                                      std::string_view words) {
  for (const Meaning& meaning : meanings) {
    if (meaning.words.in(words)) return meaning.text;
  }
  return std::nullopt;
}

bool Vocabulary::names_figure(std::string_view words) const {
  return meaning_of(statistics, words) ||
         std::ranges::any_of(metrics, [&](const MetricName& metric) {
           return metric.words.pattern ? metric.words.in(words)
                                       : meaning_of(units.at(metric.unit), words).has_value();
         });
}

Vocabulary load_vocabulary(const std::string& path) {
  Vocabulary vocabulary;
  for (const Yaml& entry : parse_yaml(read_file(path, 1), path).members) {
    if (entry.key == "statistics") vocabulary.statistics = meanings_in(entry, false);
    if (entry.key == "hardware") vocabulary.hardware = meanings_in(entry, false);
    if (entry.key == "failures") vocabulary.failures = meanings_in(entry, true);
    if (entry.kind == Yaml::Kind::scalar) vocabulary.lists[entry.key] = compiled(entry.text);
    for (const Yaml& member : entry.members) {
      if (entry.key == "units") vocabulary.units[member.key] = meanings_in(member, true);
      if (entry.key == "metrics") vocabulary.metrics.push_back(metric_in(member));
    }
  }
  return vocabulary;
}

}  // namespace tokgate
