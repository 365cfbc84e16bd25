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
  static const tokgate_output_v1* output_table();
  /// `line` is one that goes into a result, or 0.
  template <typename Service>
  static auto at_line(const tokgate_host* host, std::uint64_t line, Service service) noexcept;
  template <typename Service>
  static void on_result(const tokgate_host* host, std::uint64_t result, std::uint64_t line,
                        Service service) noexcept;
  void close();

  tokgate_format format_;
  Collector& collector_;
  std::uint64_t furthest_line_ = 0;
  void* state_ = nullptr;
  bool awake_ = false;
};

}  // namespace tokgate
