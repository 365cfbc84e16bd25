// Made-up secrets. They are put together here, so that no scanner takes the source for a leak.
#pragma once

#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace tokgate::test {

class Keys {
 public:
  static constexpr std::string_view base64 =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
  static constexpr std::string_view base64_url =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";
  static constexpr std::string_view base62 = base64.substr(0, 62);
  static constexpr std::string_view base36 = base64.substr(0, 36);
  static constexpr std::string_view hex = base64.substr(0, 16);
  static constexpr std::string_view digits = base64.substr(0, 10);
  static constexpr std::string_view letters = base64.substr(10, 52);
  static constexpr std::string_view capitals = base64.substr(36, 26);

  explicit Keys(unsigned seed) : random_(seed) {}

  std::string of(std::string_view alphabet, std::size_t length) {
    std::string key;
    while (key.size() < length) key += alphabet[random_() % alphabet.size()];
    return key;
  }

  /// One in the shape of each common provider's, always in the same order.
  std::vector<std::string> of_providers() {
    return {"sk-proj-" + of(base64_url, 120),
            "sk-ant-api03-" + of(base64_url, 95),
            "hf_" + of(letters, 34),
            "ghp_" + of(base62, 36),
            "github_pat_" + of(base62, 82),
            "glpat-" + of(base64_url, 20),
            "glrt-" + of(base64_url, 20),
            "AKIA" + of(capitals, 16),
            "ASIA" + of(capitals, 16),
            "AIza" + of(base64_url, 35),
            "ya29." + of(base64_url, 90),
            "gsk_" + of(base62, 52),
            "r8_" + of(base62, 37),
            "xai-" + of(base62, 80),
            "pplx-" + of(base62, 48),
            "fw_" + of(base62, 24),
            "nvapi-" + of(base64_url, 64),
            "sk_live_" + of(base62, 24),
            "npm_" + of(base62, 36),
            "dckr_pat_" + of(base64_url, 27),
            "dapi" + of(hex, 32),
            "dop_v1_" + of(hex, 64),
            "xoxb-" + of(digits, 12) + "-" + of(base62, 24),
            "SG." + of(base62, 22) + "." + of(base64_url, 43),
            of(digits, 10) + ":AA" + of(base64_url, 33),
            "eyJ" + of(base62, 17) + ".eyJ" + of(base64_url, 40) + "." + of(base64_url, 43),
            of(hex, 8) + "-" + of(hex, 4) + "-" + of(hex, 4) + "-" + of(hex, 4) + "-" + of(hex, 12),
            of(hex, 32),
            of(hex, 40),
            of(hex, 64),
            of(base62, 32),
            of(base64, 43) + "="};
  }

 private:
  std::mt19937 random_;
};

}  // namespace tokgate::test
