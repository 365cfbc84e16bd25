// The JSON Schema, under a real validator, takes and refuses what tokgate does.
#include <filesystem>

#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "e2e/program.hpp"
#include "support/reading.hpp"

namespace tokgate::test::schema_test {
namespace {

class Schema : public ProgramTest {
 protected:
  void SetUp() override { expect(0, "tokgate generate schema >schema.json"); }

  void both_give(int code, const std::string& policy) const {
    SCOPED_TRACE(policy);
    write("p.yaml", policy);
    expect(code, "tokgate policy check p.yaml");
    // Debian's packages are for the system's Python, which may not be the first on PATH.
    expect(code, "/usr/bin/python3 " + shell_quoted(SOURCE_DIR "/tests/real/validate.py") +
                     " schema.json p.yaml");
  }
};

TEST_F(Schema, TakesTheShippedPoliciesAndEveryKey) {
  for (const std::string& path : list_files(POLICY_DIR, Depth::flat))
    both_give(0, read_file(path, 1));
  both_give(0, data("by-seed.yaml"));
  both_give(0, R"(version: 1
extends: none
baseline: b
on_missing: ignore
on_inconclusive: fail
build: make
benchmarks:
  - {name: 7, run: ./a, matrix: {n: [1, x], one: 2}, server: {start: ./s, ready: ./r, timeout: 1.5m}}
dimensions: {split: {label: ['(?<a>.)', '(?P<b>.)']}, drop: [], files: cases}
rules:
  - {name: 7, metric: ["*_tps"], where: {ngl: 99, fa: [0, 1]}, max_drop: 2.5 %, max_drift: {absolute: 1}}
  - {metric: load_ms, max_rise: .5%, min: 1, max: 2.5, severity: warn, explain: Slow.}
  - {metric: accuracy, max_worse: 1%}
  - {metric: score, severity: off})");
}

TEST_F(Schema, RefusesTheUsualSlips) {
  both_give(2, "rules: []");
  both_give(2, "version: 2");
  for (const char* line :
       {"rule: []", "on_missing: error", "on_inconclusive: ignore",
        "dimensions: {split: {label: abc}}", "dimensions: {files: all}", "rules: [{max_drop: 5%}]",
        "rules: [{metric: score}]", "rules: [{metric: [], min: 1}]",
        "rules: [{metric: score, max_drop: 5}]", "rules: [{metric: score, max_drop: -5%}]",
        "rules: [{metric: score, min: 5%}]", "rules: [{metric: score, min: 1, severity: error}]",
        "rules: [{metric: score, max_drop: 1%, max_worse: 1%}]", "build: [make]",
        "benchmarks: [{name: a}]", "benchmarks: [{name: a, run: x, matrix: {a-b: 1}}]",
        "benchmarks: [{name: a, run: x, matrix: {TOKGATE_OUT: 1}}]",
        "benchmarks: [{name: a, run: x, server: {start: x}}]",
        "benchmarks: [{name: a, run: x, server: {start: x, ready: x, timeout: soon}}]"})
    both_give(2, std::string("version: 1\n") + line);
}

TEST_F(Schema, OffersEveryMetricAndShippedPolicy) {
  const std::string schema = read("schema.json");
  for (const auto& entry : plugins().metrics)
    EXPECT_THAT(schema, HasSubstr('"' + entry.first + '"'));
  for (const std::string& path : list_files(POLICY_DIR, Depth::flat))
    EXPECT_THAT(schema, HasSubstr('"' + std::filesystem::path(path).stem().string() + '"'));
}

}  // namespace
}  // namespace tokgate::test::schema_test
