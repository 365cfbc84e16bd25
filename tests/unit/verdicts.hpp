// What the gate makes of a log.
#pragma once

#include "unit/judging.hpp"

namespace tokgate::test {

inline bool is_invalid(const std::string& log) {
  return checked(read(log).results, {}, "extends: validity", Mode::no_baseline).verdict ==
         Verdict::fail;
}

inline Report checked_logs(const std::string& recorded, const std::string& run) {
  return checked(read(run).results, {read(recorded).results});
}

}  // namespace tokgate::test
