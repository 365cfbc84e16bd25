#include "real/tiny_model.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <random>
#include <string_view>
#include <vector>

namespace tokgate::test {
namespace {

constexpr std::uint32_t width = 64;
constexpr std::uint32_t hidden = 128;
constexpr std::uint32_t layers = 2;
constexpr std::size_t alignment = 32;

enum class Type : std::uint32_t { uint32 = 4, int32 = 5, float32 = 6, string = 8, array = 9 };

// GGUF is little-endian.
struct Bytes {
  template <typename Number>
  Bytes& put(Number number) {
    static_assert(std::endian::native == std::endian::little);
    const auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    data.append(raw.begin(), raw.end());
    return *this;
  }
  Bytes& text(std::string_view string) {
    put<std::uint64_t>(string.size()).data.append(string);
    return *this;
  }
  /// Starts one more of the entries that the header counts.
  Bytes& entry(std::string_view name) {
    ++entries;
    return text(name);
  }

  std::string data;
  std::uint64_t entries = 0;
};

std::vector<std::string> vocabulary() {
  std::vector<std::string> tokens{"<unk>", "<s>", "</s>"};
  for (int byte = 0; byte < 256; ++byte) tokens.push_back(fmt::format("<0x{:02X}>", byte));
  return tokens;
}

Bytes metadata(const std::vector<std::string>& tokens) {
  Bytes out;
  out.entry("general.architecture").put(Type::string).text("llama");
  out.entry("llama.context_length").put(Type::uint32).put(2048U);
  out.entry("llama.embedding_length").put(Type::uint32).put(width);
  out.entry("llama.feed_forward_length").put(Type::uint32).put(hidden);
  out.entry("llama.block_count").put(Type::uint32).put(layers);
  out.entry("llama.attention.head_count").put(Type::uint32).put(1U);
  out.entry("llama.attention.layer_norm_rms_epsilon").put(Type::float32).put(1e-5F);
  out.entry("tokenizer.ggml.model").put(Type::string).text("llama");
  out.entry("tokenizer.ggml.tokens")
      .put(Type::array)
      .put(Type::string)
      .put<std::uint64_t>(tokens.size());
  for (const std::string& token : tokens) out.text(token);
  constexpr std::int32_t control = 3;
  constexpr std::int32_t byte = 6;
  out.entry("tokenizer.ggml.token_type")
      .put(Type::array)
      .put(Type::int32)
      .put<std::uint64_t>(tokens.size());
  for (const std::string& token : tokens) out.put(token.starts_with("<0x") ? byte : control);
  return out;
}

class Tensors {
 public:
  void add(const std::string& name, std::uint64_t columns, std::uint64_t rows = 1) {
    constexpr std::uint32_t float32 = 0;
    index.entry(name + ".weight")
        .put(2U)
        .put(columns)
        .put(rows)
        .put(float32)
        .put<std::uint64_t>(weights.data.size());
    // A single row is a norm, which leaves its input as it is.
    for (std::uint64_t i = 0; i < columns * rows; ++i)
      weights.put(rows == 1 ? 1.0F : noise_(random_));
  }

  Bytes index;
  Bytes weights;  ///< Every row is a multiple of the alignment.

 private:
  std::mt19937 random_{7};
  std::uniform_real_distribution<float> noise_{-0.05F, 0.05F};
};

}  // namespace

std::string tiny_model(bool damaged) {
  const std::vector<std::string> tokens = vocabulary();
  Tensors tensors;
  tensors.add("token_embd", width, tokens.size());
  tensors.add("output_norm", width);
  if (damaged) {
    tensors.weights.data.resize(tensors.weights.data.size() - sizeof(float));
    tensors.weights.put(std::numeric_limits<float>::quiet_NaN());
  }
  for (std::uint32_t layer = 0; layer < layers; ++layer) {
    const auto named = [&](const char* part) { return fmt::format("blk.{}.{}", layer, part); };
    for (const char* part : {"attn_norm", "ffn_norm"}) tensors.add(named(part), width);
    for (const char* part : {"attn_q", "attn_k", "attn_v", "attn_output"})
      tensors.add(named(part), width, width);
    for (const char* part : {"ffn_gate", "ffn_up"}) tensors.add(named(part), width, hidden);
    tensors.add(named("ffn_down"), hidden, width);
  }
  const Bytes keys = metadata(tokens);
  Bytes file{"GGUF"};
  file.put(3U)
      .put(tensors.index.entries)
      .put(keys.entries)
      .data.append(keys.data)
      .append(tensors.index.data);
  file.data.resize((file.data.size() + alignment - 1) / alignment * alignment);
  return file.data + tensors.weights.data;
}

}  // namespace tokgate::test
