// The keys of a policy that say what to run.
#pragma once

#include "policy/nodes.hpp"
#include "policy/policy.hpp"

namespace tokgate {

std::string parse_command(const Yaml& node, const NodeReader& reader);
Benchmark parse_benchmark(const Yaml& node, const NodeReader& reader);

}  // namespace tokgate
