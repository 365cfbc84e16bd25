// Ollama: the statistics of `ollama run --verbose`, and the replies of its API. The requests to one
// model under one title are the samples of one result.
#include <algorithm>

#include "bench.hpp"
#include "replies.hpp"
#include "tokgate/block.hpp"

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
  static constexpr std::array metric_names{"prefill_tps",   "decode_tps",      "input_tokens",
                                           "output_tokens", "requests_failed", "success_ratio",
                                           "load_ms",       "ttft_ms.mean"};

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
    // Every figure has a unit, which shows that it is whole.
    const bool whole = label.ends_with("duration") ? value.ends_with('s') : contains(value, " ");
    if (!whole) out_.warn(line.number, "this figure is cut off or garbled, and was left out");
    block_.set(label, whole ? before(value, " ") : "none", line.number);
    return Reply::continuing;
  }

  static bool header(Value columns) { return Bench::header(columns); }
  bool row(Value row) { return bench_.row(row); }

  bool json(Value document) { return replies_.json(document); }

  void finish() {
    end_block();
    replies_.finish();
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
    const auto says = [&](std::string_view words) { return contains(message, words); };
    if (!says("llama runner") && !says("while running the model") && !says("model runner has") &&
        !says("model requires more") && !says("POST predict"))
      return false;
    out_.generated_text(0);
    requests_.result(line.number, model_at(line.number));
    requests_.fail(line.number, "this request failed");
    return true;
  }

  std::string model_at(std::uint64_t line) const {
    const std::string arguments = out_.arguments(line);
    return arguments.starts_with('-') ? "" : model_name(before(arguments, " "));
  }

  void end_block() {
    const Block block = block_.release();
    if (!block.is_open()) return;
    const auto figure = [&](std::string_view label) {
      return block[label] ? out_.number(block[label].text, block[label].line) : not_measured;
    };
    const bool replied = block["eval count"] || block["eval duration"] || block["eval rate"];
    // Other programs print a total duration too.
    if (!replied && !block["prompt eval count"] && !block["prompt eval rate"] &&
        !block["load duration"])
      return;
    // Lines whose figure is zero are left out.
    const double tokens = replied || !block["total duration"] ? figure("eval count") : 0;
    if (replied && !block["eval rate"])
      out_.warn(block.first_line(), "these statistics are cut off before the eval rate");
    requests_.add(
        {milliseconds(block["load duration"].text), figure("prompt eval count"),
         figure("prompt eval cached"), figure("prompt eval rate"), tokens, figure("eval rate")},
        model_at(block.first_line()), block.first_line());
  }

  Output out_;
  Requests requests_;
  Replies replies_;
  Bench bench_;
  Block block_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Ollama>("ollama", TOKGATE_VERSION,
                               "Ollama's --verbose statistics, API replies and bench tool");
}
