// TabbyAPI's line per request. The requests under one title are the samples of one result.
#include <cmath>
#include <string>
#include <utility>

#include "summary_line.hpp"
#include "tokgate/engines/common.hpp"
#include "tokgate/engines/replies.hpp"

namespace {

using namespace tabbyapi;

class TabbyApi {
 public:
  static constexpr auto markers =
      concat(SummaryLine::markers,
             std::array{"tokens generated", "Metrics (ID", "Metrics:", "/s average", "T/s, Context",
                        "Prompt", "Response", "Sent to request:", "Loading model:"});
  static constexpr std::array metric_names{"prefill_tps",   "decode_tps",       "input_tokens",
                                           "output_tokens", "requests_failed",  "success_ratio",
                                           "output_tps",    "draft_acceptance", "cache_hit_rate"};

  explicit TabbyApi(Output out)
      : out_(out),
        requests_(out, console_lacks),
        replies_(out, reply_lacks),
        summary_(out, requests_, model_) {}

  Reply line(const Line& line) {
    if (const Reply reply = summary_.line(line); reply != Reply::ignored) return reply;
    const bool starts = scan<0>(line.text, "Metrics (ID") ||
                        scan<1>(line.text, "Metrics: {} tokens") ||
                        scan<1>(line.text, "Response generated in {} seconds") ||
                        (contains(line.text, "tokens generated in") && !awaits_count());
    // The ID may be wrapped too, and is no word of the request.
    const bool is_id = awaits_count() && before(line.text, " ").ends_with("):");
    if (starts || !(is_id || continues(line.text))) end_request();
    if (starts) {
      if (text_line_ != 0) out_.generated_text(std::exchange(text_line_, 0));
      first_line_ = line.number;
    }
    if (first_line_ == 0)
      return claimed_if(logged_text(line) || loaded(line) || failure(line) || typed_average(line) ||
                        stray_end(line));

    // The console wraps the line wherever it reaches the margin.
    request_.append(line.text).append(" ");
    if (!contains(after(request_, "seconds"), ")") && request_.size() < longest_request) {
      return Reply::continuing;
    }
    end_request();
    return Reply::claimed;
  }

  // A reply of the API. Its rates may be strings.
  bool json(Value document) {
    return take_nested(document, [&](Value reply) {
      if (!reply.has_any("usage", "completion_tokens_per_sec", "choices", "error")) return false;
      const Value usage = reply["usage"].otherwise(reply);
      const bool has_figures = usage["completion_tokens_per_sec"].exists();
      if (const Value choice = *reply["choices"].begin()) {
        const bool is_chunk = !has_figures && !choice["message"] && !choice["finish_reason"];
        streams_.add(reply["id"].text(), reply, is_chunk);
        enter_section(reply.line());
        unended_.take(reply["id"].text(), is_chunk, reply.line());
      } else if (reply["error"]["message"] && reply["error"]["trace"].exists()) {
        enter_section(reply.line());
        unended_.end_latest();
        replies_.fail(reply.line(), "this request failed");
      }
      if (!has_figures) return false;
      const std::uint64_t line = usage.line();
      enter_section(line);
      has_replies_ = true;
      const std::string model = model_name(reply["model"].text());
      const Result result = replies_.result(line, model);
      const double prefill = out_.number(usage["prompt_tokens_per_sec"]);
      const double prompt = usage["prompt_tokens"].number();
      result.sample("input_tokens", prompt, line);
      // The count includes cached tokens, and the time doesn't: rate times time gives the others.
      const double timed = prefill * usage["prompt_time"].number();
      const double uncached = std::fmin(prompt, timed + 0.5);
      if (!std::isnan(uncached)) sample_prefill(result, uncached, prefill, line);
      const Value cached = usage.at("prompt_tokens_details.cached_tokens");
      replies_.count_prompt(line, model, prompt,
                            cached ? cached.number() : prompt - std::round(timed));
      const double tokens = usage["completion_tokens"].number();
      const double decode = out_.number(usage["completion_tokens_per_sec"]);
      require_rate(result, tokens, decode, line);
      result.answer(answer_of(streams_.take(reply["id"].text()), tokens, line));
      replies_.reply(line, model, tokens, decode);
      return true;
    });
  }

  void finish() {
    summary_.finish();
    end_request();
    requests_.close();
    end_section();
    replies_.close();
  }

 private:
  // Lines from before June 2024 don't say what was cached, and the oldest have one rate.
  static constexpr std::array console_lacks{"cache_hit_rate"};
  static constexpr std::array reply_lacks{"cache_hit_rate", "draft_acceptance", "output_tps"};
  static constexpr std::size_t longest_request = 1000;

  void enter_section(std::uint64_t line) {
    const std::uint64_t section = out_.section(line);
    if (std::exchange(section_, section) != section) end_section();
  }

  // Without a reply of its own beside them, the streams may be another server's.
  void end_section() {
    for (const std::uint64_t line : unended_.release()) {
      if (has_replies_) replies_.fail(line, broken_stream);
    }
    has_replies_ = false;
  }

  void end_request() {
    if (first_line_ != 0 && !read_request()) damage(first_line_, contains(request_, "Metrics"));
    request_.clear();
    first_line_ = 0;
  }

  // A request that was cut off must not swallow the title below it, or borrow another's figures.
  static bool continues(std::string_view text) {
    constexpr std::string_view words =
        " tokens generated in seconds Queue Process cached and new at Generate Context context "
        "Draft accepted Indeterminate Not accurate truncated ";
    return !text.empty() && has_only_words(text, words);
  }

  bool awaits_count() const { return first_line_ != 0 && !contains(request_, "generated"); }

  bool read_request() {
    const std::uint64_t line = first_line_;
    const auto head = scan<2>(request_, "{} tokens generated in {} seconds (");
    const auto decode = scan<1>(request_, "Generate: {} T/s");
    const auto overall = scan<1>(request_, "seconds ( {} T/s");
    const bool oldest = scan<1>(request_, "Response generated in {} seconds (").has_value();
    if (!(head || oldest) || !(decode || overall)) return false;

    if (!requests_.holds(line, model_)) typed_ = {};
    const Result result = requests_.result(line, model_);
    const double rate = out_.number((decode ? *decode : *overall)[0], line);
    const double tokens = head ? out_.count((*head)[0], line) : not_measured;
    requests_.reply(line, model_, tokens, decode ? rate : not_measured);
    require_rate(result, tokens, rate, line);
    // The oldest lines have one rate, which covers the prompt's time too.
    if (!decode) result.sample("output_tps", rate, line);
    if (rate > 0) typed_ = {typed_.sum + rate, typed_.count + 1};

    if (const auto prompt =
            scan<3>(request_, "Process: {} cached tokens and {} new tokens at {} T/s")) {
      const double cached = out_.count((*prompt)[0], line);
      const double uncached = out_.count((*prompt)[1], line);
      const double prefill = out_.number((*prompt)[2], line);
      if (!std::isnan(uncached)) sample_prefill(result, uncached, prefill, line);
      // A prompt that took under 5 ms has no rate.
      if ((*prompt)[2] != "Indeterminate") require_rate(result, uncached, prefill, line);
      requests_.count_prompt(line, model_, cached + uncached, cached);
    } else if (decode && !scan<1>(request_, "Process: {} T/s")) {
      // That older form counts cached tokens as processed, so it gives no prefill rate either.
      requests_.damage(line, model_,
                       "the prompt's part of this request line is garbled, and was left out");
    }
    const auto context = scan_any<1>(request_, {"Context: {} tokens", "context {} tokens"});
    if (contains(request_, "Not accurate")) {
      out_.warn(line,
                "this prompt overflowed the context and was truncated, so its length is unknown");
    } else if (context) {
      result.sample("input_tokens", out_.count((*context)[0], line), line);
    }
    if (const auto draft = scan<2>(request_, "Draft: {} / {} tokens accepted")) {
      const double accepted = out_.count((*draft)[0], line);
      result.sample("draft_acceptance", accepted / out_.count((*draft)[1], line), line);
    }
    return true;
  }

  // With logging on, the prompt and the reply come before the request's line.
  bool logged_text(const Line& line) {
    const std::string_view message = after(line.text, "INFO");
    const std::string_view label =
        message.substr(std::min(message.find_first_not_of(":| "), message.size()));
    if (!label.starts_with("Prompt") && !label.starts_with("Response")) return false;
    if (text_line_ == 0) text_line_ = line.number;
    return true;
  }

  // A path that is too long for its line moves to the next as a whole, and then names nothing.
  bool loaded(const Line& line) {
    if (!contains(before(line.text, "Loading model:"), "INFO") ||
        !contains(line.text, "Loading model:"))
      return false;
    summary_.finish();
    model_ = file_name(after(line.text, "Loading model:"));
    requests_.close();
    return true;
  }

  // Errors in loading a model have the same prefix, so the message must be about a request.
  bool failure(const Line& line) {
    const std::string_view message = after(line.text, "Sent to request:");
    if (!contains_any(message, {"ompletion", "length", "aborted", "generation"})) return false;
    summary_.take_error(message);
    fail_request(requests_, line.number, model_);
    return true;
  }

  // An average that a person typed below some requests. It is only checked against them.
  bool typed_average(const Line& line) {
    const auto typed =
        scan_any<1>(line.text, {"{} tokens/s average", "{} token/s average", "{} T/s average"});
    if (!typed || !requests_.holds(line.number, model_) || typed_.count == 0) return false;
    const std::string_view text = (*typed)[0];
    const std::size_t point = text.find_first_of(".,");
    const std::size_t decimals = point == std::string_view::npos ? 0 : text.size() - point - 1;
    const double mean = typed_.sum / typed_.count;
    if (std::abs(out_.number(text, line.number) - mean) > std::pow(0.1, decimals)) {
      out_.warn(line.number, "the average typed here is " + std::string(text) + ", but the " +
                                 spell(typed_.count) + " requests above it average " +
                                 spell(mean, 4) + "; the requests were used");
    }
    requests_.close();
    return true;
  }

  bool stray_end(const Line& line) {
    if (!scan<1>(line.text, "{} T/s, Context")) return false;
    damage(line.number, true);
    return true;
  }

  // Other programs print "tokens generated" too, so a line that may not be TabbyAPI's only warns.
  void damage(std::uint64_t line, bool is_own) {
    if (!is_own && !requests_.holds(line, model_)) return out_.warn(line, damaged_line);
    requests_.damage(line, model_, damaged_line);
  }

  struct Rates {
    double sum = 0;
    double count = 0;
  };

  Output out_;
  RequestLog requests_;
  RequestLog replies_;
  Streams streams_;
  OpenStreams unended_;
  std::uint64_t section_ = 0;
  bool has_replies_ = false;  ///< In that section.
  Rates typed_;
  std::string model_;
  SummaryLine summary_;
  std::string request_;
  std::uint64_t first_line_ = 0;
  std::uint64_t text_line_ = 0;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<TabbyApi>("tabbyapi", TOKGATE_VERSION,
                                 "TabbyAPI's request lines, and the usage in its replies");
}
