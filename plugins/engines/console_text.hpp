// An answer that a tool prints among its own lines.
#pragma once

#include <cstdint>
#include <string>

#include "tokgate/format.hpp"

namespace tokgate::sdk {

class ConsoleText {
 public:
  bool is_open() const { return first_line_ != 0; }

  /// `text` is what the opening line has of the answer.
  void open(const Line& line, std::string_view text = {}) {
    text_ = text;
    first_line_ = last_line_ = line.number;
    is_whole_ = true;
  }

  /// Any later line, the closing one too. Returns whether to ask for the next.
  bool add(const Line& line, bool is_text = true) {
    constexpr std::size_t max_bytes = 1 << 20;
    // The host withholds lines that look like JSON or a command, which leaves a gap in the text.
    is_whole_ = is_whole_ && line.number <= last_line_ + 1 && text_.size() < max_bytes;
    last_line_ = line.number;
    if (is_whole_ && is_text) text_.append("\n").append(line.text);
    return is_whole_;
  }

  void close(const Result& result, double tokens) {
    if (!is_open()) return;
    const std::string_view text = trim(text_);
    // People shorten the text that they paste, so only an empty one is checked against the count.
    result.answer({.text = text,
                   .tokens = text.empty() || tokens <= 1 ? tokens : not_measured,
                   .line = first_line_,
                   .is_absent = !is_whole_ || tokens == 0});
    first_line_ = 0;
  }

  void discard() { first_line_ = 0; }

 private:
  std::string text_;
  std::uint64_t first_line_ = 0;
  std::uint64_t last_line_ = 0;
  bool is_whole_ = false;
};

}  // namespace tokgate::sdk
