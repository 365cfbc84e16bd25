// Baselines of one case, made from figures.
#pragma once

#include <deque>
#include <map>

#include "unit/judging.hpp"

namespace tokgate::test {

using Figures = std::vector<double>;

inline Figures operator+(Figures a, const Figures& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// `count` figures that stray from `level` by up to the share `noise`, in no steady direction.
inline Figures around(double level, std::size_t count, double noise = 0.003) {
  constexpr std::array pattern{0.0, 1.0, -0.6, 0.3, -1.0, 0.7, -0.2};
  Figures figures;
  for (std::size_t i = 0; i < count; ++i)
    figures.push_back(level * (1 + noise * pattern.at(i % pattern.size())));
  return figures;
}

class Baseline {
 public:
  explicit Baseline(const Figures& speeds = {}, const std::string& yaml = "extends: default")
      : policy_(policy("version: 1\n" + yaml)) {
    for (const double speed : speeds) record({result({speed})});
  }

  void record(const Results& results, const std::string& accept = "") {
    const Origin& origin =
        origins_.emplace_back(Origin{.sequence = origins_.size() + 1, .accept = accept});
    extend(history_, records_.emplace_back(results), origin.sequence - 1, &origin);
  }

  Report check(const Results& run, Inherited inherited = Inherited::fails_as_drift) const {
    return judge(match_baseline(pool(run), history_), rules(), {.inherited = inherited});
  }
  Finding check(double speed, Inherited inherited = Inherited::fails_as_drift) const {
    return check({result({speed})}, inherited).findings.at(0);
  }

  const History& history() const { return history_; }
  Rules rules() const { return {policy_, plugins().metrics}; }

 private:
  Policy policy_;
  std::deque<Results> records_;
  std::deque<Origin> origins_;
  History history_;
};

}  // namespace tokgate::test
