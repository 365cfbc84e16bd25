#pragma once

#include <string>

#include "support/scratch.hpp"

namespace tokgate::test {

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;
};

/// A scratch folder with a copy of tests/data, in which `tokgate` is the built program.
class Shell : public Scratch {
 public:
  Shell();
  Outcome run(const std::string& command) const;

 private:
  Scratch home_;  ///< For the logs and the builds that the program keeps.
};

}  // namespace tokgate::test
