#pragma once

#include "e2e/program.hpp"

namespace tokgate::test {

/// A repository, `my engine`, whose `./speak` prints a speed and notes its arguments in `../calls`.
/// Its build copies the file `speed` to `built/speed`, and notes that in `../builds`.
class EngineTest : public ProgramTest {
 protected:
  static constexpr const char* built_benchmark =
      R"(build: echo >>"$TOKGATE_ROOT/../builds"; sh make.sh
benchmarks: [{name: decode, run: ./speak $(cat built/speed)}]
)";

  void start(const std::string& keys) const {
    write_policy(keys);
    write("my engine/speak", R"(#!/bin/sh
echo "$2" >>"$TOKGATE_ROOT/../calls"
exec "$TOKGATE_ROOT/../bench.sh" "$1"
)");
    write("my engine/make.sh", "mkdir -p built && cp speed built\n");
    engine(0, "chmod +x speak; echo 100 >speed; echo built >.gitignore; mkdir ../tmp; git init -q");
    commit("true", "Start");
  }

  void write_policy(const std::string& keys) const {
    write("my engine/tokgate.yaml", "version: 1\nextends: default\nbaseline: ../baseline\n" + keys);
  }

  /// What it prints, without line breaks.
  std::string engine(int code, const std::string& command) const {
    return unwrapped(expect(
        code, "export XDG_CACHE_HOME=$PWD/cache TMPDIR=$PWD/tmp; cd 'my engine'\n" + command));
  }

  /// Returns the new commit.
  std::string commit(const std::string& edit, const std::string& subject = "Change") const {
    const std::string hash = engine(0, edit + " && git add -A && git commit -q --allow-empty -m " +
                                           shell_quoted(subject) + " && git rev-parse HEAD");
    return hash.substr(0, hash.find(' '));
  }

  /// The content of a file beside the repository, which is then emptied.
  std::string take(const std::string& file) const {
    return expect(0, "touch " + file + "; cat " + file + "; rm " + file);
  }

  /// None of the processes in the file `children` is left. One that nobody has reaped yet counts as
  /// gone.
  void expect_children_gone() const {
    expect(
        0,
        "test -s children && ! ps -o stat= -p $(paste -sd, children) | grep -v Z && rm children");
  }
};

}  // namespace tokgate::test
