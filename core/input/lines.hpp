#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "input/encoding.hpp"

namespace tokgate {

struct Line {
  std::string_view text;
  std::uint64_t number = 0;
  bool unterminated = false;
};

using LineSink = std::function<void(const Line&)>;

/// Bytes in, clean UTF-8 lines out, numbered as an editor numbers them.
class LineReader {
 public:
  LineReader(std::string name, LineSink sink) : name_(std::move(name)), sink_(std::move(sink)) {}

  void feed(std::string_view block);
  void finish();

 private:
  struct Held {
    std::string text;
    std::uint64_t number = 0;
  };

  void hold(std::string& buffer, std::string_view more) const;
  void rejoin(const Line& line);
  void release_streams(bool unterminated);
  void clean(const Line& line);

  std::string name_;
  LineSink sink_;
  Utf16Decoder decoder_;
  bool seen_line_feed_ = false;
  std::uint64_t number_ = 0;
  std::string partial_;
  std::map<std::string, Held> streams_;
  bool in_echoed_script_ = false;
};

}  // namespace tokgate
