// Reading through the real, built plugins.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/policy.hpp"
#include "read/read.hpp"

namespace tokgate::test {

const Plugins& plugins();
const Formats& formats();

/// With derived metrics.
Reading read(std::string_view content);

/// The mean of `metric` in each result that has it.
std::vector<double> means(const Reading& reading, std::string_view metric);
/// The value of `key` in each result; empty where it has none.
std::vector<std::string> dimension(const Reading& reading, std::string_view key);
/// Each as "LINE: message".
std::vector<std::string> warnings(const Reading& reading);

/// From the text of a file named policy.yaml.
Policy policy(std::string_view yaml);

/// "file:line: cause; advice", with the file's name alone; empty if `action` throws no Error.
std::string error_of(const std::function<void()>& action);

}  // namespace tokgate::test
