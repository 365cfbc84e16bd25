// A benchmark's server: when it starts, and that it ends. It is "up" while a file says so.
#include <fmt/format.h>

#include "e2e/engine.hpp"

namespace tokgate::test::servers_test {
namespace {

const std::string noted = R"(echo $$ >>"$TOKGATE_ROOT/../children"; )";
const std::string serving = noted + "echo $$ >up; exec sleep 200";

class Servers : public EngineTest {
 protected:
  void SetUp() override { start(""); }

  void serve(const std::string& server, const std::string& client,
             const std::string& keys = "") const {
    write_policy(
        fmt::format("benchmarks:\n  - name: serve\n    run: |\n      {}\n    server:\n      start: "
                    "|\n        {}\n"
                    "      ready: rm up\n{}",
                    client, server, keys));
  }
};

TEST_F(Servers, OneStartServesTheCellsThatDontChangeIt) {
  serve(R"(echo "$model" >>../starts; )" + serving, R"(./speak 100 "$model$load")",
        "    matrix: {load: [1, 2], model: [m, n]}\n");
  engine(0, "tokgate run --record");
  EXPECT_EQ(take("starts"), "m\nn\n");
  serve("sh serve.sh", R"(./speak 100 "$load")", "    matrix: {load: [1, 2], HIDDEN: [x, y]}\n");
  write("my engine/serve.sh", R"(echo "$HIDDEN$load" >>../starts; )" + serving);
  take("calls");
  engine(0, "tokgate run --no-baseline");
  EXPECT_EQ(take("starts"), "x\ny\n");
  EXPECT_EQ(take("calls"), "1\n2\n1\n2\n");
  expect_children_gone();
}

TEST_F(Servers, OneThatDiesOrIsNeverReadyIsNamedWithItsLastLines) {
  serve("echo out of memory; exit 3", "./speak 100");
  EXPECT_THAT(engine(2, "tokgate run --record"),
              AllOf(HasSubstr("| out of memory"), HasSubstr("exited with code 3")));
  serve(noted + "echo loading; exec sleep 200", "./speak 100", "      timeout: 1s\n");
  EXPECT_THAT(engine(2, "tokgate run --record"),
              AllOf(HasSubstr("| loading"), HasSubstr("wasn't ready within 1s")));
  for (const char* client : {"exec sleep 200", "exit 7", "sleep 0.2; ./speak 100"}) {
    serve("echo last words; " + serving, "kill -9 $(tail -n 1 ../children); " + noted + client);
    EXPECT_THAT(engine(2, "tokgate run --record"),
                AllOf(HasSubstr("| last words"),
                      HasSubstr("the server of the benchmark 'serve' was killed")));
  }
  expect_children_gone();
  expect(1, "test -e baseline");
}

TEST_F(Servers, TheSidesNeverRunAtOnce) {
  serve(R"(for other in $(cat "$TOKGATE_ROOT/../children"); do kill -0 $other && exit 9; done; )" +
            serving,
        "./speak 100");
  engine(0, "tokgate ab HEAD");
  expect_children_gone();
}

TEST_F(Servers, NoEndingLeavesAChild) {
  for (const char* signal : {"INT", "TERM", "HUP", "KILL"}) {
    // With job control, the inner sleep has a process group of its own.
    serve(serving,
          fmt::format(
              "{}bash -mc 'sleep 200 & echo $! >>../children'; kill -{} $PPID; exec sleep 200",
              noted, signal));
    engine(2, "tokgate run --record 2>&1");
    // After KILL, it is the watchdog that ends them.
    if (signal == std::string_view("KILL"))
      expect(0,
             "for i in $(seq 200); do ps -o stat= -p $(paste -sd, children) | grep -qv Z || break; "
             "sleep 0.05; done");
    expect_children_gone();
  }
  expect(1, "test -e baseline");
}

#ifdef __linux__
TEST_F(Servers, OneInTheBackgroundOrInASessionOfItsOwnIsEndedToo) {
  write("my engine/serve.sh", serving);
  for (const char* server : {"sh serve.sh &", "setsid sh serve.sh & wait"}) {
    serve(server, "./speak 100");
    engine(0, "tokgate run --no-baseline");
    expect_children_gone();
  }
}
#endif

}  // namespace
}  // namespace tokgate::test::servers_test
