#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/result.hpp"

namespace tokgate {

/// Mean and deviation of any number of samples, in constant memory.
class Samples {
 public:
  static constexpr std::size_t max_kept = 1000;

  void reserve(std::size_t count) { kept_.reserve(std::min(count, max_kept)); }
  void add(double value);
  std::uint64_t count() const { return count_; }
  Measurement measurement() const;

 private:
  std::uint64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
  std::uint64_t stride_ = 1;
  std::vector<double> kept_;
};

}  // namespace tokgate
