// llama-perplexity. Only the final estimate is a result: the values before it are running ones.
#include <cmath>
#include <optional>
#include <string>

#include "tokgate/engines/common.hpp"
#include "tokgate/engines/llama_log.hpp"
#include "tokgate/engines/llama_settings.hpp"

namespace {

using namespace tokgate::sdk;

class Perplexity {
 public:
  static constexpr auto markers =
      concat(concat(LlamaLog::markers, LlamaLog::abort_markers),
             std::array{" chunks, ", "perplexity over ", "[1]", "]nan", "]-nan", "]inf",
                        "Final estimate", "Mean PPL(Q)", "KLD:", "Same top p:", " minutes"});
  static constexpr std::array programs{"llama-perplexity", "./perplexity"};
  static constexpr auto words = LlamaLog::words;
  static constexpr std::array metric_names{"perplexity", "kl_divergence", "top_token_agreement"};
  static constexpr auto engine_settings = llama_engine_settings;

  explicit Perplexity(Output out) : out_(out), log_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    if (contains(text, "calculating perplexity over") ||
        contains(text, "kl_divergence: computing over")) {
      // Where stdout and stderr were joined, the running values may precede this line.
      if (has_header_ || broken_) finish();
      has_header_ = true;
      describe(begin(line), text);
    } else if (contains(text, "Final estimate") && contains(text, "PPL")) {
      const Result result = estimate(line, trim(text.substr(text.rfind('=') + 1)));
      // "NAME: Final estimate", as grep prints it for several files, or as a person labels it.
      if (const std::string_view lead = before(text, "Final estimate");
          lead.ends_with(':') && !lead.ends_with("perplexity:"))
        result.dimension("label", lead.substr(0, lead.size() - 1));
    } else if (scan<0>(text, "Mean PPL(Q) :")) {
      kl_run_ = estimate(line, after(after(text, "PPL(Q)"), ":"));
    } else if (kl_run_ && scan<0>(text, "Mean KLD:")) {
      statistic(line, "kl_divergence", 1);
    } else if (kl_run_ && contains(text, "Same top p:")) {
      statistic(line, "top_token_agreement", 0.01);
      // The statistics above have headings of their own.
      out_.generated_text(first_line_ + 1);
    } else {
      if (LlamaLog::is_abort(text)) finish();
      const bool is_eta = text.ends_with(" minutes") && parse_number(before(text, " "));
      return claimed_if(is_eta || running_values(line) || log_.read(line));
    }
    return Reply::claimed;
  }

  void finish() {
    if (open_ && !broken_)
      open_->invalid(
          "it has no final estimate: it was cut off, or its standard error wasn't saved (2>&1)");
    open_.reset();
    broken_ = has_values_ = has_header_ = false;
  }

 private:
  Result begin(const Line& line) {
    if (open_) return *open_;
    log_.settle(line.number);
    first_line_ = line.number;
    kl_run_.reset();
    open_ = out_.begin(line.number, log_.model().empty() ? TOKGATE_RESULT_UNNAMED : 0);
    open_->dimension("model", log_.model());
    log_.describe(*open_);
    return *open_;
  }

  static void describe(const Result& result, std::string_view text) {
    if (const auto chunks = scan<1>(text, "over {} chunks"))
      result.dimension("chunks", (*chunks)[0]);
    if (const auto context = scan<1>(text, "n_ctx={}")) result.dimension("n_ctx", (*context)[0]);
  }

  // "[1]2.5013,[2]3.2882,"
  bool running_values(const Line& line) {
    const auto first = scan<1>(line.text, "[1]{},");
    // A lone "[1]" and a number could come from any program.
    const bool starts = first && (open_ || contains(line.text, ",[2]")) &&
                        (decimals_of((*first)[0]) == 4 || is_unmeasured((*first)[0]));
    // Where stdout and stderr were joined, they may also follow the final estimate.
    if (starts && !open_ && !last_estimate_.empty() &&
        line.text.ends_with("]" + last_estimate_ + ","))
      return true;
    if (starts && has_values_) finish();
    const bool broken = contains_any(line.text, {"]nan,", "]-nan,", "]inf,", "]-nan(ind),"});
    if (!starts && !(broken && scan<1>(line.text, "[{}]"))) return false;
    const Result result = begin(line);
    has_values_ = true;
    if (broken) fail(result);
    return true;
  }

  // Leaves out the +/- part, which is an error over the text's tokens and not noise between runs.
  static std::string_view first_figure(const Line& line, std::string_view figures) {
    return line.unterminated && !contains(figures, " ") ? "" : before(figures, " ");
  }

  Result estimate(const Line& line, std::string_view figures) {
    const Result result = begin(line);
    describe(result, line.text);
    last_estimate_ = first_figure(line, figures);
    if (!last_estimate_.empty()) {
      result.measure("perplexity",
                     {.value = out_.number(last_estimate_, line.number), .line = line.number});
      require_legible(result, {last_estimate_, line.number});
      if (is_unmeasured(last_estimate_)) fail(result);
      out_.generated_text(first_line_ + 1);
      open_.reset();
    }
    finish();
    return result;
  }

  void statistic(const Line& line, std::string_view metric, double scale) const {
    const std::string_view figure =
        first_figure(line, after(line.text.substr(line.text.rfind(':')), ":"));
    kl_run_->sample(metric, scale * out_.decimal(figure, line.number), line.number);
    require_legible(*kl_run_, {figure, line.number});
    if (figure.empty()) kl_run_->invalid("its statistics are cut off");
    if (is_unmeasured(figure))
      kl_run_->invalid("its divergence is nan, so the model computes garbage");
  }

  static bool is_unmeasured(std::string_view figure) {
    return std::isnan(parse_number(figure).value_or(0));
  }

  void fail(const Result& result) {
    result.invalid("its perplexity turned nan or inf, so the model computes garbage");
    broken_ = true;
  }

  Output out_;
  LlamaLog log_;
  std::optional<Result> open_;    ///< Until its estimate.
  std::optional<Result> kl_run_;  ///< A run in KL mode, whose statistics follow its estimate.
  std::uint64_t first_line_ = 0;
  std::string last_estimate_;
  bool has_header_ = false;
  bool has_values_ = false;
  bool broken_ = false;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Perplexity>("llama-perplexity", TOKGATE_VERSION,
                                   "llama-perplexity's final estimate and KL divergence");
}
