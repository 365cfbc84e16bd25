// `run`, `ab` and `bisect` on real llama.cpp, in a repository where one commit slows it down.
#include "e2e/engine.hpp"
#include "real/tiny_model.hpp"

namespace tokgate::test::running_test {
namespace {

// The programs come built, so a commit plants its slowdown in their launcher: it lets them run for
// a small part of the time. The limit is wide, since other tests share the machine.
constexpr const char* policy = R"yaml(version: 1
baseline: ../baseline
build: mkdir -p built && cp launch built
benchmarks:
  - name: decode
    run: sh built/launch llama-bench -m "$TOKGATE_ROOT/../tiny.gguf" -t 1 -p 0 -n 400 -r 1 --no-warmup
  - name: serve
    matrix: {tokens: [300, 400]}
    server:
      start: >-
        sh built/launch llama-server -m "$TOKGATE_ROOT/../tiny.gguf" -t 1 -c 1024 -np 1
        --host 127.0.0.1 --port "$TOKGATE_PORT"
      ready: curl -fs --noproxy '*' "http://127.0.0.1:$TOKGATE_PORT/health"
    run: >-
      curl -fs --noproxy '*' "http://127.0.0.1:$TOKGATE_PORT/completion" -o "$TOKGATE_OUT/reply.json" --data
      "{\"prompt\": \"hi\", \"n_predict\": $tokens, \"ignore_eos\": true, \"grammar\": \"root ::= [a-z]+\"}"
rules: [{name: speed, metric: decode_tps, max_drop: 75%}]
)yaml";

constexpr const char* launch = R"(echo $$ >>"$TOKGATE_ROOT/../children"
test ! -e slow || while kill -s STOP $$ && sleep 0.06 && kill -s CONT $$; do sleep 0.002; done 2>/dev/null &
exec "$@"
)";

class RealRunning : public EngineTest {};

TEST_F(RealRunning, APlantedSlowdownIsConfirmedComparedAndFound) {
  start("");
  write("tiny.gguf", tiny_model());
  write("my engine/tokgate.yaml", policy);
  write("my engine/launch", launch);
  const std::string good = commit("true");
  engine(0, "tokgate run --record && tokgate run");
  commit("echo notes >README");
  const std::string slow = commit("touch slow", "Yield between tokens");
  commit("echo more >>README");

  EXPECT_THAT(engine(1, "tokgate run"), HasSubstr("3 failed"));
  EXPECT_THAT(engine(1, "tokgate ab " + good), HasSubstr("paired rounds"));
  EXPECT_THAT(engine(1, "tokgate bisect --where benchmark=decode " + good),
              HasSubstr("It is " + short_commit(slow) + " (Yield between tokens)"));
  expect_children_gone();
}

}  // namespace
}  // namespace tokgate::test::running_test
