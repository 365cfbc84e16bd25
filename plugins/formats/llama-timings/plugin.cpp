// The timing lines of llama.cpp's programs. A process is a result; a server's requests are its
// samples.
#include <cmath>
#include <utility>

#include "tokgate/engines/llama_log.hpp"
#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

constexpr std::array timing_markers{"eval time",   "load time",     "total time",
                                    "sample time", "sampling time", "draft acceptance",
                                    "listening",   "launch_slot"};

// The library prints after the model's text, and with a prefix that the server doesn't use.
bool is_library_line(std::string_view text) {
  return contains(text, "llama_print_timings:") ||
         (contains(text, "_perf_") && contains(text, "print:"));
}

class Timings {
 public:
  static constexpr auto markers = concat(LlamaLog::markers, timing_markers);
  static constexpr std::array programs{"llama-cli",    "llama-completion", "llama-server",
                                       "llama-simple", "llama-mtmd-cli",   "./main",
                                       "./server"};

  explicit Timings(Output out) : out_(out), log_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    const bool from_library = is_library_line(text);
    const bool is_timing =
        scan<0>(text, "time =") && !contains(text, "total time") && !contains(text, "unaccounted");
    if (from_library && is_timing && (!in_block_ || block_has_decode_)) begin_block();
    if (scan<0>(text, "eval time =")) {
      phase(line, from_library);
    } else if (from_library && contains(text, "load time")) {
      load(line);
    } else if (scan<1>(text, "total time = {} ms")) {
      decode_due_ = 0;
    } else if (const auto draft =
                   scan<2>(after(text, "draft acceptance"), "( {} accepted / {} generated)")) {
      const double accepted = out_.count((*draft)[0], line.number);
      const double drafted = out_.count((*draft)[1], line.number);
      result(line, false).sample("draft_acceptance", accepted / drafted, line.number);
    } else if (!from_library) {
      return claimed_if(server_event(line) || log_.read(line));
    }
    if (contains(text, "total time")) in_block_ = false;
    return Reply::claimed;
  }

  void finish() {
    if (decode_due_ != 0) {
      out_.warn(decode_due_, "these timings are cut off: no line with the eval time follows");
    }
    decode_due_ = 0;
  }

 private:
  void begin_block() {
    finish();
    out_.generated_text(log_.is_fresh() ? log_.start_line() : 0);
    section_.close();
    in_block_ = true;
    block_has_decode_ = false;
  }

  // A server prints its chat template as it starts, and may print prompts: headings and all.
  bool server_event(const Line& line) {
    if (contains(line.text, "launch_slot")) {
      if (request_line_ != 0) return true;
      out_.generated_text(0);
      request_line_ = line.number;
      return true;
    }
    if (!contains(line.text, "listening") || !log_.is_fresh()) return false;
    if (!scan<0>(line.text, "listening on http") && !contains(line.text, "server listening"))
      return false;
    out_.generated_text(log_.start_line());
    return true;
  }

  Result result(const Line& line, bool from_library) {
    if (log_.is_fresh()) section_.close();
    if (section_.holds(out_, line.number)) return section_.result(out_, line.number);
    // A server stays up under several titles; other programs are started anew.
    if (from_library || log_.start_line() != server_start_) log_.settle(line.number);
    server_start_ = from_library ? 0 : log_.start_line();
    const std::uint32_t flags = log_.model().empty() ? TOKGATE_RESULT_UNNAMED : 0;
    const Result begun = section_.result(out_, line.number, flags);
    begun.dimension("model", log_.model());
    log_.describe(begun);
    return begun;
  }

  void load(const Line& line) {
    const auto time = scan<1>(line.text, "load time = {} ms");
    if (!time) return warn_of_damage(line);
    result(line, true).sample("load_ms", out_.number((*time)[0], line.number), line.number);
  }

  void phase(const Line& line, bool from_library) {
    const std::string_view lead = before(line.text, "eval time");
    const bool prompt = lead.ends_with("prompt");
    // What is left of a garbled "prompt" must not pass for generation.
    if (!prompt && !lead.empty() && is_lower(lead.back()) && !lead.ends_with("generation")) {
      return warn_of_damage(line);
    }
    if (prompt) finish();
    if (request_line_ != 0) out_.generated_text(std::exchange(request_line_, 0));
    block_has_decode_ = !prompt;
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
    const Result current = result(line, from_library);
    const double rate = printed ? out_.number((*printed)[0], line.number) : 1000 * tokens / ms;
    if (!prompt && tokens == 0) out_.warn(line.number, "this request generated no token");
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
  std::uint64_t request_line_ = 0;
  std::uint64_t server_start_ = 0;
  bool in_block_ = false;
  bool block_has_decode_ = false;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Timings>("llama-timings", TOKGATE_VERSION,
                                "timing lines of llama.cpp's command line and server");
}
