// The summary of vLLM's spec_decode.py, which counts drafts and times nothing.
#pragma once

#include "tokgate/block.hpp"

namespace vllm {

using namespace tokgate::sdk;

class SpecDecode {
 public:
  static constexpr std::array markers{
      "total_num_output_tokens:", "mean acceptance length:", "acceptance at token "};

  explicit SpecDecode(Output out) : out_(out), block_(out) {}

  Reply line(const Line& line) {
    if (line.text.starts_with("acceptance at token ")) return Reply::claimed;
    const std::string label = Block::label_of(line.text);
    if (!is_among(label, {"total_num_output_tokens", "num_drafts", "num_draft_tokens",
                          "num_accepted_tokens", "mean acceptance length"})) {
      block_.release();
      return Reply::ignored;
    }
    block_.add(line);
    if (label != "mean acceptance length") return Reply::continuing;
    const Block block = block_.release();
    const Result result =
        summarise(out_, block.is_open() ? block.first_line() : line.number, block,
                  std::array{field::figure("mean acceptance length", "accept_length"),
                             field::count("total_num_output_tokens", "output_tokens")});
    result.dimension("mode", "spec_decode");
    result.measure("draft_acceptance", {.value = block["num_accepted_tokens"].number() /
                                                 block["num_draft_tokens"].number()});
    return Reply::claimed;
  }

 private:
  Output out_;
  Block block_;
};

}  // namespace vllm
