// The result of KoboldCpp's --benchmark, which has the same names on the console and in its CSV.
#pragma once

#include <array>
#include <string>

#include "tokgate/engines/common.hpp"
#include "tokgate/settings.hpp"

namespace koboldcpp {

using namespace tokgate::sdk;

inline constexpr std::array benchmark_fields{field::model("model"),
                                             field::dimension("maxctx", "n_ctx"),
                                             field::dimension("genamount", "tg"),
                                             field::dimension("layers", "ngl"),
                                             field::environment("backend", "backend"),
                                             field::environment("version", "build"),
                                             field::figure("processingspeed", "prefill_tps"),
                                             field::figure("generationspeed", "decode_tps")};

// clang-format off
inline constexpr std::array flag_settings{
    "noavx2", "threads", "blasthreads", "highpriority", "noblas", "blasbatchsize", "batchsize",
    "flashattention", "noflashattention", "kvcache", "quantkv", "cublas_args", "cuda_args", "usecuda",
    "usevulkan", "usecpu", "tensor_split", "moecpu", "lowvram", "overridetensors"};
// clang-format on

// Takes only the known settings: some versions print every option, passwords and paths too.
inline void describe_by_flags(const Result& result, std::string_view flags) {
  const std::string text = lowercase(flags);
  for (const char* key : flag_settings) {
    std::string value(setting_in(text, key));
    std::erase_if(value, [](char c) { return c == '\'' || c == ','; });
    result.dimension(key, setting_text(value));
  }
}

inline Result benchmark_result(const Output& out, const Block& printed, std::string_view flags) {
  Block bare(out);
  for (const Field& field : benchmark_fields) {
    const Cell found = printed[field.source];
    const bool has_unit = field.kind == Field::Kind::figure;
    bare.set(std::string(field.source), has_unit ? before(found.text, "T/s") : found.text,
             found.line);
  }
  const Result result = summarise(out, printed.first_line(), bare, benchmark_fields);
  describe_by_flags(result, flags);
  for (const char* speed : {"processingspeed", "generationspeed"}) {
    if (const Cell found = bare[speed]; found && !(found.number() > 0))
      result.invalid("its summary has no usable speed at line " + std::to_string(found.line));
  }
  // Python prints a space where ISO 8601 has a T.
  if (std::string date(printed["timestamp"].text);
      date.size() > 10 && date[4] == '-' && date[10] == ' ')
    result.environment("date", date.replace(10, 1, "T"));
  mark_unprinted(result, {"*_tokens*", "success_ratio", "requests_failed", "overhead_ratio"});
  return result;
}

}  // namespace koboldcpp
