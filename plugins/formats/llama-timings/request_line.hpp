// The lines that llama-server prints for each request, exactly as it prints them. They are nearly
// all of a long log, and the general path, with a dozen searches for each, doubles the cost of
// reading it.
#pragma once

#include <cstdint>
#include <string_view>

#include "tokgate/number.hpp"

namespace llama_timings {

using namespace tokgate::sdk;

struct RequestLine {
  enum class Kind { other, launch, release, timings, prompt, reply, total };

  Kind kind = Kind::other;
  double task = -1;  ///< Negative if it names none.
  double ms = 0;
  double tokens = 0;  ///< Of a release: those that the slot holds.
  double rate = 0;
};

/// Each step moves on only if it finds what it wants. Figures may be padded with spaces.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  template <std::size_t N>
  bool word(const char (&wanted)[N]) {
    if (end_ - at_ < std::ptrdiff_t{N - 1} || !same_text({at_, N - 1}, {wanted, N - 1}))
      return false;
    at_ += N - 1;
    return true;
  }

  /// Digits and points, such as a time stamp.
  bool skip_figure() {
    skip_spaces();
    const char* start = at_;
    while (at_ != end_ && (is_digit(*at_) || *at_ == '.')) ++at_;
    return at_ != start;
  }

  bool count(double& value) {
    skip_spaces();
    std::uint64_t digits = 0;
    const bool found = take_digits(digits) > 0;
    value = static_cast<double>(static_cast<std::int64_t>(digits));
    return found;
  }

  /// With two decimals.
  bool decimal(double& value) {
    skip_spaces();
    std::uint64_t digits = 0;
    const bool found = take_digits(digits) > 0 && take_point() && take_digits(digits) == 2;
    value = static_cast<double>(static_cast<std::int64_t>(digits)) / 100;
    return found;
  }

  void skip_spaces() {
    while (at_ != end_ && *at_ == ' ') ++at_;
  }

  bool is_done() const { return at_ == end_; }

 private:
  bool take_point() {
    if (at_ == end_ || *at_ != '.') return false;
    ++at_;
    return true;
  }

  // Returns how many digits it took, or 0 if they are too many for an exact number.
  std::ptrdiff_t take_digits(std::uint64_t& digits) {
    const char* start = at_;
    for (; at_ != end_ && is_digit(*at_); ++at_)
      digits = 10 * digits + static_cast<unsigned>(*at_ - '0');
    return at_ - start <= 12 ? at_ - start : 0;
  }

  const char* at_;
  const char* end_;
};

[[gnu::flatten]] inline RequestLine timing_at(Cursor cursor, double task) {
  using Kind = RequestLine::Kind;
  cursor.skip_spaces();
  RequestLine line{cursor.word("prompt eval") ? Kind::prompt
                   : cursor.word("eval")      ? Kind::reply
                   : cursor.word("total")     ? Kind::total
                                              : Kind::other,
                   task};
  const bool is_timed = line.kind != Kind::other && cursor.word(" time =") &&
                        cursor.decimal(line.ms) && cursor.word(" ms /") &&
                        cursor.count(line.tokens) && cursor.word(" tokens");
  const bool is_whole =
      is_timed && (line.kind == Kind::total ||
                   (cursor.word(" (") && cursor.skip_figure() && cursor.word(" ms per token, ") &&
                    cursor.decimal(line.rate) && cursor.word(" tokens per second)")));
  return is_whole && cursor.is_done() ? line : RequestLine();
}

/// "0.05.281.783 I slot      release: id  3 | task 0 | stop processing", or timings, which may
/// stand behind such a start.
[[gnu::flatten]] inline RequestLine request_line(std::string_view text) {
  using Kind = RequestLine::Kind;
  Cursor cursor(text);
  if (cursor.skip_figure() && !cursor.word(" I ")) return {};
  if (!cursor.word("slot ")) return timing_at(Cursor(text), -1);
  const Kind kind = cursor.word("launch_slot_: id")   ? Kind::launch
                    : cursor.word("     release: id") ? Kind::release
                    : cursor.word("print_timing: id") ? Kind::total
                                                      : Kind::other;
  double task = -1;
  if (kind == Kind::other || !cursor.skip_figure() || !cursor.word(" | task ") ||
      !cursor.count(task) || !cursor.word(" |"))
    return {};
  if (kind == Kind::launch) return {cursor.word(" processing task") ? kind : Kind::other, task};
  if (kind == Kind::release) {
    if (!cursor.word(" stop processing")) return {};
    double held = 0;
    const bool is_counted = (cursor.word(": n_tokens = ") || cursor.word(": n_past = ")) &&
                            cursor.count(held) && cursor.word(",");
    return {is_counted ? kind : Kind::other, task, 0, held};
  }
  return cursor.is_done() ? RequestLine{Kind::timings, task} : timing_at(cursor, task);
}

}  // namespace llama_timings
