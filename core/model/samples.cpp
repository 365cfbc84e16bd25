#include "model/samples.hpp"

#include <cmath>

namespace tokgate {

void Samples::add(double value) {
  // Every second sample goes when the subset is full, so it stays spread over the whole run.
  if (count_ == kept_.size() * stride_ && kept_.size() == max_kept) {
    for (std::size_t i = 0; i < max_kept / 2; ++i) kept_[i] = kept_[2 * i];
    kept_.resize(max_kept / 2);
    stride_ *= 2;
  }
  if (count_ == kept_.size() * stride_) kept_.push_back(value);

  // Welford's update: a plain sum of squares cancels badly.
  const double step = value - mean_;
  mean_ += step / static_cast<double>(++count_);
  squares_ += step * (value - mean_);
}

Measurement Samples::measurement() const {
  Measurement summary{.value = mean_, .n = count_, .samples = kept_};
  if (count_ > 1 && std::isfinite(squares_)) {
    summary.stddev = std::sqrt(squares_ / static_cast<double>(count_ - 1));
  }
  return summary;
}

}  // namespace tokgate
