// What SGLang's and vLLM's serving benchmarks print before their summary.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "tokgate/block.hpp"
#include "tokgate/crash.hpp"
#include "tokgate/settings.hpp"

namespace tokgate::sdk::serving {

enum class Client { sglang, vllm };

/// Joins a Namespace(...) line that a terminal wrapped.
class WrappedSettings {
 public:
  /// Whether the line is a part of one, and is now held.
  bool take(const Line& line) {
    const std::string_view text = line.text;
    if (held_.line == 0) {
      if (!contains(text, "Namespace(") || text.ends_with(')')) return false;
      held_.line = line.number;
    } else if (held_.text.ends_with(')') || text.starts_with("==") ||
               contains(text, "Namespace(") ||
               !(contains(text, "=") || (text.ends_with(')') && !contains(text, " ")))) {
      return false;
    }
    held_.text.append(text);
    return true;
  }

  Settings release() { return std::exchange(held_, {}); }

 private:
  Settings held_;
};

/// The start of one run.
class Start {
 public:
  static constexpr auto markers =
      concat(crash_markers,
             std::array{"Namespace(", "#Input tokens:", "#Output tokens:", "Starting warmup with",
                        "Starting initial single prompt", "Starting main benchmark run",
                        "Traffic request rate", "Burstiness factor", "Maximum request concurrency",
                        "%|", "Failed requests during"});

  explicit Start(Output out) : out_(out), preamble_(out) {}

  static bool begins_run(std::string_view text) {
    return is_settings(text) || is_warm_up(text) || contains(text, main_run);
  }

  /// Whether the line belongs to a later run than this one.
  bool is_superseded_by(std::string_view text) const {
    return is_settings(text) ? line_ != 0 : running_ && begins_run(text);
  }

  /// Whether a summary at `line` must be a later run's. A traceback may also be the server's, or
  /// that of one request, but then the client gets to the end of its progress.
  bool is_over_before(std::uint64_t line) const {
    return line_ != 0 &&
           ((crashed_ && !sent_all_) ||
            (!out_.arguments(line).empty() && out_.arguments(line) != out_.arguments(line_)));
  }

  /// Takes in a line, and says whether it was one of these.
  bool read(const Line& line) {
    const std::string_view text = line.text;
    const std::string label = Block::label_of(text);
    if (is_settings(text)) {
      settings_ = {std::string(text), line.number};
      preamble_.release();
      client_ = settings_["disable_ignore_eos"].empty() ? Client::vllm : Client::sglang;
    } else if (begins_run(text)) {
      line_ = line_ == 0 ? line.number : line_;
      running_ = contains(text, main_run);
      bar_total_ = not_measured;
      if (contains(text, " sequences")) client_ = Client::sglang;
    } else if (is_among(label, {"#input tokens", "#output tokens", "traffic request rate",
                                "burstiness factor", "maximum request concurrency"})) {
      const std::string_view value = after(text, ":");
      preamble_.set(label, value.starts_with("not ") ? value : before(value, " "), line.number);
    } else if (const auto bar = scan<3>(text, "| {}/{} [{}");
               bar && parse_count(before(text, "%|"))) {
      // Other bars have a caption.
      bar_total_ = parse_count((*bar)[1]).value_or(not_measured);
      bar_line_ = line.number;
      sent_all_ = sent_all_ || (running_ && (*bar)[0] == (*bar)[1]);
    } else {
      sent_all_ = sent_all_ || contains(text, "Failed requests during");
      if (line_ == 0 && is_crash(text)) line_ = settings_.line;
      crashed_ = crashed_ || (line_ != 0 && is_crash(text));
      return false;
    }
    return true;
  }

  /// Where the client began to send requests; 0 if the log doesn't show that.
  std::uint64_t line() const { return line_; }
  Client client() const { return client_; }
  const Settings& settings() const { return settings_; }
  const Block& preamble() const { return preamble_; }

  /// What the client printed up to its summary may look like titles.
  void disown_titles() const {
    if (line_ != 0) out_.generated_text(settings_.line != 0 ? settings_.line : line_);
  }

  /// How many requests the run of `summary` sent; not_measured if nothing shows that.
  double requests_sent(const Block& summary) const {
    // The summary counts the prompts of the successes alone.
    if (preamble_["#input tokens"].number() == summary["total input tokens"].number())
      return summary["successful requests"].number();
    if (!std::isnan(bar_total_) && (running_ || summary.first_line() <= bar_line_ + 4))
      return bar_total_;
    std::string arguments = out_.arguments(summary.first_line());
    std::replace(arguments.begin(), arguments.end(), '_', '-');
    const auto setting = [&](std::string_view key, std::string_view flag) {
      if (settings_.line != 0) return settings_[key];
      // Python takes any clear start of a flag for the whole.
      const std::string_view value = flag_in(arguments, flag);
      return value.empty() ? flag_in(arguments, flag.substr(0, flag.size() - 1)) : value;
    };
    // These datasets have a size of their own.
    if (is_among(setting("dataset_name", "--dataset-name"),
                 {"generated-shared-prefix", "mooncake", "mmmu"}))
      return not_measured;
    return parse_count(setting("num_prompts", "--num-prompts")).value_or(not_measured);
  }

 private:
  static constexpr std::string_view main_run = "Starting main benchmark run";

  // Servers and offline benchmarks print such a line too.
  static bool is_settings(std::string_view text) {
    return contains(text, "Namespace(") && !setting_in(text, "num_prompts").empty() &&
           !setting_in(text, "request_rate").empty();
  }
  static bool is_warm_up(std::string_view text) {
    return contains(text, "Starting warmup with") ||
           contains(text, "Starting initial single prompt");
  }

  Output out_;
  Settings settings_;
  Block preamble_;
  Client client_ = Client::vllm;
  std::uint64_t line_ = 0;
  bool running_ = false;
  bool sent_all_ = false;
  bool crashed_ = false;
  double bar_total_ = not_measured;
  std::uint64_t bar_line_ = 0;
};

}  // namespace tokgate::sdk::serving
