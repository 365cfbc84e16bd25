// What is taken for a secret, and what is not.
#include "context/secrets.hpp"

#include "context/stable_fields.hpp"
#include "support/keys.hpp"
#include "unit/common.hpp"

namespace tokgate::test::secrets_test {
namespace {

const std::string table = "\n\n| model | test | t/s |\n|-|-|-|\n| m | tg8 | 5.00 ± 0.10 |\n";

Fields dimensions_under(const std::string& carrier, const std::string& value) {
  return read(replaced(carrier, "{}", value) + table).results.at(0).id.dimensions;
}

TEST(Secrets, OfEveryProviderAreKeptFromEveryPlaceAndRenameNoCase) {
  const std::vector<std::string> keys = Keys(1).of_providers();
  const std::vector<std::string> rotated = Keys(2).of_providers();
  for (const std::string carrier :
       {"$ ./bench.sh -k {} -t 4", "$ ./bench.sh --login={}", "$ UPLOAD={} ./bench.sh -t 4",
        "$ ./bench.sh --with model=m,via={}", "$ ./bench.sh --extra 'X-Trace: {}'",
        "$ ./bench.sh --notify https://h.invalid/hooks/{}", "$ ./bench.sh --via me:{}@h.invalid:80",
        "$ ./bench.sh --verbose {}", "## nightly with {} on top"}) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Fields dimensions = dimensions_under(carrier, keys[i]);
      EXPECT_EQ(dimensions, dimensions_under(carrier, rotated[i])) << carrier << " " << keys[i];
      for (const auto& [key, value] : dimensions) EXPECT_EQ(stable_value(key, value), value);
    }
  }
}

TEST(Secrets, AreKnownByTheirRandomnessAlone) {
  struct Shape {
    std::string_view alphabet;
    std::size_t length;
    int max_missed;
  };
  Keys keys(3);
  for (const Shape& shape :
       {Shape{Keys::base62, 24, 30}, Shape{Keys::base62, 32, 3}, Shape{Keys::base64, 40, 10},
        Shape{Keys::base64_url, 43, 3}, Shape{Keys::base36, 32, 30}, Shape{Keys::hex, 32, 0}}) {
    int missed = 0;
    for (int i = 0; i < 1000; ++i)
      missed += without_secrets(keys.of(shape.alphabet, shape.length)) == "***" ? 0 : 1;
    EXPECT_LE(missed, shape.max_missed) << shape.alphabet << " " << shape.length;
  }
}

TEST(Secrets, ThatReadLikeWordsAreKnownByTheirPlace) {
  for (const std::string carrier :
       {"$ ./bench.sh --passphrase {}", "$ ./bench.sh --passphrase 'my {} is long'",
        "$ CI_JWT={} ./bench.sh -t 4", "$ ./bench.sh --user me:{}",
        "$ ./bench.sh --proxy me:{}@10.1.2.3", "$ ./bench.sh --db pg://me:a@{}@h/runs",
        "Authorization: Basic {}", "Cookie: session={}", "## with UPLOAD_KEY={}"})
    EXPECT_EQ(dimensions_under(carrier, "marmalade"), dimensions_under(carrier, "porridge"));
}

TEST(Secrets, AreNotNamesOfModelsFilesOrSettings) {
  for (const std::string name :
       {"Pebble3-235B-A22B-Thinking-2507-UD-Q2_K_XL-00001-of-00002", "acme/Rock-8x7B-v0.1-GPTQ",
        "Pebble2VLForConditionalGeneration", "BM_MatMulF16xQ4KBlockwise/1024/8",
        "pp512tg128b2048ub512fa1", "acme/Rock-3.1-70B-Instruct-W4A16-G128-FP8-KV",
        "pebble:8b-instruct-q4_K_M@main", "NVFP4_W4A8_AWQ_KV_CACHE_INT8", "tp8pp2ep4dp1_mtp3_fp8kv",
        "high_school_government_and_politics", "20260102T030405Z-nightly-h100x8",
        "blk.(3|4).ffn_(up|down)_exps=CUDA0", "rock8x22binstructv01awq",
        "AttnV3FwdHdim128Bf16Sm90"})
    EXPECT_EQ(without_secrets(name), name);
}

TEST(Secrets, AreNotRevisionsOrDigests) {
  Keys keys(4);
  for (const std::string carrier :
       {"--revision {}", "--tokenizer-revision={}", "-m /hub/snapshots/{}", "--at sha256:{}",
        "--with blobs/sha256-{}", "--with pretrained=m,revision={}", "--use acme/m@{}",
        "--use {}.gguf", "--from https://h.invalid/m/resolve/{}/m"}) {
    const auto with_another = [&] {
      return dimensions_under("$ ./bench.sh " + carrier, keys.of(Keys::hex, 40));
    };
    EXPECT_NE(with_another(), with_another()) << carrier;
  }
  const std::string commit = keys.of(Keys::hex, 40);
  EXPECT_EQ(stable_value("build_commit", commit), commit);
}

}  // namespace
}  // namespace tokgate::test::secrets_test
