#include "verify/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/ranges.hpp"
#include "base/text.hpp"

namespace tokgate {
namespace {

std::string with_numbers(std::string_view content, std::string_view number) {
  std::string text;
  while (!content.empty()) {
    const bool starts_number =
        sdk::is_digit(content.front()) && (text.empty() || !sdk::is_alnum(text.back()));
    text += starts_number ? number : content.substr(0, 1);
    content.remove_prefix(starts_number ? sdk::figure_length(content) : 1);
  }
  return text;
}

// The same bytes every time, so that a failure can be found again.
std::string noise(std::size_t size) {
  std::minstd_rand chance(1);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(chance() >> 8);
  return bytes;
}

}  // namespace

void cut_versions(const Sample& sample, std::size_t bytes_to_read, const SampleSink& sink) {
  const std::size_t size = sample.content.size();
  const std::size_t cuts = std::max<std::size_t>(bytes_to_read / (size + 1), 8);
  for (std::size_t at = size / cuts + 1; at < size; at += size / cuts + 1) {
    sink({fmt::format("{} (its first {} bytes)", sample.name, at), sample.content.substr(0, at)});
    sink({fmt::format("{} (without its first {} bytes)", sample.name, at),
          sample.content.substr(at)});
  }
}

void garbled_versions(const Sample& sample, const SampleSink& sink) {
  for (const char* number :
       {"", "0", "-1", "nan", "null", "[]", "1,234", "1e+999", "99999999999999999999999"}) {
    sink({fmt::format("{} (with '{}' for each number)", sample.name, number),
          with_numbers(sample.content, number)});
  }
  std::vector<std::string_view> lines = sdk::split(sample.content, "\n");
  std::ranges::reverse(lines);
  sink({sample.name + " (upside down)", sdk::join(lines, "\n")});
  sink({sample.name + " (twice over)", sample.content + sample.content});
}

Sample another_run(const Sample& sample) {
  return {sample.name + " (with '77' for each number)",
          with_numbers(sample.content.substr(0, 1 << 14), "77")};
}

std::vector<Sample> foreign_inputs() {
  return {{"(an empty input)", ""},
          {"(made-up prose)",
           "# Harvest\n\nWe picked 12 apples, and 3.5 were ripe.\n\nWeather: fine\n"},
          {"(a made-up table)", "| fruit | picked |\n|---|---|\n| apple | 12 |\n| pear |\n"},
          {"(made-up CSV)", "fruit,picked,ripe\napple,12,3.5\npear,1\n"},
          {"(made-up JSON)", R"({"fruit": "apple", "picked": [12, {"ripe": null}], "": {}})"
                             "\n[{}]\n"},
          {"(a line of a million letters)", std::string(1'000'000, 'x')},
          {"(random bytes)", noise(1 << 16)}};
}

std::vector<Sample> marker_inputs(const Plugin& plugin) {
  return mapped(plugin.markers, [](const std::string& marker) {
    return Sample{fmt::format("(made-up lines with '{}')", marker),
                  fmt::format("{0}\n\nx {0} x\n{0}{0} 1\n{0} {1}\n{1} {0}\n{0}", marker,
                              std::string(100'000, '7'))};
  });
}

std::vector<Result> odd_results(const Catalog& metrics) {
  const Result bare{.id = {"made-up"}, .source = {"(made-up input)"}};
  std::vector<Result> results{bare};
  for (const double value : {0.0, -1.0, 1e-300, 1.0, 1e300}) {
    Result& result = results.emplace_back(bare);
    result.id.dimensions["case"] = std::to_string(results.size());
    for (const auto& [name, info] : metrics) {
      if (is_measured(info, value)) result.metrics[name] = {.value = value};
    }
  }
  return results;
}

}  // namespace tokgate
