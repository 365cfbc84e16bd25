// YAML as a plain tree with line numbers. yaml-cpp's own nodes accept repeated keys, let aliases
// form cycles, and convert numbers by the locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace tokgate {

struct Yaml {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  std::uint64_t line = 0;
  std::string text{};
  std::string key{};  ///< In the enclosing map.
  std::vector<Yaml> members{};
};

/// A syntax error. A plain Error is about valid YAML that tokgate refuses, such as two documents.
class MalformedYaml : public Error {
 public:
  using Error::Error;
};

/// The one document in a file's content, in any encoding. `file` is for errors.
Yaml parse_yaml(std::string_view content, const std::string& file);

}  // namespace tokgate
