#pragma once

#include <cstdint>

#include "host/call.hpp"
#include "read/collector.hpp"

namespace tokgate {

/// One format plugin reading one input. It is opened when the first piece is due to it.
class FormatReader : public Call {
 public:
  FormatReader(const Plugin& plugin, Collector& collector);
  ~FormatReader();

  bool takes(std::uint32_t kind) const { return (format_.pieces & kind) != 0; }
  bool awake() const { return awake_; }
  /// Returns whether the plugin claimed the piece.
  bool offer(const tokgate_piece& piece);
  /// `lines` is how many the input had.
  void finish(std::uint64_t lines);

 private:
  void close();
  /// Checks a call about `result`, and returns whether to act on it. `line` goes into it, or is 0.
  bool admit(std::uint64_t result, std::uint64_t line);

  // The services of `table`, as plugin.h describes them.
  std::uint64_t begin(std::uint64_t line, std::uint32_t flags);
  void set(std::uint64_t result, std::uint32_t what, tokgate_text key, tokgate_text value);
  void sample(std::uint64_t result, tokgate_text metric, double value, std::uint64_t line);
  void measure(std::uint64_t result, const tokgate_measurement* figures);
  void point(std::uint64_t result, tokgate_text metric, tokgate_text axis, double x, double y);
  void warn(std::uint64_t line, tokgate_text message);
  void reject(std::uint64_t line, tokgate_text cause, tokgate_text advice);
  std::uint64_t section(std::uint64_t line) const {
    return collector_.log_context().section_at(line);
  }
  std::uint64_t previous_result() const { return collector_.log_context().last_result(); }
  tokgate_text arguments(std::uint64_t line) const;
  void generated_text(std::uint64_t first_line) { collector_.generated_text(first_line); }
  void note(std::uint64_t line, tokgate_text message);
  void answer(std::uint64_t result, const tokgate_answer* given);
  const tokgate_value* batch(const tokgate_value* array, std::size_t index);
  tokgate_text file_name() const;

  static const tokgate_output_v1 table;
  tokgate_format format_;
  Collector& collector_;
  std::uint64_t furthest_line_ = 0;
  void* state_ = nullptr;
  bool awake_ = false;
};

}  // namespace tokgate
