#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "tokgate/plugin.h"

namespace tokgate {

struct JsonText {
  /// An empty array that stands for a long one.
  struct Gap {
    std::size_t offset;
    std::uint64_t last_line;
    std::size_t handle;
  };

  std::string text{};
  std::uint64_t first_line = 1;
  std::vector<Gap> gaps{};
};

struct ParsedJson {
  const tokgate_value* root = nullptr;  ///< Null if the text isn't JSON.
  std::string problem{};
  std::uint64_t line = 0;  ///< Of the problem, or else the last one.
};

/// The parser reads this far past the end, so a text with that much room is not copied.
inline constexpr std::size_t json_padding = 64;

/// For JSON beyond the limits.
Error too_deep(Source place);
Error too_many_values(Source place);
Error too_large(Source place, std::size_t mib);

/// Reads an object or an array, and the bare NaN and Infinity that Python writes.
class JsonParser {
 public:
  /// `name` is for the errors about limits.
  explicit JsonParser(std::string name);
  ~JsonParser();

  /// The nodes point into `json`, and are valid until the next call.
  ParsedJson parse(JsonText& json);

 private:
  class Builder;
  std::unique_ptr<Builder> builder_;
};

}  // namespace tokgate
