#pragma once

#include <cstdint>

#include "host/call.hpp"
#include "host/collector.hpp"

namespace tokgate {

/// One format plugin reading one input. It is opened when the first piece is due to it.
class FormatReader : public Call {
 public:
  FormatReader(const Plugin& plugin, Collector& collector);
  ~FormatReader();

  bool awake() const { return awake_; }
  /// Returns whether the plugin claimed the piece.
  bool offer(const tokgate_piece& piece);
  void finish();

 private:
  static const tokgate_output_v1* output_table();
  template <typename Service>
  static auto with_results(const tokgate_host* host, Service service) noexcept;

  tokgate_format format_;
  Collector& collector_;
  Source at_;
  void* state_ = nullptr;
  bool awake_ = false;
};

}  // namespace tokgate
