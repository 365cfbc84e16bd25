// YAML as a plain tree with line numbers. yaml-cpp's own nodes accept repeated keys, let aliases
// form cycles, and convert numbers by the locale.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tokgate {

struct Yaml {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  std::uint64_t line = 0;
  std::string text{};
  std::string key{};  ///< In the enclosing map.
  std::vector<Yaml> members{};
};

/// The one document in `text`. `file` is for errors.
Yaml parse_yaml(const std::string& text, const std::string& file);

}  // namespace tokgate
