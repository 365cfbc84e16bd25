// Trying a plugin against the contract in plugin.h.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/ranges.hpp"
#include "host/plugins.hpp"

namespace tokgate {

struct Sample {
  std::string name;
  std::string content;
};

enum class Grade { ok, failed, skipped, doubtful };

struct Check {
  std::string name;
  Grade grade;
  std::string detail;
};

struct Verified {
  std::string title;
  std::vector<Check> checks;

  bool passed() const { return !contains(mapped(checks, &Check::grade), Grade::failed); }
};

/// `plugin` is one of `plugins`. A fault of its own ends this as it ends any command.
std::vector<Check> verify(const Plugin& plugin, const Plugins& plugins,
                          std::span<const Sample> samples);

}  // namespace tokgate
