// The timing lines of llama.cpp's programs. A process is a result; a server's requests and a
// chat's turns are its samples.
#include <cmath>
#include <utility>

#include "prompt_cache.hpp"
#include "request_line.hpp"
#include "side_timings.hpp"
#include "slots.hpp"
#include "tokgate/engines/common.hpp"
#include "tokgate/engines/llama_log.hpp"
#include "tokgate/engines/llama_settings.hpp"
#include "tokgate/settings.hpp"

namespace {

using namespace llama_timings;

constexpr std::array timing_markers{
    "eval time",        "load time",   "total time", "sample time",     "sampling time",
    "draft acceptance", "listening",   "[ Prompt:",  "coded ",          "accept ",
    "draft:",           "target:",     "n_draft",    "n_predict =",     "n_accept",
    "Final estimate",   "Same top p:", "second)",    "generate: n_ctx", "interactive mode"};

/// Who printed the figures. Each prints other metrics.
enum class Printer { library, server, chat, speculation };

void declare_unprinted(const Result& result, Printer printer) {
  // These depend on the build and on the log level.
  result.unprinted("cache_hit_rate");
  if (printer != Printer::library) mark_unprinted(result, {"load_ms", "overhead_ratio"});
  if (printer == Printer::library || printer == Printer::speculation)
    result.unprinted("success_ratio");
  if (printer == Printer::library || printer == Printer::chat) result.unprinted("draft_acceptance");
  if (printer == Printer::chat) result.unprinted("*_tokens*");
}

/// The times of one block of the library's timings, in ms.
struct Spent {
  double sampling = not_measured;
  double load = not_measured;
  double inside = 0;
  bool is_unattended = false;  ///< Its start-up shows that it never waited for a user.
};

struct Phase {
  bool is_prompt;
  bool from_library;
  double ms;
  double tokens;
  double rate;
};

// A phase that never ran reads 0.00 ms / 1 runs.
bool ran(double ms, double tokens) { return !std::isnan(ms + tokens) && (ms != 0 || tokens == 0); }

class Timings {
 public:
  static constexpr auto markers =
      concat(concat(concat(LlamaLog::markers, LlamaLog::set_up_markers), LlamaLog::abort_markers),
             concat(Slots::markers, timing_markers));
  static constexpr std::array programs{"llama-cli",
                                       "llama-completion",
                                       "llama-server",
                                       "llama-simple",
                                       "llama-mtmd-cli",
                                       "llama-speculative",
                                       "llama-speculative-simple",
                                       "./main",
                                       "./server"};
  static constexpr auto words = LlamaLog::words;
  static constexpr std::array metric_names{
      "prefill_tps",   "decode_tps",       "input_tokens", "output_tokens",  "requests_failed",
      "success_ratio", "draft_acceptance", "load_ms",      "overhead_ratio", "cache_hit_rate"};
  static constexpr auto engine_settings =
      concat(llama_engine_settings,
             std::array{"n_ctx", "n_seq_max", "-c", "--ctx-size", "-np", "--parallel"});

  explicit Timings(Output out) : out_(out), log_(out), requests_(out), side_(out) {}

  Reply line(const Line& line) {
    if (side_.takes(line) || usual_request_line(line)) return Reply::claimed;
    const std::string_view text = line.text;
    if (contains(text, "| new prompt,")) return new_prompt(line);
    if (contains(text, "generate: n_ctx")) generate_line_ = line.number;
    if (contains(text, "interactive mode")) interactive_line_ = line.number;
    if ((contains(text, "Final estimate") && contains(text, "PPL")) ||
        contains(text, "Same top p:"))
      side_.follow(line.number);
    // What PowerShell wrapped to the next line.
    if (line.number == last_timing_ + 1 && last_timing_ != 0 && text.ends_with("second)") &&
        !contains(text, "="))
      return Reply::claimed;
    const bool from_library = is_library_line(text);
    if (contains(text, "time =")) last_timing_ = line.number;
    const bool is_timing =
        scan<0>(text, "time =") && !contains(text, "total time") && !contains(text, "unaccounted");
    if (from_library && is_timing && (!in_block_ || block_has_decode_)) begin_block();
    if (Slots::is_end(text)) end_task(line);
    if (scan<0>(text, "eval time =")) {
      phase(line, from_library);
    } else if (from_library && contains(text, "load time")) {
      load(line);
    } else if (const auto total = scan<1>(text, "total time = {} ms")) {
      end_request();
      if (from_library) overhead(line, Cell{(*total)[0]}.number());
    } else if (from_library && (contains(text, "sample time") || contains(text, "sampling time"))) {
      if (const auto time = scan<1>(text, "time = {} ms"))
        spent_.sampling = Cell{(*time)[0]}.number();
    } else if (const auto draft =
                   scan<2>(after(text, "draft acceptance"), "( {} accepted / {} generated)")) {
      const double accepted = out_.count((*draft)[0], line.number);
      const double drafted = out_.count((*draft)[1], line.number);
      result(line, Printer::server).sample("draft_acceptance", accepted / drafted, line.number);
    } else if (!from_library) {
      return claimed_if(server_event(line) || chat_turn(line) || speculation(line) ||
                        start_up(line));
    }
    if (contains(text, "total time")) in_block_ = false;
    return Reply::claimed;
  }

  bool row(Value row) {
    if (row["S_TG t/s"].exists() || row["t/s"].exists() || row["avg_ts"].exists())
      side_.follow(row.line());
    return false;
  }

  // In 2024 the server logged JSON.
  bool json(Value entry) {
    if (entry["speed_tg"].exists() || entry["avg_ts"].exists()) {
      for (const Value member : entry) side_.follow(member.line());
    }
    const Value message = entry["msg"].otherwise(entry["message"]);
    if (!message.is_string() || !entry["function"].is_string()) return false;
    const std::string text =
        std::string(entry["function"].text()).append("] ").append(message.text());
    return line({text, entry.line()}) != Reply::ignored;
  }

  void finish() {
    end_request();
    end_process();
    requests_.close();
  }

 private:
  // The fast path of request_line.hpp. Other spellings of these lines are read in line().
  bool usual_request_line(const Line& line) {
    using Kind = RequestLine::Kind;
    const RequestLine found = request_line(line.text);
    if (found.kind == Kind::other) return false;
    if (found.kind >= Kind::prompt) last_timing_ = line.number;
    if (found.kind == Kind::launch) {
      launch(line, found.task);
    } else if (found.kind == Kind::total) {
      end_request();
      in_block_ = false;
    } else if (found.kind == Kind::release) {
      slots_.end(found.task);
      count_prompt(line, cache_.release(found.task, found.tokens));
    } else if (found.task >= 0) {
      slots_.end(found.task);
      cache_.time(found.task);
    }
    if (found.kind == Kind::prompt || found.kind == Kind::reply) {
      begin_phase(found.kind == Kind::prompt);
      add_phase({found.kind == Kind::prompt, false, found.ms, found.tokens, found.rate}, line);
    }
    return true;
  }

  Reply new_prompt(const Line& line) {
    const auto size = scan_any<1>(line.text, {"n_prompt_tokens = {}", "task.n_tokens = {}"});
    if (size) cache_.announce(Slots::task_of(line.text), Cell{(*size)[0]}.number());
    return Reply::claimed;
  }

  void end_task(const Line& line) {
    const double task = Slots::task_of(line.text);
    slots_.end(task);
    if (contains(line.text, "print_timing")) return cache_.time(task);
    const auto held = scan_any<1>(line.text, {"n_past = {}", "n_tokens = {},"});
    if (held && !line.unterminated)
      count_prompt(line, cache_.release(task, Cell{(*held)[0]}.number()));
  }

  void count_prompt(const Line& line, const std::optional<PromptCache::Prompt>& prompt) {
    if (prompt && requests_.holds(line.number, log_.model()))
      requests_.count_prompt(line.number, log_.model(), prompt->tokens, prompt->cached);
  }

  // The total includes loading, which is subtracted. In a chat it includes the wait for the user,
  // so there only the sampling time counts as overhead.
  void overhead(const Line& line, double total) {
    if (!requests_.holds(line.number, log_.model())) return;
    const double rest = spent_.is_unattended ? total - spent_.inside - spent_.load : not_measured;
    const double outside = std::fmax(spent_.sampling, rest);
    if (std::isnan(outside)) result(line, Printer::library).unprinted("overhead_ratio");
    requests_.count_overhead(line.number, log_.model(), outside, spent_.inside);
  }

  // With --ignore-eos nothing ends a reply early. A server's -n is only an upper limit.
  void require_length(const Result& current, double tokens, const Line& line) const {
    const std::string arguments = out_.arguments(line.number);
    if (!contains(arguments, "--ignore-eos")) return;
    for (const char* flag : {"-n", "--predict", "--n-predict"}) {
      const double asked = Cell{flag_in(arguments, flag)}.number();
      if (tokens + 1 < 0.9 * asked)
        current.invalid("--ignore-eos asks for " + spell(asked) + " tokens, but only " +
                        spell(tokens) + " came");
    }
  }

  void launch(const Line& line, double task) {
    slots_.launch(task, line.number);
    if (request_line_ != 0) return;
    out_.generated_text(0);
    request_line_ = line.number;
  }

  void end_request() {
    if (decode_due_ != 0) {
      requests_.damage(decode_due_, log_.model(),
                       "these timings are cut off: no line with the eval time follows");
    }
    decode_due_ = 0;
  }

  void end_process() {
    const std::uint64_t abort_line = std::exchange(abort_line_, 0);
    if (abort_line > out_.previous_result()) {
      out_.generated_text(log_.is_fresh() ? log_.start_line() : std::exchange(request_line_, 0));
      result({"", abort_line}, Printer::server)
          .invalid("it crashed at line " + std::to_string(abort_line) + ", before its timings");
    } else {
      for (const auto& task : slots_.under_way())
        requests_.fail(task.second, "this request never ends in the log");
    }
    cache_ = {};
    slots_.clear();
  }

  void begin_block() {
    end_request();
    out_.generated_text(log_.is_fresh() ? log_.start_line() : 0);
    requests_.close();
    spent_ = {.is_unattended = log_.is_fresh() && generate_line_ > log_.start_line() &&
                               interactive_line_ < log_.start_line()};
    in_block_ = true;
    block_has_decode_ = false;
  }

  bool start_up(const Line& line) {
    if (LlamaLog::is_abort(line.text)) {
      if (abort_line_ == 0 && (log_.is_fresh() || slots_.busy_since() != 0))
        abort_line_ = line.number;
      return false;
    }
    if (abort_line_ != 0 && LlamaLog(out_).read(line)) end_process();
    const bool is_start_up = log_.read(line);
    // llama-bench's footer ends its run too.
    if (is_start_up || line.text.starts_with("build: ")) side_.follow(0);
    if (is_start_up && log_.start_line() == line.number) end_process();
    return is_start_up;
  }

  // A server prints its chat template as it starts, and may print prompts: headings and all.
  bool server_event(const Line& line) {
    const std::string_view text = line.text;
    if (contains(text, "launch_slot")) {
      launch(line, Slots::task_of(text));
    } else if (Slots::is_failure(text)) {
      slots_.end(Slots::task_of(text));
      end_logged_prompt();
      result(line, Printer::server);
      requests_.fail(line.number, "this request failed");
    } else if (contains(text, "cancel task")) {
      if (slots_.end(Slots::task_of(text)))
        requests_.fail(line.number, "the client gave up on this request");
    } else if (log_.is_fresh() &&
               (scan<0>(text, "listening on http") || contains(text, "server listening"))) {
      out_.generated_text(log_.start_line());
    } else {
      return Slots::is_end(text);
    }
    return true;
  }

  // llama-cli since December 2025. It prints no counts, and zeros for a failed request.
  bool chat_turn(const Line& line) {
    if (!contains(line.text, "[ Prompt:")) return false;
    const auto rates = scan<2>(line.text, "[ Prompt: {} t/s | Generation: {} t/s");
    if (!rates) {
      if (line.text.starts_with("[ Prompt:")) damage(line, Printer::chat);
      return true;
    }
    out_.generated_text(log_.is_fresh() ? log_.start_line() : 0);
    const double prefill = out_.number((*rates)[0], line.number);
    const double decode = out_.number((*rates)[1], line.number);
    const Result current = result(line, Printer::chat);
    sample_prompt(current, not_measured, prefill, line.number);
    require_legible(current, {(*rates)[0], line.number});
    require_legible(current, {(*rates)[1], line.number});
    if (decode == 0) {
      requests_.fail(line.number, "this request failed");
    } else {
      requests_.reply(line.number, log_.model(), not_measured, decode);
    }
    return true;
  }

  bool speculation(const Line& line) {
    if (const auto share = scan<1>(line.text, "accept = {}%"); share && speculated_) {
      result(line, Printer::speculation)
          .sample("draft_acceptance", out_.decimal((*share)[0], line.number) / 100, line.number);
      speculated_ = false;
    } else if (const auto phase =
                   scan<3>(line.text, "coded {} tokens in {} seconds, speed: {} t/s")) {
      const bool prompt = contains(line.text, "encoded");
      if (prompt || !in_block_) begin_block();
      in_block_ = prompt;
      block_has_decode_ = false;
      speculated_ = !prompt;
      const Result current = result(line, Printer::speculation);
      const double tokens = out_.count((*phase)[0], line.number);
      const double rate = out_.decimal((*phase)[2], line.number);
      (prompt ? sample_prompt : sample_reply)(current, tokens, rate, line.number);
      require_rate(current, tokens, rate, line.number);
      if (!prompt) require_length(current, tokens, line);
    } else {
      return false;
    }
    side_.follow(line.number);
    return true;
  }

  Result result(const Line& line, Printer printer) {
    abort_line_ = 0;
    if (log_.is_fresh()) requests_.close();
    if (requests_.holds(line.number, log_.model()))
      return requests_.result(line.number, log_.model());
    const bool from_library = printer == Printer::library || printer == Printer::speculation;
    // A server stays up under several titles; other programs are started anew.
    if (from_library || log_.start_line() != server_start_) log_.settle(line.number);
    server_start_ = from_library ? 0 : log_.start_line();
    const Result begun = requests_.result(line.number, log_.model());
    log_.describe(begun);
    log_.describe_set_up(begun);
    declare_unprinted(begun, printer);
    return begun;
  }

  // The lines since a request's launch may be its prompt, so none of them is a title.
  void end_logged_prompt() {
    if (request_line_ != 0) out_.generated_text(std::exchange(request_line_, 0));
  }

  void load(const Line& line) {
    const auto time = scan<1>(line.text, "load time = {} ms");
    if (!time) return damage(line, Printer::library);
    spent_.load = out_.number((*time)[0], line.number);
    result(line, Printer::library).sample("load_ms", spent_.load, line.number);
  }

  void phase(const Line& line, bool from_library) {
    const Printer printer = from_library ? Printer::library : Printer::server;
    const std::string_view lead = before(line.text, "eval time");
    const bool prompt = lead.ends_with("prompt");
    // What is left of a garbled "prompt" must not pass for generation.
    if (!prompt && !lead.empty() && is_lower(lead.back()) && !lead.ends_with("generation")) {
      return damage(line, printer);
    }
    begin_phase(prompt);
    const auto spent = scan_any<2>(line.text, {"= {} ms / {} tokens (", "= {} ms / {} runs ("});
    const auto printed = scan<1>(line.text, "{} tokens per second");
    // Builds before June 2023 print no rate, and a terminal may wrap the line before it.
    const bool is_whole = printed || contains(line.text, "per run)") ||
                          contains(line.text, line.unterminated ? "per token)" : "per token");
    if (!spent || !is_whole) return damage(line, printer);
    const double ms = out_.number((*spent)[0], line.number);
    const double tokens = out_.count((*spent)[1], line.number);
    if (std::isnan(ms + tokens) && tokens != 0) return damage(line, printer);
    const bool is_read = printed && ran(ms, tokens);
    add_phase({prompt, from_library, ms, tokens,
               is_read ? out_.number((*printed)[0], line.number) : 1000 * tokens / ms},
              line);
  }

  void begin_phase(bool prompt) {
    if (prompt) end_request();
    end_logged_prompt();
    block_has_decode_ = !prompt;
    decode_due_ = 0;
  }

  void add_phase(const Phase& phase, const Line& line) {
    if (phase.is_prompt) decode_due_ = line.number;
    const Printer printer = phase.from_library ? Printer::library : Printer::server;
    if (phase.from_library && !phase.is_prompt &&
        (phase.ms > 0 || requests_.holds(line.number, log_.model())))
      require_length(result(line, printer), phase.tokens, line);
    if (!ran(phase.ms, phase.tokens)) return;
    const Result current = result(line, printer);
    spent_.inside += phase.ms;
    require_rate(current, phase.tokens, phase.rate, line.number);
    if (phase.is_prompt) {
      sample_prompt(current, phase.tokens, phase.rate, line.number);
      count_prompt(line, cache_.prompt(phase.tokens));
    } else if (phase.from_library) {
      sample_reply(current, phase.tokens, phase.rate, line.number);
    } else {
      slots_.reply();
      if (slots_.busy_since() != 0) requests_.overlap(line.number, log_.model());
      cache_.reply(phase.tokens);
      requests_.reply(line.number, log_.model(), phase.tokens, phase.rate);
    }
  }

  // Other programs print an "eval time" too, so a line that may not be llama.cpp's only warns.
  void damage(const Line& line, Printer printer) {
    const char* message = "a timing line is cut off or garbled, and was left out";
    if (printer == Printer::server && !contains(line.text, "ms /") &&
        !requests_.holds(line.number, log_.model()))
      return out_.warn(line.number, message);
    result(line, printer);
    requests_.damage(line.number, log_.model(), message);
  }

  Output out_;
  LlamaLog log_;
  RequestLog requests_;
  SideTimings side_;
  Slots slots_;
  PromptCache cache_;
  Spent spent_;
  std::uint64_t generate_line_ = 0;
  std::uint64_t interactive_line_ = 0;
  std::uint64_t last_timing_ = 0;
  std::uint64_t abort_line_ = 0;  ///< A crash since the last timings.
  std::uint64_t decode_due_ = 0;  ///< A prompt's timing line that awaits its eval time.
  std::uint64_t request_line_ = 0;
  std::uint64_t server_start_ = 0;
  bool in_block_ = false;
  bool block_has_decode_ = false;
  bool speculated_ = false;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Timings>("llama-timings", TOKGATE_VERSION,
                                "timing lines of llama.cpp's command line and server");
}
