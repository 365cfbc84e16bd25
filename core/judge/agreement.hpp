// Whether a run's answers are those of its base.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "judge/rules.hpp"
#include "match/matching.hpp"

namespace tokgate {

/// Compares the answers of each valid case, under the policy and --same-output.
class AgreementJudge {
 public:
  explicit AgreementJudge(const Rules& rules);

  /// `history` is what can be believed of the pair's own.
  void take(const Pairing& pair, std::span<const Point* const> history,
            std::vector<Finding>& findings);

  /// Adds its notes.
  void annotate(std::vector<Note>& notes) const;
  /// Why --same-output can't be judged.
  std::optional<Obstacle> obstacle() const;

 private:
  void require_equal(const Pairing& pair, const std::vector<const Result*>& base,
                     std::vector<Finding>& findings);
  void judge_beginnings(const Pairing& pair, const std::vector<const Result*>& base,
                        std::vector<Finding>& findings);

  const Rules& rules_;
  std::string metric_;  ///< Empty if no plugin declares one.
  NoText no_text_;
  AgreementUnknown unknown_;
  std::optional<LacksAnswers> lacks_text_;
  bool has_compared_ = false;
};

}  // namespace tokgate
