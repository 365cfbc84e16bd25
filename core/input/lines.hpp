#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "input/encoding.hpp"
#include "input/line.hpp"

namespace tokgate {

/// Bytes in, clean UTF-8 lines out, numbered as an editor numbers them. A huge line of JSON
/// comes in parts, which share its number.
class LineReader {
 public:
  LineReader(std::string name, LineSink sink) : name_(std::move(name)), sink_(std::move(sink)) {}

  void feed(std::string_view block);
  void finish();
  std::uint64_t count() const { return number_; }

 private:
  void split(std::string_view block, char line_end);
  void hold(std::string& buffer, std::string_view more) const;
  void pass_on_json();
  /// `plain` is the line's plain_length, which is passed along so that it is scanned only once.
  void rejoin(const Line& line, std::size_t plain);
  void release_streams(bool unterminated);
  void clean(const Line& line, std::size_t plain);

  std::string name_;
  LineSink sink_;
  Utf16Decoder decoder_;
  bool seen_line_feed_ = false;
  std::uint64_t number_ = 0;
  std::string partial_;
  std::uint64_t json_line_ = 0;  ///< The latest line that was passed on in parts.
  std::size_t searched_ = 0;     ///< How much of `partial_` gave no such part.
  std::map<std::string, HeldLine> streams_;
};

}  // namespace tokgate
