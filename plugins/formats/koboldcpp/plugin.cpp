// KoboldCpp: its line for each request, and the summary or CSV of --benchmark.
#include <utility>
#include <vector>

#include "benchmark.hpp"
#include "request_line.hpp"
#include "tokgate/engines/console_text.hpp"
#include "tokgate/engines/llama_log.hpp"
#include "tokgate/requests.hpp"

namespace {

using namespace koboldcpp;

constexpr std::array own_markers{
    "Time Taken - ",       "CtxLimit:",         "ContextLimit:", "Processing Prompt",
    "Generating (",        "Input: {",          "Output:",       "Failed to predict",
    "Benchmark Completed", "Running benchmark", "Flags: NoAVX2", "Backend: koboldcpp",
    "ProcessingTime:"};

// A summary may be pasted without its top.
bool begins_summary(std::string_view text) {
  return text.starts_with("Flags: NoAVX2") || text.starts_with("Backend: koboldcpp") ||
         text.starts_with("ProcessingTime:");
}

class Kobold {
 public:
  static constexpr auto markers =
      concat(concat(concat(LlamaLog::markers, LlamaLog::set_up_markers), LlamaLog::abort_markers),
             own_markers);
  static constexpr std::array programs{"koboldcpp", "koboldcpp.py", "koboldcpp_cu12",
                                       "koboldcpp-linux-x64"};
  static constexpr auto words = words_of(TOKGATE_WORD_SECRET_FLAG, {"--hordeconfig"});
  static constexpr std::array metric_names{"prefill_tps",   "decode_tps",      "input_tokens",
                                           "output_tokens", "requests_failed", "success_ratio",
                                           "overhead_ratio"};
  // clang-format off
  static constexpr auto engine_settings = concat(flag_settings, std::array{
      "ngl", "fa", "n_batch", "n_ubatch",
      "--gpulayers", "--noavx2", "--threads", "--blasthreads", "--highpriority", "--noblas",
      "--blasbatchsize", "--batchsize", "--flashattention", "--noflashattention", "--quantkv",
      "--usecublas", "--usecuda", "--usevulkan", "--usecpu", "--tensor_split", "--moecpu", "--lowvram",
      "--overridetensors", "--usemmap", "--nommap", "--usemlock", "GGML_*"});
  // clang-format on

  explicit Kobold(Output out) : out_(out), log_(out), requests_(out), block_(out) {}

  // The answer runs from `Output:` to the next line of KoboldCpp's own.
  Reply line(const Line& line) {
    const bool was_open = text_.is_open();
    const Reply reply = own_line(line);
    if (!was_open && replied_ && held_ && line.text.starts_with("Output:")) {
      text_.open(line, after(line.text, "Output:"));
      return reply | Reply::waiting;
    }
    return text_.is_open() && text_.add(line) ? reply | Reply::waiting : reply;
  }

  static bool header(Value columns) {
    return columns.column("ProcessingSpeed").exists() && columns.column("GenAmount").exists();
  }

  // Rows of several versions mix under one header, and old ones don't quote the commas in Flags.
  bool ragged_row(Value cells) { return cells.column("TotalTime").exists() && row(cells); }

  bool row(Value cells) const {
    if (!header(cells) || !parse_number(cells.column("GenAmount").text())) return false;
    Block named(out_);
    std::vector<std::string_view> flags;
    for (const Value cell : cells) {
      named.set(lowercase(cell.key()), cell.text(), cell.line());
      if (cell.key().empty() || equal_in_any_case(cell.key(), "Flags"))
        flags.push_back(cell.text());
    }
    benchmark_result(out_, named, join(flags, ", "));
    return true;
  }

  void finish() {
    end_summary();
    emit_request();
    fail_unended();
  }

 private:
  struct Held {
    Request request;
    Request shown;  ///< The counts of its progress.
    std::uint64_t line;
  };

  Reply own_line(const Line& line) {
    const std::string_view text = line.text;
    if (contains(text, "Benchmark Completed") || (!block_.is_open() && begins_summary(text))) {
      begin_summary(line);
      return Reply::continuing;
    }
    if (block_.is_open() && !is_request(text) && !text.starts_with("Output:")) {
      if (const Reply reply = block_.take(line); reply != Reply::ignored) return reply;
    }
    const bool ends_summary = end_summary();
    const bool shows_progress = progress(line);
    if (is_request(text)) {
      request(line);
    } else if (request_line_ != 0 && has_progress_ &&
               (contains(text, "Failed to predict") || LlamaLog::is_abort(text))) {
      end_request();
      fail_request(requests_, line.number, log_.model());
    } else if (LlamaLog::is_abort(text) && is_in_reply(line)) {
      out_.generated_text(line.number);
      return Reply::ignored;
    } else if (text.starts_with("Output:")) {
      replied_ = held_.has_value();
      return claimed_if(replied_ || ends_summary);
    } else if (!shows_progress) {
      return claimed_if(start_up(line) || text.starts_with("Running benchmark"));
    }
    return Reply::claimed;
  }

  // Nothing marks the end of the model's text, but another run's start does.
  bool is_in_reply(const Line& line) const {
    return replied_ && held_ && out_.previous_result() <= held_->line &&
           out_.arguments(line.number) == out_.arguments(held_->line);
  }

  bool start_up(const Line& line) {
    if (held_ && LlamaLog(out_).read(line)) emit_request();
    return log_.read(line);
  }

  bool progress(const Line& line) {
    const auto done = scan<2>(line.text, "({} / {} tokens)");
    const bool prompt = contains(line.text, "Processing Prompt");
    const bool is_bar = done && (prompt || contains(line.text, "Generating ("));
    if (!is_bar && !line.text.starts_with("Input: {")) return false;
    if (!is_bar) fail_unended();
    // The first version's progress may arrive after its line, which has no rates without it.
    const bool is_late = is_bar && held_ && !replied_ && std::isnan(held_->request.reply.rate) &&
                         line.number <= held_->line + 3;
    if (!is_late) begin_request(line);
    has_progress_ = has_progress_ || (is_bar && !is_late);
    Request& shown = is_late ? held_->shown : shown_;
    if (is_bar)
      (prompt ? shown.prompt : shown.reply).tokens =
          out_.count((*done)[prompt ? 1 : 0], line.number);
    return true;
  }

  // The model's text follows the request line, and nothing marks its end.
  void begin_request(const Line& line) {
    if (request_line_ != 0) return;
    emit_request();
    if (std::exchange(replied_, false)) out_.generated_text(0);
    if (log_.is_fresh()) {
      out_.generated_text(log_.start_line());
      requests_.close();
    }
    request_line_ = line.number;
  }

  void fail_unended() {
    if (!std::exchange(has_progress_, false)) return;
    shown_ = {};
    fail_request(requests_, std::exchange(request_line_, 0), log_.model(),
                 "this request never ends in the log");
  }

  Request end_request() {
    out_.generated_text(std::exchange(request_line_, 0));
    has_progress_ = false;
    return std::exchange(shown_, {});
  }

  void request(const Line& line) {
    begin_request(line);
    const Request shown = end_request();
    if (const auto parsed = parse_request(line.text)) {
      held_ = {*parsed, shown, line.number};
    } else {
      requests_.damage(line.number, log_.model(),
                       "a KoboldCpp request line is cut off or garbled, and was left out");
    }
  }

  void emit_request() {
    if (!held_) return;
    const Held held = *std::exchange(held_, std::nullopt);
    if (!requests_.holds(held.line, log_.model())) log_.forget_foreign();
    const bool begins = !requests_.holds(held.line, log_.model());
    const Result result = requests_.result(held.line, log_.model());
    if (begins) {
      log_.describe(result);
      log_.describe_set_up(result);
    }
    const Phase prompt =
        completed(held.request.prompt, held.shown.prompt.tokens, fewest_prefill_tokens);
    const Phase reply = completed(held.request.reply, held.shown.reply.tokens, 1.5);
    sample_prompt(result, prompt.tokens, prompt.rate, held.line);
    text_.close(result, reply.tokens);
    requests_.reply(held.line, log_.model(), reply.tokens, reply.rate);
    require_rate(result, reply.tokens, reply.rate, held.line);
    if (prompt.prints_rate && prompt.tokens >= fewest_prefill_tokens)
      require_rate(result, prompt.tokens, prompt.rate, held.line);
    // Earlier versions print no counts, and no time outside the two phases.
    if (std::isnan(prompt.tokens))
      mark_unprinted(result, {"input_tokens", "prompt_tokens_per_request"});
    if (std::isnan(reply.tokens)) result.unprinted("output_tokens");
    if (std::isnan(held.request.init_seconds)) result.unprinted("overhead_ratio");
    requests_.count_overhead(held.line, log_.model(), held.request.init_seconds,
                             prompt.seconds + reply.seconds);
  }

  // A summary replaces the request line above it. It assumes that all tokens were generated, so
  // that line's count is kept to check it.
  void begin_summary(const Line& line) {
    end_summary();
    generated_ = not_measured;
    if (held_ && line.number <= held_->line + 4)
      generated_ = std::exchange(held_, std::nullopt)->request.reply.tokens;
    text_.discard();
    block_.open(line.number);
    if (!begins_summary(line.text))
      return block_.set("version", before(after(line.text, "- v"), " "), line.number);
    block_.add(line);
  }

  bool end_summary() {
    const Block printed = block_.release();
    if (!printed.is_open()) return false;
    if (!printed["generationspeed"]) {
      if (printed["version"])
        out_.begin(printed.first_line())
            .invalid("its summary has no generation speed, so it was cut off");
      return true;
    }
    log_.forget_foreign();
    const Result result = benchmark_result(out_, printed, printed["flags"].text);
    log_.describe(result);
    if (generated_ == 0) result.measure("output_tokens", {.value = 0});
    if (const double asked = printed["genamount"].number(); generated_ < 0.9 * asked)
      result.invalid("its speed assumes " + spell(asked) + " tokens, but only " +
                     spell(generated_) + " came");
    return true;
  }

  Output out_;
  LlamaLog log_;
  RequestLog requests_;
  Block block_;
  Request shown_;
  ConsoleText text_;
  /// The last request, until it is known that no summary repeats it.
  std::optional<Held> held_;
  double generated_ = not_measured;
  std::uint64_t request_line_ = 0;
  bool has_progress_ = false;
  bool replied_ = false;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Kobold>("koboldcpp", TOKGATE_VERSION,
                               "KoboldCpp's request lines and --benchmark results");
}
