#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "policy/policy.hpp"

namespace tokgate {

/// Finds a case's rules without trying all: a suggested policy has one for every case.
class RuleIndex {
 public:
  /// The rules must be of one policy, which must outlive the index.
  explicit RuleIndex(const std::vector<const Rule*>& rules);

  /// Those whose `where` holds for the case, in the policy's order.
  std::vector<const Rule*> selecting(const Case& id) const;
  /// Whether any is of severity `invalid`.
  bool can_invalidate() const { return can_invalidate_; }

 private:
  using Words = std::vector<std::string_view>;
  /// By the keys of their selectors that have no wildcard, and then by the values of those.
  std::map<Words, std::map<Words, std::vector<const Rule*>>> rules_;
  bool can_invalidate_ = false;
};

}  // namespace tokgate
