// The timing lines of llama.cpp's programs. A process is a result; a server's requests are its
// samples.
#include <cmath>
#include <optional>

#include "tokgate/engines/llama_log.hpp"
#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

constexpr std::array timing_markers{"eval time", "load time",    "total time",  "draft acceptance",
                                    "listening", "model loaded", "sample time", "sampling time"};

class Timings {
 public:
  static constexpr auto markers = concat(LlamaLog::markers, timing_markers);
  static constexpr std::array programs{"llama-cli",    "llama-completion", "llama-server",
                                       "llama-simple", "llama-mtmd-cli",   "./main",
                                       "./server"};

  explicit Timings(Output out) : out_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    if (scan<0>(text, "eval time =")) {
      phase(line, contains(text, "prompt eval time"));
    } else if (scan<0>(text, "load time =")) {
      load(line);
    } else if (scan<0>(text, "total time =")) {
      decode_due_ = 0;
    } else if (const auto draft =
                   scan<2>(after(text, "draft acceptance"), "( {} accepted / {} generated)")) {
      const double accepted = out_.count((*draft)[0], line.number);
      result(line).sample("draft_acceptance", accepted / out_.count((*draft)[1], line.number),
                          line.number);
    } else if (log_.fresh_start() != 0 &&
               (contains(text, "listening") || contains(text, "model loaded"))) {
      // A server prints its chat template while it starts, headings and all.
      if (!serving_) out_.generated_text(log_.fresh_start());
      serving_ = true;
    } else if (!scan<0>(text, "sample time =") && !scan<0>(text, "sampling time =")) {
      return claimed_if(log_.read(line));
    }
    return Reply::claimed;
  }

  void finish() {
    if (decode_due_ != 0) {
      out_.warn(decode_due_, "these timings are cut off: no line with the eval time follows");
    }
    decode_due_ = 0;
  }

 private:
  // The library prints after the model's text, and with a prefix that the server doesn't use.
  static bool follows_model_text(std::string_view text) {
    return contains(text, "llama_print_timings") || contains(text, "_perf_");
  }

  Result result(const Line& line) {
    if (log_.fresh_start() != 0) section_.close();
    if (section_.holds(out_, line.number)) return section_.result(out_, line.number);
    // A server stays up under several titles; other programs are started anew.
    if (log_.fresh_start() != 0 || follows_model_text(line.text)) log_.reported(out_, line.number);
    serving_ = false;
    const std::uint32_t flags = log_.model().empty() ? TOKGATE_RESULT_UNNAMED : 0;
    const Result begun = section_.result(out_, line.number, flags);
    begun.dimension("model", log_.model());
    log_.describe(begun);
    return begun;
  }

  void load(const Line& line) {
    const auto time = scan<1>(line.text, "load time = {} ms");
    if (!follows_model_text(line.text)) return;
    finish();
    out_.generated_text(log_.fresh_start());
    section_.close();
    if (!time) return warn_of_damage(line);
    result(line).sample("load_ms", out_.number((*time)[0], line.number), line.number);
    in_block_ = true;
  }

  void phase(const Line& line, bool prompt) {
    if (prompt) finish();
    if (follows_model_text(line.text) && !in_block_) out_.generated_text(log_.fresh_start());
    in_block_ = prompt;
    decode_due_ = 0;
    auto spent = scan<2>(line.text, "= {} ms / {} tokens (");
    if (!spent) spent = scan<2>(line.text, "= {} ms / {} runs (");
    const auto printed = scan<1>(line.text, "{} tokens per second");
    // Builds before June 2023 print no rate.
    if (!spent ||
        (!printed && !contains(line.text, "per token)") && !contains(line.text, "per run)"))) {
      return warn_of_damage(line);
    }
    if (prompt) decode_due_ = line.number;
    const double ms = out_.number((*spent)[0], line.number);
    const double tokens = out_.count((*spent)[1], line.number);
    // A phase that never ran reads 0.00 ms / 1 runs.
    if (std::isnan(ms) || (ms == 0 && tokens != 0)) return;
    const Result current = result(line);
    const double rate = printed ? out_.number((*printed)[0], line.number) : 1000 * tokens / ms;
    current.sample(prompt ? "input_tokens" : "output_tokens", tokens, line.number);
    // A server times the first token with the prompt, so one token alone has no decode rate.
    if (tokens >= (prompt ? fewest_prefill_tokens : 2)) {
      current.sample(prompt ? "prefill_tps" : "decode_tps", rate, line.number);
    }
  }

  void warn_of_damage(const Line& line) {
    out_.warn(line.number, "a timing line is cut off or garbled, and was left out");
  }

  Output out_;
  LlamaLog log_;
  Section section_;
  std::uint64_t decode_due_ = 0;
  bool in_block_ = false;
  bool serving_ = false;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Timings>("llama-timings", TOKGATE_VERSION,
                                "timing lines of llama.cpp's command line and server");
}
