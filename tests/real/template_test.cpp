// The GitLab template under gitlab-ci-local.
#include <fmt/format.h>

#include "disk/file.hpp"
#include "e2e/team.hpp"
#include "real/tools.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::template_test {
namespace {

class RealTemplate : public TeamTest {
 protected:
  void SetUp() override {
    TeamTest::SetUp();
    write("forge.json", R"({"user": 5})");
    tarball = "package: '" + expect(0, "printf %s " + package(".tar.gz")) + "'";
    request =
        "CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_PROJECT_ID=3 CI_MERGE_REQUEST_DIFF_BASE_SHA=" +
        work(0, "git rev-parse HEAD | tr -d '\\n'");
  }

  std::string run_pipeline(const std::string& status, const std::string& pipeline,
                           const std::string& variables,
                           const std::string& branch = "change") const {
    if (branch != "main") commit("git push -qf origin HEAD:refs/heads/" + branch);
    expect(0,
           "test ! -d checkout/.gitlab-ci-local/cache || mv checkout/.gitlab-ci-local/cache .; rm "
           "-rf checkout && "
           "git clone -q --depth=1 -b " +
               branch +
               " \"file://$PWD/origin.git\" checkout && mkdir checkout/.gitlab-ci-local && "
               "{ test ! -d cache || mv cache checkout/.gitlab-ci-local; }");
    write("checkout/.gitlab-ci.yml", pipeline);
    write("checkout/tokgate.yml", read_file(SOURCE_DIR "/ci/gitlab/tokgate.yml", 1));
    std::string flags = " --variable CI_DEFAULT_BRANCH=main --variable CI_API_V4_URL=$FORGE";
    for (const std::string_view variable : sdk::split(variables, " "))
      flags += variable.empty() ? "" : fmt::format(" --variable \"{}\"", variable);
    const Outcome outcome = run(
        with_forge("forge.json",
                   "export HOME=$PWD/home; cd checkout && git add .gitlab-ci.yml tokgate.yml && "
                   "gitlab-ci-local --no-color --force-shell-executor --shell-isolation" +
                       flags));
    // Its own exit code is 0 for any job with allow_failure:exit_codes, whatever it says of the
    // job.
    std::string log = outcome.out + outcome.err;
    EXPECT_THAT(log, testing::ContainsRegex("\n " + status + " +tokgate"));
    return log;
  }

  std::string gate(const std::string& status, const std::string& speeds, const std::string& inputs,
                   const std::string& variables, const std::string& branch = "change") const {
    return run_pipeline(status,
                        fmt::format(R"(include:
  - local: tokgate.yml
    inputs: {{ runs: bench.log, {} }}
bench:
  script: {}/bench.sh {} >bench.log
  artifacts: {{ paths: [bench.log] }}
)",
                                    inputs, folder(), speeds),
                        variables, branch);
  }

  std::string junit() const {
    return read("checkout/.gitlab-ci-local/artifacts/tokgate/tokgate-reports/tokgate/junit.xml");
  }

  std::string tarball;
  std::string request;
};

TEST_F(RealTemplate, APassAWarningARegressionAndAnError) {
  gate("PASS", "100 50", tarball, request);
  gate("WARN", "100 50 25", tarball, request);
  gate("PASS", "100 50 25", tarball + ", yellow: false", request);
  gate("FAIL", "80 50", tarball, request);
  EXPECT_THAT(junit(), AllOf(HasSubstr("failures=\"1\""), HasSubstr("tokgate-accept")));
  gate("FAIL", "", tarball, request);
  EXPECT_THAT(junit(), HasSubstr("errors=\"1\""));
}

TEST_F(RealTemplate, ItRunsTheBenchmarksItselfOrBesideTheTargets) {
  add_benchmark();
  const std::string variables = request + " CI_MERGE_REQUEST_TARGET_BRANCH_SHA=" +
                                work(0, "git rev-parse HEAD | tr -d '\\n'");
  for (const auto& [status, speeds] : {std::pair("PASS", "101 50"), {"FAIL", "80 50"}}) {
    write("work/speeds", speeds);
    for (const char* mode : {"run", "ab"})
      run_pipeline(
          status,
          fmt::format("include: [{{local: tokgate.yml, inputs: {{mode: {}, stage: test, {}}}}}]",
                      mode, tarball),
          variables);
  }
  EXPECT_THAT(junit(), HasSubstr("paired rounds"));
}

TEST_F(RealTemplate, OnlyTheLabelLetsAChangeUseItsOwnFiles) {
  work(0, "../bench.sh 80 50 | tokgate record - --accept mine");
  const std::string deb =
      "comment: true, package: '" + expect(0, "printf %s " + package(".deb")) + "'";
  EXPECT_THAT(gate("FAIL", "80 50", deb, request + " CI_MERGE_REQUEST_LABELS=not-tokgate-accept"),
              AllOf(HasSubstr("edits the gate"), HasSubstr("The verdict stands")));
  gate("WARN", "80 50", deb,
       request + " CI_MERGE_REQUEST_LABELS=bug,tokgate-accept TOKGATE_TOKEN=secret");
  EXPECT_THAT(read("forge.json"), HasSubstr("That is approved"));
  EXPECT_THAT(gate("FAIL", "80 50", tarball, "CI_COMMIT_BRANCH=change"),
              HasSubstr("TOKGATE_APPROVED=true"));
  gate("WARN", "80 50", tarball, "CI_COMMIT_BRANCH=change TOKGATE_APPROVED=true");
}

TEST_F(RealTemplate, ItRunsInARepositoryWithNoRemote) {
  write("work/tokgate.yml", read_file(SOURCE_DIR "/ci/gitlab/tokgate.yml", 1));
  write("work/.gitlab-ci.yml",
        "include: [{local: tokgate.yml, inputs: {runs: '*.json', stage: test}}]");
  commit("git remote remove origin && git checkout -qb change && ../bench.sh 80 50 >run.json");
  EXPECT_THAT(
      run("cd work && HOME=$PWD/../home gitlab-ci-local --no-color --force-shell-executor").out,
      AllOf(HasSubstr("those of main"), testing::ContainsRegex("\n FAIL +tokgate")));
}

TEST_F(RealTemplate, ItInstallsFromALocalGitUrlAndRecordsOnMain) {
  expect(0, publish_source());
  // The action's test builds from nothing. Here the build that is there will do.
  const std::string inputs = fmt::format("mode: both, source: 'file://{}/source.git#v1'", folder());
  const std::string variables = "CI_COMMIT_BRANCH=main TOKGATE_BUILD_DIR=" BINARY_DIR;
  EXPECT_THAT(gate("PASS", "101 50", inputs, variables, "main"), HasSubstr("set-up: installed"));
  EXPECT_THAT(gate("FAIL", "80 50", inputs, variables + " CI_PIPELINE_SOURCE=schedule", "main"),
              HasSubstr("Using the cached build"));
  EXPECT_THAT(pushed("main"), HasSubstr("000003"));
}

TEST_F(RealTemplate, TheManualsShardsGiveOneVerdict) {
  std::string pipeline;
  const std::string manual = read_file(SOURCE_DIR "/docs/ci.md", 1);
  for (const std::string_view block : sdk::split(manual, "```")) {
    if (block.starts_with("yaml\n") && sdk::contains(block, "parallel:"))
      pipeline = block.substr(5);
  }
  pipeline = replaced(
      pipeline, "project: GROUP/tokgate\n    ref: v" VERSION "\n    file: ci/gitlab/tokgate.yml",
      "local: tokgate.yml");
  write("work/bench.sh", "#!/bin/sh\n" + folder() +
                             "/bench.sh 100 $B | sed 's/label\": \"a/model\": \"small/; s/label\": "
                             "\"b/model\": \"large/'");
  work(0, "chmod +x bench.sh && rm -r baselines && B=50 ./bench.sh | tokgate record -");
  commit("git push -q origin HEAD:main");
  const std::string variables =
      "CI_COMMIT_BRANCH=change PACKAGE=" + tarball.substr(10, tarball.size() - 11);
  EXPECT_THAT(run_pipeline("PASS", pipeline, variables + " B=50"),
              HasSubstr("PASS  2 passed (2 reports"));
  EXPECT_THAT(run_pipeline("FAIL", pipeline, variables + " B=40"),
              HasSubstr("1 failed, 1 passed (2 reports"));
}

}  // namespace
}  // namespace tokgate::test::template_test
