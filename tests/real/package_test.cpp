// Each package, installed away from the checkout.
#include <fmt/format.h>

#include "e2e/program.hpp"
#include "real/tools.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::package_test {
namespace {

class RealPackage : public ProgramTest {
 protected:
  void expect_gate(const std::string& prefix) const {
    const std::string program = prefix + "/bin/tokgate";
    expect(0, "./bench.sh 100 >base && ./bench.sh 80 >slow && " + program + " init base");
    expect(0, program + " check base");
    expect(1, program + " check slow");
    expect(2, program + " check bench.sh");
    expect(1, program + " check sglang-joined.txt --no-baseline --policy quiet-gpu");
    EXPECT_THAT(expect(0, program + " plugin list --json"), Not(HasSubstr(BINARY_DIR)));
    expect(0, program + " plugin new acme --language yaml && " + program +
                  " plugin verify acme/acme.yaml acme/sample.log");
    expect(0, program +
                  " plugin new counter --language c && cmake -S counter -B built "
                  "-DCMAKE_PREFIX_PATH=\"$PWD\"/" +
                  prefix + " && cmake --build built && ctest --test-dir built");
    EXPECT_THAT(expect(0, prefix + "/bin/tokgate-push --help"), HasSubstr("usage"));
  }

  void unpack() const {
    expect(0, "mkdir 'my tools' && tar -xzf " + package(".tar.gz") +
                  " -C 'my tools' --strip-components=1");
  }
};

TEST_F(RealPackage, TheTarballNeedsOnlyTheLanguagesRuntime) {
  unpack();
  expect_gate("'my tools'");
  const std::string libraries =
      expect(0, "ldd 'my tools'/bin/tokgate 'my tools'/lib/tokgate/plugins/*.so");
  EXPECT_THAT(libraries, HasSubstr("my tools/bin/../lib/tokgate/runtime/libyaml-cpp"));
  for (const std::string_view line : sdk::split(libraries, "\n")) {
    if (!sdk::contains(line, "=>") || sdk::contains(line, "my tools")) continue;
    EXPECT_THAT(
        std::string(sdk::before(line, ".so")),
        testing::AnyOf("libc", "libm", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++"));
  }
  expect(0, "ls 'my tools'/share/doc/tokgate/libraries/*re2*/*");
  if (run("command -v micromamba").code != 0) return;
  EXPECT_THAT(libraries, Not(testing::ContainsRegex("libstdc[^ ]* => /(usr|lib)")));
  const std::string newest = expect(
      0, R"(find 'my tools' -name '*.so*' -o -path '*/bin/tokgate' | xargs -d '\n' objdump -T |
      sed -n 's/.*GLIBC_2\.\([0-9]*\).*/\1/p' | sort -n | tail -n 1)");
  EXPECT_LE(std::stoi(newest), 28);
  EXPECT_THAT(expect(0, "echo " + package(".whl")), HasSubstr("manylinux_2_28_"));
  expect(0, "! grep -r tokgate-ci 'my tools'/bin 'my tools'/lib");
}

TEST_F(RealPackage, TheWheelInstallsIntoAFreshEnvironmentAndIsRemovedWhole) {
  expect(0, "python3 -m venv env && env/bin/pip install --no-index --disable-pip-version-check " +
                package(".whl"));
  expect_gate("env");
  expect(0,
         "env/bin/tokgate plugin new fast --language cpp && cmake -S fast -B fast/built "
         "-DCMAKE_PREFIX_PATH=\"$PWD/env\" && cmake --build fast/built && ctest --test-dir "
         "fast/built");
  expect(
      0,
      "env/bin/pip uninstall --yes tokgate && test -z \"$(find env -type f -path '*tokgate*')\"");
}

TEST_F(RealPackage, TheDebNamesItsLibrariesAndIsRemovedWhole) {
  EXPECT_THAT(expect(0, "dpkg-deb --field " + package(".deb") + " Depends"),
              AllOf(HasSubstr("libyaml-cpp"), HasSubstr("libre2"), Not(HasSubstr("-dev"))));
  // In a root of its own, whose database has none of those libraries.
  const std::string dpkg =
      "PATH=$PATH:/usr/sbin:/sbin dpkg --root=\"$PWD/root\" --log=log --force-not-root "
      "--force-depends ";
  expect(0, "mkdir -p root/var/lib/dpkg && " + dpkg + "--install " + package(".deb"));
  expect_gate("root/usr");
  expect(0, "test ! -e root/usr/lib/tokgate/runtime && " + dpkg +
                "--purge tokgate && test ! -e root/usr");
}

TEST_F(RealPackage, TheManPageRendersAndEachShellCompletes) {
  unpack();
  const Outcome manual =
      run("LC_ALL=C.UTF-8 man --warnings -M \"$PWD/my tools/share/man\" tokgate");
  EXPECT_THAT(manual.out, AllOf(HasSubstr("--from-ref REF"), HasSubstr("tokgate baseline rename")));
  EXPECT_EQ(manual.err, "");
  write("bash", R"(. share/bash-completion/completions/tokgate
COMP_WORDS=(tokgate "$@") COMP_CWORD=$#; _tokgate; echo "${COMPREPLY[@]}")");
  write(
      "zsh",
      R"(compadd() { shift; print -- ${(M)@:#$word*} }; fpath=(share/zsh/vendor-completions); autoload _tokgate
words=(tokgate "$@") CURRENT=$(($# + 1)); _tokgate)");
  write(
      "fish",
      R"(source share/fish/vendor_completions.d/tokgate.fish; complete -C "tokgate $argv" | cut -f1)");
  for (const std::string shell : {"bash", "zsh", "fish"}) {
    for (const auto& [typed, offered] : {std::pair("ch", "check"),
                                         {"baseline pr", "prune"},
                                         {"generate z", "zsh"},
                                         {"check run.log --from", "--from-ref"},
                                         {"check --report mark", "markdown"},
                                         {"init --ci gitl", "gitlab"}}) {
      EXPECT_EQ(sdk::trim(expect(0, fmt::format("export HOME=$PWD; cd 'my tools' && {0} ../{0} {1}",
                                                shell, typed))),
                offered)
          << shell;
    }
  }
}

}  // namespace
}  // namespace tokgate::test::package_test
