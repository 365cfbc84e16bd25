// mlx-lm: the statistics under a generated text, and the trials of mlx_lm.benchmark.
#include <optional>

#include "tokgate/crash.hpp"
#include "tokgate/engines/common.hpp"
#include "tokgate/engines/console_text.hpp"
#include "tokgate/settings.hpp"

namespace {

using namespace tokgate::sdk;

// Its GB have been 10^9 bytes since November 2024, and nothing marks the older 2^30.
constexpr double mib_per_gb = 1e9 / (1 << 20);

class Mlx {
 public:
  static constexpr std::array markers{
      "==========",          "tokens-per",     "Peak memory:", "No text generated",
      "No tokens generated", "Running warmup", "Timing with ", "prompt_tps="};
  static constexpr std::array programs{"mlx_lm.generate", "mlx_lm.benchmark", "mlx_lm generate",
                                       "mlx_lm benchmark"};
  static constexpr auto words = words_of(TOKGATE_WORD_PROMPT_FLAG, {"-p"});
  static constexpr std::array metric_names{"prefill_tps",   "decode_tps",      "input_tokens",
                                           "output_tokens", "requests_failed", "success_ratio",
                                           "vram_mib",      "overhead_ratio"};
  static constexpr std::array engine_settings{
      "--kv-bits", "--kv-group-size", "--quantized-kv-start", "--prefill-step-size", "MLX_*"};

  explicit Mlx(Output out) : out_(out), single_(out, unprinted), batched_(out, unprinted) {}

  Reply line(const Line& line) {
    // The text stands between two such lines.
    if (line.text == "==========") {
      if (opening_ == 0) {
        text_.open(line);
        opening_ = line.number;
        has_crash_ = false;
      } else {
        // No statistics followed the last rule, so it opened the run after one that died.
        if (closing_ != 0 && std::exchange(has_crash_, false)) {
          opening_ = closing_;
          text_.discard();
        }
        text_.add(line, false);
        closing_ = line.number;
      }
      return closing_ == 0 ? Reply::waiting : Reply::ignored;
    }
    if (generation(line) || benchmark(line)) return Reply::claimed;
    has_crash_ = has_crash_ || (opening_ != 0 && is_crash(line.text));
    return opening_ != 0 && closing_ == 0 && text_.add(line) ? Reply::waiting : Reply::ignored;
  }

  void finish() {
    end_generation();
    if (shape_.line != 0 && !trials_) {
      begin_trials({"", shape_.line}).invalid("it prints no trial, so it crashed or was cut off");
    } else if (shape_.line != 0) {
      trials_->invalid("no averages follow its trials, so it crashed or was cut off");
    }
    trials_.reset();
    shape_ = {};
  }

 private:
  static constexpr std::array unprinted{"overhead_ratio"};

  void end_generation() {
    if (unanswered_)
      unanswered_->invalid("its statistics are cut off before the generation's rate");
    unanswered_.reset();
  }

  bool generation(const Line& line) {
    const std::string_view text = line.text;
    if (const auto peak = scan<1>(text, "Peak memory: {} GB");
        peak && line.number <= last_line_ + 3 && last_line_ != 0) {
      result(line).sample("vram_mib", mib_per_gb * out_.decimal((*peak)[0], line.number),
                          line.number);
      return true;
    }
    const bool prompt = contains(text, "Prompt:");
    const bool empty = text.starts_with("No t") && text.ends_with("generated for this prompt");
    if (!empty && !((prompt || contains(text, "Generation:")) && contains(text, "tokens-per")))
      return false;
    if (opening_ != 0 && closing_ == 0 && !prompt && !empty && line.number > opening_ + 1) {
      out_.warn(line.number, "these figures stand inside the model's text, and were left out");
      return false;
    }
    if (closing_ != 0 || last_line_ + 1 != line.number)
      out_.generated_text(closing_ != 0 ? opening_ : 0);
    // Without both rules, or with nothing between them, the text was left out of a paste.
    if (last_line_ + 1 != line.number && closing_ <= opening_ + 1) text_.discard();
    opening_ = closing_ = 0;
    last_line_ = line.number;
    const auto counted = scan<1>(text, ": {} tokens,");
    const auto rate = scan<1>(text, "{} tokens-per");
    const double tokens = empty     ? 0
                          : counted ? out_.count((*counted)[0], line.number)
                                    : not_measured;
    const double speed = rate ? out_.decimal((*rate)[0], line.number) : not_measured;
    const Result current = result(line);
    if (contains(text, "[batch_generate]")) current.dimension("mode", "batch");
    require_rate(current, tokens, speed, line.number);
    // Versions before August 2024 print no counts.
    if (!counted) current.unprinted("*_tokens*");
    if (prompt) {
      end_generation();
      sample_prompt(current, tokens, speed, line.number);
      unanswered_ = current;
    } else {
      unanswered_.reset();
      text_.close(current, tokens);
      requests(line).reply(line.number, model(line), tokens, speed);
    }
    return true;
  }

  bool benchmark(const Line& line) {
    const std::string_view text = line.text;
    if (contains(text, "Timing with prompt_tokens=")) {
      finish();
      shape_ = {std::string(text.substr(0, text.find_last_not_of('.') + 1)), line.number};
      return true;
    }
    if (!contains(text, "prompt_tps=")) return text.starts_with("Running warmup");
    // The averages repeat the trials, and count only where they were pasted alone.
    const bool averages = contains(text, "Averages:");
    if (!averages && !contains(text, "Trial ")) return false;
    if (scan<0>(text, "Trial 1:")) trials_.reset();
    if (!averages || !trials_) trial(line);
    if (averages) {
      trials_.reset();
      shape_ = {};
    }
    return true;
  }

  Result begin_trials(const Line& line) const {
    static constexpr std::array fields{field::dimension("prompt_tokens", "pp"),
                                       field::dimension("generation_tokens", "tg"),
                                       field::dimension("batch_size", "batch")};
    const Result begun = summarise(out_, line.number, shape_, fields);
    begun.dimension("model", model(line));
    mark_unprinted(begun, {"*_tokens*", "success_ratio", "requests_failed"});
    return begun;
  }

  void trial(const Line& line) {
    const auto figures = scan<3>(line.text, "prompt_tps={}, generation_tps={}, peak_memory={}");
    if (!trials_) trials_ = begin_trials(line);
    if (!figures || decimals_of((*figures)[2]) < (line.unterminated ? 3 : 0))
      return trials_->invalid("its trial at line " + std::to_string(line.number) +
                              " is cut off or garbled");
    const double prefill = out_.decimal((*figures)[0], line.number);
    const double decode = out_.decimal((*figures)[1], line.number);
    const bool has_rates = prefill > 0 && decode > 0;
    if (!has_rates)
      trials_->invalid("its trial at line " + std::to_string(line.number) + " has no usable rate");
    trials_->sample("prefill_tps", prefill, line.number);
    trials_->sample("decode_tps", decode, line.number);
    overhead(line, prefill, decode);
    trials_->sample("vram_mib", mib_per_gb * out_.decimal((*figures)[2], line.number), line.number);
  }

  // The rates are totals over the batch.
  void overhead(const Line& line, double prefill, double decode) const {
    const auto total = scan<1>(line.text, "total_time={}");
    if (!total || line.unterminated) return trials_->unprinted("overhead_ratio");
    const auto size = [&](const char* key) { return cell(shape_, key).number(); };
    const double inside =
        size("batch_size") * (size("prompt_tokens") / prefill + size("generation_tokens") / decode);
    const double outside = out_.decimal((*total)[0], line.number) - inside;
    trials_->sample("overhead_ratio", std::max(outside, 0.0) / inside, line.number);
  }

  std::string model(const Line& line) const {
    return model_name(flag_in(out_.arguments(line.number), "--model"));
  }
  RequestLog& requests(const Line& line) {
    return contains(line.text, "[batch_generate]") ? batched_ : single_;
  }
  Result result(const Line& line) { return requests(line).result(line.number, model(line)); }

  Output out_;
  RequestLog single_;
  RequestLog batched_;  ///< Its figures are totals over a batch.
  std::uint64_t opening_ = 0;
  std::uint64_t closing_ = 0;
  std::uint64_t last_line_ = 0;
  bool has_crash_ = false;            ///< Since the opening rule.
  std::optional<Result> unanswered_;  ///< Between the prompt's line and the generation's.
  ConsoleText text_;
  Settings shape_;
  std::optional<Result> trials_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Mlx>("mlx-lm", TOKGATE_VERSION,
                            "mlx-lm's generation statistics and benchmark trials");
}
