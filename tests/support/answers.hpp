// Made-up answers of a model, and the files in which tools save them.
#pragma once

#include <fmt/format.h>

#include <array>
#include <random>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace tokgate::test {

/// Each is the inside of a JSON string.
using Texts = std::vector<std::string>;

inline Texts prose(std::size_t count, unsigned seed = 1, std::size_t words = 60) {
  constexpr std::array vocabulary{
      "the",    "river", "carried", "a",      "lantern", "past",  "old",    "mills", "while",
      "nobody", "slept", "and",     "bright", "geese",   "asked", "why",    "every", "bridge",
      "hums",   "under", "winter",  "stars",  "quickly", "home",  "forgot", "maps",  "of"};
  std::mt19937 random(seed);
  Texts texts(count);
  for (std::string& text : texts) {
    for (std::size_t i = 0; i < words; ++i)
      text.append(i == 0 ? "" : " ").append(vocabulary.at(random() % vocabulary.size()));
  }
  return texts;
}

/// What `vllm bench serve --save-detailed` saves, with the answers under `key`.
inline std::string vllm_record(const Texts& texts, const std::string& key = "generated_texts") {
  const std::size_t count = texts.size();
  return fmt::format(
      R"({{"backend": "vllm", "model_id": "m", "num_prompts": {0}, "completed": {0}, "duration": {0}, )"
      R"("total_input_tokens": {1}, "total_output_tokens": {1}, "request_throughput": 1, )"
      R"("output_throughput": 64, "output_lens": [{2}], "errors": [{3}], "{4}": ["{5}"]}})"
      "\n",
      count, 64 * count, sdk::join(Texts(count, "64"), ", "), sdk::join(Texts(count, "\"\""), ", "),
      key, sdk::join(texts, "\", \""));
}

}  // namespace tokgate::test
