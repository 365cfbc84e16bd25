// What the fuzzers run. A target takes any bytes, and throws only if it has found a fault.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace tokgate::test {

using FuzzTarget = std::function<void(std::string_view)>;

/// `input`, `policy`, `baseline`, and one for each format plugin, under its id.
std::map<std::string, FuzzTarget> fuzz_targets();

}  // namespace tokgate::test
