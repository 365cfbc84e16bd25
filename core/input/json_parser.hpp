#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "tokgate/plugin.h"

namespace tokgate {

/// JSON text, and the line that each part of it came from.
class JsonText {
 public:
  struct Part {
    std::size_t offset;
    std::uint64_t line;
  };

  /// It has no parts: its own line ends count.
  static JsonText of_file(std::string content);

  void append(std::string_view text, std::uint64_t line);
  void clear();
  std::string& text() { return text_; }
  const std::string& text() const { return text_; }
  const std::vector<Part>& parts() const { return parts_; }

 private:
  std::string text_;
  std::vector<Part> parts_;
};

struct ParsedJson {
  const tokgate_value* root = nullptr;  ///< Null if the text isn't JSON.
  std::string problem{};
  std::uint64_t line = 0;
};

/// The parser reads this far past the end, so a text with that much room is not copied.
inline constexpr std::size_t json_padding = 64;

/// For JSON beyond the limits.
Error too_deep(Source place);
Error too_many_values(Source place);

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
