#include "bench/inputs.hpp"

#include <random>

#include "support/scratch.hpp"

namespace tokgate::test {

std::string repeated(std::string_view part, std::size_t bytes) {
  std::string text;
  while (text.size() < bytes) text += part;
  return text;
}

std::string server_log(std::size_t bytes) {
  const std::string log = data("llama-server.log");
  const std::size_t first_request = log.rfind('\n', log.find("slot get_availabl")) + 1;
  return log.substr(0, first_request) + repeated(log.substr(first_request), bytes);
}

std::vector<Result> made_run(std::size_t cases, std::size_t seed) {
  std::mt19937_64 chance(seed);
  std::normal_distribution<double> rate(100, 0.5);
  std::vector<Result> results(cases);
  for (std::size_t i = 0; i < cases; ++i) {
    results[i].id = {"tokgate", {{"model", "m"}, {"name", std::to_string(i)}}};
    results[i].metrics["decode_tps"] = {.value = rate(chance), .stddev = 1, .n = 5};
  }
  return results;
}

}  // namespace tokgate::test
