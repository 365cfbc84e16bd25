#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/reading.hpp"
#include "support/scratch.hpp"

namespace tokgate::test {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

inline auto are_near(const std::vector<double>& wanted) {
  return testing::Pointwise(testing::DoubleNear(0.001), wanted);
}

/// A message about that line or place, with those words in it.
inline auto says(const std::string& place, const std::string& words) {
  return AllOf(StartsWith(place + ": "), HasSubstr(words));
}

}  // namespace tokgate::test
