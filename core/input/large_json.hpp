#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "disk/file.hpp"
#include "input/json_parser.hpp"

namespace tokgate {

/// A JSON object that is too large to hold. Its text waits in a temporary file, and its long arrays
/// are parsed a batch at a time.
class LargeJson {
 public:
  /// `start` is where the object begins.
  explicit LargeJson(Source start);

  /// `text` must end outside a string.
  void append(std::string_view text);
  /// Its first bytes.
  const std::string& head() const { return head_; }

  /// Call these once it has ended. The outline lacks the members of long arrays.
  JsonText outline() const;
  JsonText whole() const;
  /// Null past the last one, and for what is no long array.
  const tokgate_value* batch(const tokgate_value& array, std::size_t index);

 private:
  struct Place {
    std::uint64_t offset;
    std::uint64_t line;
  };
  /// Its opening bracket, the commas between its batches, and its closing bracket.
  using Cuts = std::vector<Place>;
  struct Open {
    Place start;
    bool is_array;
    Cuts cuts{};
  };
  struct Batch {
    explicit Batch(const std::string& name) : parser(name) {}
    JsonText json;
    JsonParser parser;
  };

  void take_comma(Place at);
  void close_bracket(Place at);
  JsonText load(Place first, std::uint64_t end) const;
  void add_text(JsonText& json, std::uint64_t from, std::uint64_t to) const;

  Source start_;
  File file_;
  std::string head_;
  Place end_;
  std::vector<Open> open_;
  /// Both by the offset of the opening bracket, which is an array's handle.
  std::map<std::uint64_t, Cuts> long_arrays_;
  std::map<std::uint64_t, Batch> batches_;
};

}  // namespace tokgate
