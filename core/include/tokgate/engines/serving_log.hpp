// The console of SGLang's and vLLM's serving benchmarks: a Namespace(...) line, progress, and a
// summary block. Both plugins follow every run, and each reports those of its own client.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tokgate/block.hpp"
#include "tokgate/engines/serving_fields.hpp"
#include "tokgate/engines/serving_start.hpp"

namespace tokgate::sdk::serving {

class ConsoleLog {
 public:
  static constexpr auto markers = concat(
      Start::markers, std::array{"Serving Benchmark Result", "Successful requests",
                                 "Total generated tokens", "token throughput (tok/s)", "Backend:"});

  /// `settings` are the client's own fields of the Namespace line, its model among them.
  ConsoleLog(Output out, Client client, std::span<const Field> settings)
      : out_(out), client_(client), settings_(settings), start_(out), block_(out) {}

  Reply line(const Line& line) {
    if (wrapped_.take(line)) return Reply::continuing;
    release_settings();
    return take(line);
  }

  void finish() {
    release_settings();
    unclosed_ = frame_ == Frame::banner;
    end_unclosed();
    lose_run();
  }

 private:
  enum class Frame { none, banner, joined };

  struct Entry {
    std::string label;
    std::string_view text;
    std::optional<Field::Kind> kind{};  ///< Only for a label that is read.
  };

  void release_settings() {
    if (const Settings joined = wrapped_.release(); joined.line != 0)
      take({joined.text, joined.line});
  }

  Reply take(const Line& line) {
    const std::string_view text = line.text;
    if (contains(text, "|") && joined(line)) return Reply::claimed;
    if (contains(text, "Serving Benchmark Result")) {
      end_unclosed();
      if (start_.is_over_before(line.number)) lose_run();
      block_.open(line.number);
      frame_ = Frame::banner;
      return Reply::continuing;
    }
    // Before the banner, a run began with its rate.
    if (Start::begins_run(text) || (text.starts_with("Traffic request rate") &&
                                    frame_ == Frame::none && block_["successful requests"]))
      end_unclosed();
    if (start_.is_superseded_by(text)) lose_run();
    if (!block_.is_open() && start_.read(line)) return Reply::claimed;
    if (const Entry entry = parse(text); entry.kind) {
      // Blocks that were pasted without their frames end where a label comes again.
      if (block_[entry.label] || in_new_section(line)) end_unclosed();
      add(entry, line.number, line.unterminated);
      return Reply::continuing;
    }
    if (!block_.is_open()) return Reply::ignored;
    if (text.starts_with("=====") && text.find_first_not_of('=') == std::string_view::npos) {
      end_block();
      return Reply::claimed;
    }
    if (text.starts_with("---") || text.ends_with("(%):") || parse_number(after(text, ":")))
      return Reply::continuing;
    // A server's own log may run into the block when both share a terminal.
    const Reply reply = block_.wait(line, 20);
    if (reply == Reply::ignored) end_unclosed();
    return reply | claimed_if(frame_ == Frame::banner && is_blanked(after(text, ":")));
  }

  // Someone may have blanked a figure on purpose, with xxx or dots.
  static bool is_blanked(std::string_view text) {
    return !text.empty() && text.find_first_not_of("xX.") == std::string_view::npos;
  }

  static Entry parse(std::string_view text) {
    Entry entry{Block::label_of(text), after(text, ":")};
    if (!contains(text, ":")) return entry;
    // Until March 2024 units followed the numbers.
    if (const std::string_view unit = after(entry.text, " ");
        is_among(unit, {"s", "ms", "requests/s", "tokens/s"})) {
      const std::string_view short_unit = unit == "requests/s" ? "req/s" : "tok/s";
      entry.label.append(" (").append(contains(unit, "/") ? short_unit : unit).append(")");
    }
    for (const Field& field : console_fields) {
      const bool is_latency = field.kind == Field::Kind::latency;
      if (is_latency ? after(entry.label, " ") == after(field.source, " ")
                     : entry.label == field.source)
        entry.kind = field.kind;
    }
    // A unit, a remark or a stray mark may follow the figure.
    const std::string_view rest = after(entry.text, " ");
    if (!rest.empty() && is_digit(entry.text[0]) && !is_digit(rest[0]))
      entry.text = before(entry.text, " ");
    return entry;
  }

  void add(const Entry& entry, std::uint64_t line, bool ends_input) {
    block_.open(line);
    // Rates and times have two decimals. Nothing shows whether a count is whole.
    const bool cut = ends_input && decimals_of(entry.text) != 2;
    if (entry.kind == Field::Kind::count &&
        (cut || (!is_blanked(entry.text) && !parse_count(entry.text)))) {
      unverifiable_ = true;
      warnings_.emplace_back(line, "'" + entry.label +
                                       "' is cut off or garbled. Without it the run's "
                                       "speed can't be believed, so the whole result was left out");
    } else if (cut) {
      warnings_.emplace_back(line, "the input ends inside this figure, which was left out");
      return;
    }
    block_.set(entry.label, entry.text.empty() ? "none" : entry.text, line);
  }

  // "label: Successful requests: 4 |Output token throughput (tok/s): 9.50 |"
  bool joined(const Line& line) {
    std::vector<std::string_view> parts = split(line.text, "|");
    std::string_view label;
    if (!parse(parts[0]).kind) {
      // The label may hold colons itself, and may be a part of its own.
      const std::size_t colon = parts[0].substr(0, parts[0].rfind(':')).rfind(':');
      const bool shares_part =
          colon != std::string_view::npos && parse(parts[0].substr(colon + 1)).kind;
      label = trim(shares_part ? parts[0].substr(0, colon) : parts[0]);
      parts[0] = shares_part ? parts[0].substr(colon + 1) : std::string_view();
      if (label.ends_with(':')) label.remove_suffix(1);
    }
    const auto is_entry = [](std::string_view part) { return parse(part).kind.has_value(); };
    if (std::none_of(parts.begin(), parts.end(), is_entry)) return false;
    end_unclosed();
    frame_ = Frame::joined;
    for (const std::string_view& part : parts) {
      const bool ends_input = line.unterminated && &part == &parts.back();
      if (is_entry(part)) {
        add(parse(part), line.number, ends_input);
      } else if (!part.empty() && (ends_input || !contains(part, ":")) && !part.starts_with("==") &&
                 !part.starts_with("--")) {
        warnings_.emplace_back(line.number,
                               "a part of this summary is cut off or garbled, and was left out");
      }
    }
    end_block(label);
    return true;
  }

  bool in_new_section(const Line& line) const {
    return block_.is_open() && frame_ == Frame::none &&
           out_.section(line.number) != out_.section(block_.first_line());
  }

  bool has_any(std::initializer_list<std::string_view> labels) const {
    return std::any_of(labels.begin(), labels.end(),
                       [&](std::string_view label) { return bool{block_[label]}; });
  }

  // "Backend: vllm" is SGLang's client, measuring a vLLM server.
  Client author() const {
    if (has_any({"total generated tokens (retokenized)", "backend", "max request concurrency",
                 "accept length", "mean e2e latency (ms)", "median e2e latency (ms)"}))
      return Client::sglang;
    if (has_any({"failed requests", "maximum request concurrency", "mean e2el (ms)"}))
      return Client::vllm;
    return frame_ == Frame::joined ? Client::sglang : start_.client();
  }

  bool is_summary() const {
    return frame_ != Frame::none || has_any({"total generated tokens (retokenized)"}) ||
           (has_any({"successful requests"}) &&
            has_any({"backend", "request throughput (req/s)", "output token throughput (tok/s)"}));
  }

  void end_unclosed() {
    if (frame_ == Frame::banner)
      warnings_.emplace_back(block_.first_line(),
                             "this summary has no closing line, so it may be cut off");
    end_block();
  }

  void end_block(std::string_view label = {}) {
    const bool is_result = is_summary() && !block_.empty();
    if (is_summary() && author() == client_) {
      for (const auto& warning : warnings_) out_.warn(warning.first, warning.second);
      if (is_result && !unverifiable_) emit(label);
    }
    if (is_result && !(unverifiable_ && start_.line() != 0)) start_ = Start(out_);
    block_.release();
    frame_ = Frame::none;
    unverifiable_ = false;
    warnings_.clear();
  }

  void emit(std::string_view label) {
    start_.disown_titles();
    const Result result = begin(block_.first_line());
    measure_shortfall(result, start_.requests_sent(block_), block_["successful requests"]);
    fill(out_, result, block_, console_fields);
    // vLLM's block rounds the rate.
    if (client_ == Client::vllm) describe(result);
    result.dimension("label", label);
    if (unclosed_ && !has_any({"request throughput (req/s)", "output token throughput (tok/s)"}))
      result.invalid("its summary is cut off before its rates");
  }

  // With no request that succeeds, the client dies before its summary.
  void lose_run() {
    if (start_.line() != 0 && start_.client() == client_) {
      begin(start_.line())
          .invalid(
              "it prints no whole summary, so it crashed, was cut off, or no request succeeded");
    }
    start_ = Start(out_);
  }

  Result begin(std::uint64_t line) const {
    const Result result = summarise(out_, line, start_.settings(), settings_);
    if (client_ == Client::vllm) result.dimension("mode", "serve");
    describe(result);
    return result;
  }

  void describe(const Result& result) const {
    fill_workload(out_, result, start_.settings());
    fill(out_, result, start_.preamble(), console_fields);
  }

  Output out_;
  Client client_;
  std::span<const Field> settings_;
  WrappedSettings wrapped_;
  Start start_;
  Block block_;
  Frame frame_ = Frame::none;
  bool unverifiable_ = false;
  bool unclosed_ = false;  ///< The input ends inside the block.
  /// Held until it is known whose block this is.
  std::vector<std::pair<std::uint64_t, std::string>> warnings_;
};

}  // namespace tokgate::sdk::serving
