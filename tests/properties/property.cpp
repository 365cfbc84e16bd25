#include "properties/property.hpp"

#include <rapidcheck.h>

#include <cstdlib>
#include <sstream>

namespace tokgate::test {

std::string counterexample(const std::function<std::string()>& property) {
  setenv("RC_PARAMS", "seed=1 max_success=30", 0);
  const rc::detail::TestResult result = rc::detail::checkTestable([&] {
    if (const std::string problem = property(); !problem.empty()) RC_FAIL(problem);
  });
  std::ostringstream report;
  if (!result.is<rc::detail::SuccessResult>()) rc::detail::printResultMessage(result, report);
  return report.str();
}

std::int64_t draw(std::int64_t low, std::int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

}  // namespace tokgate::test
