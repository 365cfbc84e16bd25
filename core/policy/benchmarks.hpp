// The keys of a policy that say what to run.
#pragma once

#include "policy/nodes.hpp"
#include "policy/policy.hpp"

namespace tokgate {

std::string parse_command(const Yaml& node, const NodeReader& reader);
std::vector<Benchmark> parse_benchmarks(const Yaml& list, const NodeReader& reader);

}  // namespace tokgate
