#include "stats/counts.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace tokgate {
namespace {

double log_choose(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

}  // namespace

double fisher_p(Proportion higher, Proportion lower) {
  if (higher.share() <= lower.share()) return 1;
  const auto n = static_cast<double>(higher.of);
  const auto m = static_cast<double>(lower.of);
  const std::uint64_t total = higher.count + lower.count;
  const double all = log_choose(n + m, static_cast<double>(total));
  double p = 0;
  // The hypergeometric tail, whose terms soon vanish.
  for (std::uint64_t k = higher.count; k <= std::min(total, higher.of); ++k) {
    const double term = std::exp(log_choose(n, static_cast<double>(k)) +
                                 log_choose(m, static_cast<double>(total - k)) - all);
    p += term;
    if (term <= 1e-6 * p) break;
  }
  return p;
}

double welch_p(const Measurement& a, const Measurement& b) {
  if (!a.stddev || !b.stddev || a.n < 2 || b.n < 2) return 1;
  double variance = 0;
  double spread = 0;
  for (const Measurement* side : {&a, &b}) {
    const auto n = static_cast<double>(side->n);
    const double own = std::pow(side->stddev.value_or(0), 2) / n;
    variance += own;
    spread += own * own / (n - 1);
  }
  const double t = std::abs(a.value - b.value) / std::sqrt(variance);
  const double degrees_of_freedom = variance * variance / spread;
  if (!std::isfinite(t) || !std::isnormal(degrees_of_freedom)) return a.value == b.value ? 1 : 0;
  return 2 * cdf(complement(boost::math::students_t(degrees_of_freedom), t));
}

}  // namespace tokgate
