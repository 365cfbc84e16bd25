// KoboldCpp: its line for each request, and the summary or CSV of --benchmark.
#include <string>
#include <utility>
#include <vector>

#include "request_line.hpp"
#include "tokgate/block.hpp"
#include "tokgate/engines/llama_log.hpp"
#include "tokgate/requests.hpp"
#include "tokgate/settings.hpp"

namespace {

using namespace koboldcpp;

constexpr std::array benchmark_fields{field::model("model"),
                                      field::dimension("maxctx", "n_ctx"),
                                      field::dimension("genamount", "tg"),
                                      field::dimension("layers", "ngl"),
                                      field::environment("backend", "backend"),
                                      field::environment("version", "build"),
                                      field::figure("processingspeed", "prefill_tps"),
                                      field::figure("generationspeed", "decode_tps")};

// Some versions print every option as Flags, passwords and paths too.
void describe_by_flags(const Result& result, std::string_view flags) {
  const std::string text = lowercase(flags);
  for (const char* key : {"noavx2", "threads", "blasthreads", "highpriority", "noblas",
                          "blasbatchsize", "batchsize", "flashattention", "kvcache", "quantkv",
                          "cublas_args", "cuda_args", "usecuda", "tensor_split"}) {
    std::string value(setting_in(text, key));
    std::erase_if(value, [](char c) { return c == '\'' || c == ','; });
    result.dimension(key, setting_text(value));
  }
}

class Kobold {
 public:
  static constexpr auto markers = concat(
      LlamaLog::markers,
      std::array{"Time Taken - ", "CtxLimit:", "ContextLimit:", "Processing Prompt", "Generating (",
                 "Input: {", "Output: ", "Benchmark Completed", "Running benchmark"});
  static constexpr std::array programs{"koboldcpp", "koboldcpp.py", "koboldcpp_cu12",
                                       "koboldcpp-linux-x64"};

  explicit Kobold(Output out) : out_(out), log_(out), requests_(out), block_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    if (contains(text, "Benchmark Completed")) {
      end_block();
      // The summary repeats the request above it.
      if (line.number <= held_line_ + 4) held_.reset();
      block_.set("version", before(after(text, "- v"), " "), line.number);
      block_.open(line.number);
      return Reply::continuing;
    }
    if (block_.is_open() && !is_request(text)) {
      const Reply reply = block_.take(line);
      if (reply != Reply::ignored && !text.starts_with("Output:")) return reply;
      end_block();
      if (text.starts_with("Output:")) return Reply::claimed;
    }
    if (progress(line) && !is_request(text)) return Reply::claimed;
    if (is_request(text)) return claimed_if(request(line));
    if (text.starts_with("Output: ")) replied_ = true;
    if (!log_.read(line)) return claimed_if(text.starts_with("Running benchmark"));
    release();
    return Reply::claimed;
  }

  static bool header(Value columns) {
    return columns["ProcessingSpeed"].exists() && columns["GenAmount"].exists();
  }

  // Rows of several versions mix under one header, and old ones don't quote the commas in Flags.
  bool ragged_row(Value cells) { return cells["TotalTime"].exists() && row(cells); }

  bool row(Value cells) {
    if (!header(cells)) return false;
    end_block();
    std::vector<std::string_view> flags;
    for (const Value cell : cells) {
      block_.set(lowercase(cell.key()), cell.text(), cell.line());
      if (cell.key().empty() || cell.key() == "Flags") flags.push_back(cell.text());
    }
    emit(block_.release(), join(flags, ", "));
    return true;
  }

  void finish() {
    end_block();
    release();
  }

 private:
  bool progress(const Line& line) {
    const auto done = scan<2>(line.text, "({} / {} tokens)");
    const bool prompt = contains(line.text, "Processing Prompt");
    if (!line.text.starts_with("Input: {") &&
        !(done && (prompt || contains(line.text, "Generating ("))))
      return false;
    begin_request(line);
    if (done)
      (prompt ? shown_.prompt : shown_.reply).tokens =
          out_.count((*done)[prompt ? 1 : 0], line.number);
    return true;
  }

  // The model's text follows the request line, and nothing marks its end.
  void begin_request(const Line& line) {
    if (request_line_ != 0) return;
    release();
    if (std::exchange(replied_, false)) out_.generated_text(0);
    if (log_.is_fresh()) out_.generated_text(log_.start_line());
    request_line_ = line.number;
  }

  bool request(const Line& line) {
    end_block();
    begin_request(line);
    out_.generated_text(std::exchange(request_line_, 0));
    const Request shown = std::exchange(shown_, {});
    held_ = parse_request(line.text);
    held_line_ = line.number;
    if (!held_) {
      out_.warn(line.number, "a KoboldCpp request line is cut off or garbled, and was left out");
      return true;
    }
    // Before the lines had counts, only the progress showed them.
    const auto complete = [](Phase& phase, double tokens) {
      if (std::isnan(phase.tokens)) phase.tokens = tokens;
      if (std::isnan(phase.rate)) phase.rate = phase.tokens / phase.seconds;
    };
    complete(held_->prompt, shown.prompt.tokens);
    complete(held_->reply, shown.reply.tokens);
    held_model_ = log_.model();
    return true;
  }

  void release() {
    if (!held_) return;
    const Request request = *std::exchange(held_, std::nullopt);
    if (log_.is_fresh()) requests_.close();
    const bool begins = !requests_.holds(held_line_, held_model_);
    const Result result = requests_.result(held_line_, held_model_);
    if (begins && held_model_ == log_.model()) log_.describe(result);
    const Phase& prompt = request.prompt;
    const bool cached =
        std::isnan(prompt.tokens) && prompt.seconds * prompt.rate < fewest_prefill_tokens;
    sample_prompt(result, prompt.tokens, cached ? not_measured : prompt.rate, held_line_);
    requests_.reply(held_line_, held_model_, request.reply.tokens, request.reply.rate);
  }

  void end_block() {
    const Block printed = block_.release();
    if (!printed.is_open()) return;
    if (printed["generationspeed"]) return log_.describe(emit(printed, printed["flags"].text));
    out_.begin(printed.first_line())
        .invalid("its summary has no generation speed, so it was cut off");
  }

  Result emit(const Block& printed, std::string_view flags) {
    Block bare(out_);
    for (const Field& field : benchmark_fields) {
      const Cell found = printed[field.source];
      const bool has_unit = field.kind == Field::Kind::figure;
      bare.set(std::string(field.source), has_unit ? before(found.text, "T/s") : found.text,
               found.line);
    }
    const Result result = summarise(out_, printed.first_line(), bare, benchmark_fields);
    describe_by_flags(result, flags);
    return result;
  }

  Output out_;
  LlamaLog log_;
  RequestLog requests_;
  Block block_;
  Request shown_;
  /// The last request, until it is known that no summary repeats it.
  std::optional<Request> held_;
  std::string held_model_;
  std::uint64_t held_line_ = 0;
  std::uint64_t request_line_ = 0;
  bool replied_ = false;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Kobold>("koboldcpp", TOKGATE_VERSION,
                               "KoboldCpp's request lines and --benchmark results");
}
