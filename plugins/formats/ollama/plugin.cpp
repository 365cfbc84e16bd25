// Ollama: the statistics of `ollama run --verbose`, and the replies of its API. The requests to one
// model under one title are the samples of one result.
#include <algorithm>

#include "bench.hpp"
#include "replies.hpp"
#include "tokgate/engines/common.hpp"

namespace {

using namespace ollama;

// A duration as Go prints it, such as 1m23.52s.
double milliseconds(std::string_view text) {
  double sum = text.empty() ? not_measured : 0;
  while (!text.empty()) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789.,"), text.size());
    const std::string_view unit =
        text.substr(digits, text.find_first_of("0123456789", digits) - digits);
    std::string figure(text.substr(0, digits));
    std::replace(figure.begin(), figure.end(), ',', '.');
    // An encoding may have turned the micro sign into anything.
    const double scale = unit == "h"           ? 3.6e6
                         : unit == "m"         ? 6e4
                         : unit == "s"         ? 1e3
                         : unit == "ms"        ? 1
                         : unit == "ns"        ? 1e-6
                         : unit.ends_with('s') ? 1e-3
                                               : not_measured;
    sum += scale * parse_plain(figure).value_or(not_measured);
    text.remove_prefix(digits + unit.size());
  }
  return sum;
}

class Ollama {
 public:
  static constexpr auto markers =
      concat(Bench::markers, std::array{"total duration:", "load duration:", "eval count:",
                                        "eval duration:", "eval rate:", "Error: "});
  static constexpr std::array programs{"ollama run"};
  static constexpr auto words =
      concat(words_of(TOKGATE_WORD_SWITCH, {"--nowordwrap", "--hidethinking"}),
             words_of(TOKGATE_WORD_TYPED_LINE, {"/bye", "/bye *", "/set", "/set *"}));
  static constexpr std::array metric_names{
      "prefill_tps",   "decode_tps", "input_tokens", "output_tokens",  "requests_failed",
      "success_ratio", "load_ms",    "ttft_ms.mean", "overhead_ratio", "cache_hit_rate"};
  static constexpr std::array engine_settings{"OLLAMA_FLASH_ATTENTION",
                                              "OLLAMA_KV_CACHE_TYPE",
                                              "OLLAMA_NEW_ENGINE",
                                              "OLLAMA_SCHED_SPREAD",
                                              "OLLAMA_VULKAN",
                                              "GGML_*",
                                              "--keepalive"};

  explicit Ollama(Output out)
      : out_(out), requests_(out), replies_(out), bench_(out), block_(out) {}

  Reply line(const Line& line) {
    // The spinner shares a line with the first label.
    const std::string_view text = line.text.substr(start_of_label(line.text));
    const std::string label = Block::label_of(text);
    if (text.empty() || block_[label] || label == "total duration") end_block();
    if (text.empty()) return claimed_if(bench_.line(line) || failure(line));
    if (!block_.is_open()) out_.generated_text(0);
    const std::string_view value = after(text, ":");
    // Every figure ends in a unit, so one without it was cut off.
    const bool whole = label.ends_with("duration") ? value.ends_with('s') : contains(value, " ");
    if (!whole) out_.warn(line.number, "this figure is cut off or garbled, and was left out");
    garbled_ = garbled_ || !whole;
    block_.set(label, whole ? before(value, " ") : "none", line.number);
    return Reply::continuing;
  }

  static bool header(Value columns) { return Bench::header(columns); }
  bool row(Value row) { return bench_.row(row); }

  bool json(Value document) { return replies_.json(document); }

  void finish() {
    end_block();
    requests_.close();
    replies_.finish();
    bench_.finish();
  }

 private:
  static std::size_t start_of_label(std::string_view text) {
    for (const std::string_view label :
         {"total duration:", "load duration:", "peak memory:", "prompt eval count:",
          "prompt eval cached:", "prompt eval duration:", "prompt eval rate:", "sample count:",
          "sample duration:", "sample rate:", "eval count:", "eval duration:", "eval rate:"}) {
      if (contains(text, label)) return text.find(label);
    }
    return text.size();
  }

  // A model may write "Error:" too, so only Ollama's own words count.
  bool failure(const Line& line) {
    const std::string_view message = after(line.text, "Error: ");
    if (!contains_any(message, {"llama runner", "while running the model", "model runner has",
                                "model requires more", "POST predict"}))
      return false;
    out_.generated_text(0);
    fail_request(requests_, line.number, model_at(line.number));
    return true;
  }

  std::string model_at(std::uint64_t line) const {
    const std::string arguments = out_.arguments(line);
    return arguments.starts_with('-') ? "" : model_name(before(arguments, " "));
  }

  void end_block() {
    const Block block = block_.release();
    const bool is_garbled = std::exchange(garbled_, false);
    if (!block.is_open()) return;
    const auto figure = [&](std::string_view label) {
      return block[label] ? out_.number(block[label].text, block[label].line) : not_measured;
    };
    const bool replied = block["eval count"] || block["eval duration"] || block["eval rate"];
    // Other programs print a total duration too.
    if (!replied && !first_cell(block, {"prompt eval count", "prompt eval rate", "load duration"}))
      return;
    // Lines whose figure is zero are left out.
    const double tokens = replied || !block["total duration"] ? figure("eval count") : 0;
    const double prompt_ms =
        block["prompt eval duration"] ? milliseconds(block["prompt eval duration"].text) : 0;
    const Request request{milliseconds(block["load duration"].text),
                          figure("prompt eval count"),
                          figure("prompt eval cached"),
                          figure("prompt eval rate"),
                          tokens,
                          figure("eval rate"),
                          milliseconds(block["total duration"].text),
                          prompt_ms + milliseconds(block["eval duration"].text)};
    const std::uint64_t line = block.first_line();
    const std::string model = model_at(line);
    requests_.add(request, model, line);
    // A model that runs in the cloud has counts, and no duration but the total.
    const bool is_timed =
        block["load duration"] || block["prompt eval rate"] || block["eval duration"];
    if (replied && is_timed && !block["eval rate"])
      return requests_.damage(line, model, "these statistics are cut off before the eval rate");
    const Result result = requests_.result(line, model);
    if (is_garbled) result.invalid("a figure in its statistics is cut off or garbled");
    if (block["eval rate"]) require_rate(result, tokens, request.decode, block["eval rate"].line);
    if (const Cell rate = block["prompt eval rate"]; rate && !(request.cached_tokens > 0))
      require_rate(result, request.prompt_tokens, request.prefill, rate.line);
  }

  Output out_;
  Requests requests_;
  Replies replies_;
  Bench bench_;
  Block block_;
  bool garbled_ = false;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Ollama>("ollama", TOKGATE_VERSION,
                               "Ollama's --verbose statistics, API replies and bench tool");
}
