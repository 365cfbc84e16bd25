// The names and units that drafting recognises.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace tokgate {

/// "ttftMs.p99" and "TTFT (ms) p99" are both " ttft ms p99 ".
std::string words_of(std::string_view name);

/// A pattern for whole words. One that wasn't given fits nothing.
struct Words {
  bool in(std::string_view words) const;
  std::shared_ptr<const re2::RE2> pattern{};
};

struct Meaning {
  Words words;
  std::string text;
};

struct MetricName {
  std::string name;
  Words words{};
  Words unless{};
  Words allows{};
  std::string unit{};
  double scale = 1;
  bool is_latency = false;
  bool is_whole = false;
  bool complement = false;
};

/// The content of plugins/templates/names.yaml, which explains each part.
struct Vocabulary {
  /// Whether they name some metric or statistic, with a unit or without.
  bool names_figure(std::string_view words) const;
  bool is(const std::string& list, std::string_view words) const {
    return lists.at(list).in(words);
  }

  std::map<std::string, Words> lists{};
  std::vector<Meaning> statistics{};
  std::map<std::string, std::vector<Meaning>> units{};
  std::vector<MetricName> metrics{};
  std::vector<Meaning> hardware{};
  std::vector<Meaning> failures{};
};

/// The text of the first that fits.
std::optional<std::string> meaning_of(const std::vector<Meaning>& meanings, std::string_view words);

Vocabulary load_vocabulary(const std::string& path);

}  // namespace tokgate
