// Making lines on a second thread, while this one uses those that are ready.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "input/line.hpp"

namespace tokgate {

/// Copies of lines, which are handed over some thousands at a time.
class LineBatches {
 public:
  struct Batch {
    std::vector<char> text;  ///< Never moved while `lines` point into it.
    std::vector<Line> lines;
  };

  /// `exchange` takes a full batch, and leaves an old one in its place.
  explicit LineBatches(std::function<void(Batch&)> exchange) : exchange_(std::move(exchange)) {}

  /// Returns the copy.
  Line& add(const Line& line) {
    const std::size_t size = line.text.size();
    if (used_ + size >= batch_.text.size() || batch_.lines.size() == max_lines) start(size + 1);
    char* text = batch_.text.data() + used_;
    used_ += line.text.copy(text, size);
    Line& copy = batch_.lines.emplace_back();
    copy.text = {text, size};
    copy.number = line.number;
    copy.unterminated = line.unterminated;
    copy.tabs = line.tabs;
    return copy;
  }

  void flush();

 private:
  static constexpr std::size_t max_lines = 2048;

  void start(std::size_t room);

  std::function<void(Batch&)> exchange_;
  Batch batch_;
  std::size_t used_ = 0;
};

/// Runs `produce` on another thread and `consume` on this one. What `produce` throws is thrown
/// here, after the lines before it. Returns false, with nothing done, if no thread can be had.
bool read_ahead(const std::function<void(LineBatches&)>& produce,
                const std::function<void(std::span<const Line>)>& consume);

}  // namespace tokgate
