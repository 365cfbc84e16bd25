// The lines that llama-server prints for each request, exactly as it prints them. They are nearly
// all of a long log, and reading them from left to right spares a dozen searches for each.
#pragma once

#include <optional>
#include <string_view>

#include "tokgate/number.hpp"

namespace llama_timings {

using namespace tokgate::sdk;

struct RequestLine {
  enum class Kind { other, launch, end, prompt, reply, total };

  Kind kind = Kind::other;
  double task = -1;  ///< Negative if it names none.
  double ms = 0;
  double tokens = 0;
  double rate = 0;
};

/// Each step skips spaces, and moves on only if it finds what it wants.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  template <std::size_t N>
  bool word(const char (&wanted)[N]) {
    skip_spaces();
    if (!std::string_view(at_, end_).starts_with({wanted, N - 1})) return false;
    at_ += N - 1;
    return true;
  }

  std::string_view figure() {
    skip_spaces();
    const char* start = at_;
    while (at_ != end_ && (is_digit(*at_) || *at_ == '.')) ++at_;
    return {start, at_};
  }

  bool number(double& value) {
    const std::string_view text = figure();
    const auto parsed = text.empty() ? std::nullopt : detail::parse_short(text);
    value = parsed.value_or(0);
    return parsed.has_value();
  }

  bool is_done() const { return at_ == end_; }

 private:
  void skip_spaces() {
    while (at_ != end_ && *at_ == ' ') ++at_;
  }

  const char* at_;
  const char* end_;
};

inline RequestLine timing_at(Cursor cursor, double task) {
  using Kind = RequestLine::Kind;
  RequestLine line{cursor.word("prompt eval time =") ? Kind::prompt
                   : cursor.word("eval time =")      ? Kind::reply
                   : cursor.word("total time =")     ? Kind::total
                                                     : Kind::other,
                   task};
  const bool is_timed = line.kind != Kind::other && cursor.number(line.ms) && cursor.word("ms /") &&
                        cursor.number(line.tokens) && line.tokens == std::floor(line.tokens) &&
                        cursor.word("tokens");
  const bool is_whole =
      is_timed && (line.kind == Kind::total ||
                   (cursor.word("(") && !cursor.figure().empty() && cursor.word("ms per token, ") &&
                    cursor.number(line.rate) && cursor.word("tokens per second)")));
  return is_whole && cursor.is_done() ? line : RequestLine();
}

/// "0.05.281.783 I slot      release: id  3 | task 0 | stop processing", or timings, which may
/// stand behind such a start.
inline RequestLine request_line(std::string_view text) {
  using Kind = RequestLine::Kind;
  Cursor cursor(text);
  if (!cursor.figure().empty() && !cursor.word("I ")) return {};
  if (!cursor.word("slot ")) return timing_at(Cursor(text), -1);
  const Kind kind = cursor.word("launch_slot_:")   ? Kind::launch
                    : cursor.word("release:")      ? Kind::end
                    : cursor.word("print_timing:") ? Kind::total
                                                   : Kind::other;
  double task = -1;
  if (kind == Kind::other || !cursor.word("id") || cursor.figure().empty() ||
      !cursor.word("| task") || !cursor.number(task) || !cursor.word("|"))
    return {};
  if (kind == Kind::launch) return {cursor.word("processing task") ? kind : Kind::other, task};
  if (kind == Kind::end) return {cursor.word("stop processing") ? kind : Kind::other, task};
  return cursor.is_done() ? RequestLine{Kind::end, task} : timing_at(cursor, task);
}

}  // namespace llama_timings
