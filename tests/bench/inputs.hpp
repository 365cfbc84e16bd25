// What the benchmarks work on.
#pragma once

#include <string>
#include <vector>

#include "model/result.hpp"

namespace tokgate::test {

/// `part` as often as it takes to reach that size.
std::string repeated(std::string_view part, std::size_t bytes);

/// One llama-server that answers requests until its log has that size.
std::string server_log(std::size_t bytes);

/// One run of each case, with a little noise that depends on `seed`.
std::vector<Result> made_run(std::size_t cases, std::size_t seed);

}  // namespace tokgate::test
