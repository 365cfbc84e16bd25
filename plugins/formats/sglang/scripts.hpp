// SGLang's smaller benchmarks: bench_one_batch_server, bench_offline_throughput's JSONL, and gsm8k.
#pragma once

#include <string>

#include "tokgate/block.hpp"
#include "tokgate/engines/serving_fields.hpp"

namespace sglang {

using namespace tokgate::sdk;

class Scripts {
 public:
  static constexpr std::array markers{"batch size: ", "Accuracy: ", "==== Warmup "};

  explicit Scripts(Output out) : out_(out), block_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    if (text.starts_with("====") && contains(text, "= Warmup ")) {
      finish();
      is_warm_up_ = contains(text, "Begin");
      return Reply::claimed;
    }
    const std::string label = Block::label_of(text);
    const std::string_view figure = before(after(text, ":"), " ");
    const bool begins = (text.starts_with("batch size: ") && parse_plain(after(text, ":"))) ||
                        (text.starts_with("Accuracy: ") && decimals_of(text) == 3);
    const bool follows =
        is_among(label, {"input_len", "output_len", "latency", "input throughput",
                         "output throughput", "last_ttft", "ttft", "invalid",
                         "last generation throughput", "acc_length", "cache hit rate"});
    if (begins || !follows) finish();
    if (!begins && !block_.is_open()) return Reply::ignored;
    // At the end of the input, only a unit shows that the figure isn't cut off.
    if (!line.unterminated || text.ends_with('s')) block_.set(label, figure, line.number);
    return Reply::continuing;
  }

  bool json(Value record) const {
    if (record["last_ttft"].exists() && record["overall_throughput"].exists()) {
      put_batch(record, record.line(), cell(record, "input_throughput"));
    } else if (record["successful_requests"].exists() && record["total_latency"].exists() &&
               record["last_gen_throughput"].exists()) {
      const Result result = summarise(out_, record.line(), record, offline_fields);
      serving::declare_failures_unprinted(result);
      serving::check_rates(result, {.output_rate = cell(record, "output_throughput")});
    } else if (record["task"] && record["accuracy"].exists() && record.at("other.num_questions")) {
      const Result result = summarise(out_, record.line(), record, accuracy_fields);
      result.dimension("mode", "accuracy");
      result.unprinted("output_tps");
    } else {
      return false;
    }
    return true;
  }

  void finish() {
    const Block block = block_.release();
    if (block["input_len"] && !is_warm_up_)
      put_batch(block, block.first_line(), block["input throughput"]);
    if (block["accuracy"] && block["invalid"])
      summarise(out_, block.first_line(), block, accuracy_fields).dimension("mode", "accuracy");
  }

 private:
  // By the console's label, and by the JSONL's key.
  static constexpr std::array batch_fields{field::dimension("batch size", "batch"),
                                           field::dimension("batch_size", "batch"),
                                           field::dimension("input_len", "input_len"),
                                           field::dimension("output_len", "output_len"),
                                           field::dimension("run_name", "run_name"),
                                           field::figure("latency", "duration_s"),
                                           field::figure("input throughput", "prefill_tps"),
                                           field::figure("input_throughput", "prefill_tps"),
                                           field::figure("output throughput", "decode_tps"),
                                           field::figure("output_throughput", "decode_tps")};
  static constexpr std::array accuracy_fields{field::option("task", "task"),
                                              field::option("other.num_questions", "num_prompts"),
                                              field::option("other.parallel", "concurrency"),
                                              field::figure("accuracy", "accuracy"),
                                              field::figure("latency", "duration_s"),
                                              field::figure("output throughput", "output_tps")};
  static constexpr std::array offline_fields{field::dimension("backend", "backend"),
                                             field::count("successful_requests", "requests_ok"),
                                             field::count("total_input_tokens", "input_tokens"),
                                             field::count("total_output_tokens", "output_tokens"),
                                             field::figure("total_latency", "duration_s"),
                                             field::figure("request_throughput", "request_rps"),
                                             field::figure("input_throughput", "input_tps"),
                                             field::figure("output_throughput", "output_tps"),
                                             field::figure("total_throughput", "total_tps")};

  // TTFT isn't read: it has only two decimals, and the prefill rate measures the same.
  template <typename Source>
  void put_batch(const Source& source, std::uint64_t line, Cell prefill) const {
    const Result result = summarise(out_, line, source, batch_fields);
    result.dimension("mode", "one_batch_server");
    if (const Cell length = cell(source, "acc_length"); length.number() > 0)
      result.measure("accept_length", {.value = length.number(), .line = length.line});
    if (!(prefill.number() > 0))
      result.invalid("it has no measured rate, so it failed or is cut off");
  }

  Output out_;
  Block block_;
  bool is_warm_up_ = false;
};

}  // namespace sglang
