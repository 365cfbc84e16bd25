#pragma once

#include "e2e/program.hpp"

namespace tokgate::test {

/// A team with a gate: `origin.git`, and its clone `work`, whose main has recorded the case a at
/// 100 and the case b at 50.
class TeamTest : public ProgramTest {
 protected:
  void SetUp() override {
    expect(0, R"(git init -q --bare origin.git && git clone -q "file://$PWD/origin.git" work)");
    work(
        0,
        R"(../bench.sh 100 50 >run.json && tokgate init run.json && echo run.json >.git/info/exclude)");
    commit("git push -q origin HEAD:main");
  }

  std::string work(int code, const std::string& command) const {
    return expect(code, "cd work && " + command);
  }

  /// Commits all that is in `work`, then runs a command there.
  void commit(const std::string& then = "true") const {
    work(0, "git add -A && git commit -q --allow-empty -m Change && " + then);
  }

  /// Main gets a benchmark that prints the speeds in the file `speeds`.
  void add_benchmark() const {
    work(
        0,
        R"(cp ../bench.sh . && echo 100 50 >speeds && echo 'benchmarks: [{name: all, run: ./bench.sh $(cat speeds)}]' >>tokgate.yaml)");
    commit("git push -q origin HEAD:main");
  }

  /// The names in a folder on a branch of origin.
  std::string pushed(const std::string& branch) const {
    return expect(0, "git -C origin.git ls-tree --name-only " + branch + ":baselines/main");
  }
};

}  // namespace tokgate::test
