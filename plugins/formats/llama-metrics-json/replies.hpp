// The `timings` object of llama-server's replies, wherever a harness has put it.
#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <string>

#include "tokgate/engines/replies.hpp"
#include "tokgate/fields.hpp"
#include "tokgate/requests.hpp"

namespace llama_metrics {

using namespace tokgate::sdk;

class Replies {
 public:
  explicit Replies(Output out) : out_(out), requests_(out, unprinted) {}

  bool json(Value document) {
    ++document_;
    // Other tools' reports hold such errors too, but deeper down.
    if (const Value error = document["error"];
        is_failure(error) && error["type"].text().ends_with("_error")) {
      enter_section(error.line());
      has_own_error_ = true;
    }
    return search(document, {});
  }

  void finish() {
    end_section();
    requests_.close();
  }

 private:
  // Builds before September 2025 don't say what was cached.
  static constexpr std::array unprinted{"load_ms",        "vram_mib",     "overhead_ratio",
                                        "cache_hit_rate", "decode_tps.*", "decode_retention"};

  /// What the objects around the timings say.
  struct Reply {
    std::string_view model{};
    std::string_view id{};
    std::string_view fingerprint{};  ///< "b4711-1a2b3c4"
    bool is_chunk = false;           ///< More of its stream is to come.
    bool is_last = false;
    bool has_text = false;
    std::string_view prompt{};
  };

  struct Request {
    std::string model;
    std::string id;
    double prompt_tokens;
    double cached_tokens;
    double prompt_ms;
    double prefill;
    double tokens;
    double ms;
    double decode;
    double acceptance;
    std::uint64_t line;
    std::uint64_t document;
    bool is_chunk;
    bool is_last;
    std::optional<std::string> text;
    std::string prompt;
  };

  // Every object of any JSON comes by here, and few have one of the keys below.
  static bool may_matter(Value object) {
    return object.has_any("model", "choices", "system_fingerprint", "prompt_progress", "stop",
                          "predicted_ms", "code", "timings", "prompt");
  }

  // A client polls until the model has loaded.
  static bool is_failure(Value error) {
    return error["code"].is_number() && error["type"] && error["message"] &&
           !is_among(error["type"].text(), {"unavailable_error", "not_found_error"});
  }

  bool search(Value value, Reply reply) {
    if (!value.is_object() || !may_matter(value)) return search_inside(value, reply);
    if (value["model"].is_string()) reply.model = value["model"].text();
    if (value["id"] && value["choices"]) reply.id = value["id"].text();
    if (value["system_fingerprint"]) reply.fingerprint = value["system_fingerprint"].text();
    if (value["prompt_progress"]) return true;
    const Value end = value["choices"].at("0.finish_reason");
    if ((value["stop"] && value["content"].exists()) || end.exists()) {
      reply.is_last = value["stop"].is_true();
      reply.is_chunk = !reply.is_last && !end;
      enter_section(value.line());
      unended_.take(reply.id, reply.is_chunk, value.line());
    }
    if (reply.prompt.empty() && value["prompt"].is_string()) reply.prompt = value["prompt"].text();
    // With --verbose, a reply holds a copy of itself.
    if (!reply.has_text && (value["stop"] || value["choices"] || value["timings"]))
      reply.has_text = streams_.add(reply.id, value, reply.is_chunk);
    if (value["predicted_ms"].exists() && value["predicted_n"].exists()) return take(value, reply);
    if (is_failure(value)) {
      enter_section(value.line());
      unended_.end_latest();
      requests_.fail(value.line(), "this request failed");
    }
    return search_inside(value, reply);
  }

  bool search_inside(Value value, const Reply& reply) {
    bool found = false;
    for (const Value member : value) {
      if (member.is_object() || member.is_array()) found = search(member, reply) || found;
    }
    return found;
  }

  static double rate(Value printed, double tokens, double ms) {
    return printed.exists() ? printed.number() : 1000 * tokens / ms;
  }

  bool take(Value timings, const Reply& reply) {
    const double prompt_tokens = timings["prompt_n"].number();
    const double prompt_ms = timings["prompt_ms"].number();
    const double tokens = timings["predicted_n"].number();
    const double ms = timings["predicted_ms"].number();

    Request request{model_name(reply.model),
                    std::string(reply.id),
                    prompt_tokens,
                    timings["cache_n"].number(),
                    prompt_ms,
                    rate(timings["prompt_per_second"], prompt_tokens, prompt_ms),
                    tokens,
                    ms,
                    rate(timings["predicted_per_second"], tokens, ms),
                    timings["draft_n_accepted"].number() / timings["draft_n"].number(),
                    timings.line(),
                    document_,
                    reply.is_chunk,
                    reply.is_last,
                    streams_.take(reply.id, !reply.is_chunk),
                    std::string(reply.prompt)};
    enter_section(request.line);
    // The chunks of a native stream name no model, so the result begins only at the last one.
    if (!reply.is_chunk) describe(requests_.result(request.line, request.model), reply.fingerprint);
    const auto earlier = std::find_if(open_.rbegin(), open_.rend(), [&](const Request& open) {
      return continues(open, request);
    });
    if (earlier != open_.rend()) {
      if (earlier->text)
        request.text = *earlier->text + (earlier->is_chunk ? request.text.value_or("") : "");
      *earlier = std::move(request);
    } else {
      open_.push_back(std::move(request));
    }
    constexpr std::size_t max_streams = 256;
    if (open_.size() > max_streams) end_oldest();
    return true;
  }

  static void describe(const Result& result, std::string_view fingerprint) {
    result.environment("build", after(fingerprint, "-"));
    if (const auto number = scan<1>(fingerprint, "b{}-"); number && Cell{(*number)[0]}.number() > 1)
      result.environment("build_number", (*number)[0]);
  }

  // With timings_per_token every chunk has a cumulative copy, and a harness may keep two.
  static bool continues(const Request& earlier, const Request& later) {
    if (earlier.id != later.id || earlier.prompt_ms != later.prompt_ms ||
        earlier.prompt_tokens != later.prompt_tokens)
      return false;
    const bool same = earlier.tokens == later.tokens && earlier.ms == later.ms;
    if (same && (earlier.document == later.document || earlier.is_chunk || !earlier.id.empty()))
      return true;
    return !earlier.is_last && earlier.tokens < later.tokens && earlier.ms <= later.ms;
  }

  void enter_section(std::uint64_t line) {
    const std::uint64_t section = out_.section(line);
    if (std::exchange(section_, section) != section) end_section();
  }

  void end_section() {
    while (!open_.empty()) end_oldest();
    for (const std::uint64_t line : unended_.release()) requests_.fail(line, broken_stream);
    if (std::exchange(has_own_error_, false)) requests_.count_early_failures();
  }

  void end_oldest() {
    const Request& request = open_.front();
    if (request.is_chunk) {
      if (!request.model.empty()) requests_.result(request.line, request.model);
      requests_.fail(request.line, broken_stream);
      unended_.take(request.id, false, 0);
    } else {
      const Result result = requests_.result(request.line, request.model);
      sample_prompt(result, request.prompt_tokens, request.prefill, request.line);
      require_rate(result, request.tokens, request.decode, request.line);
      // A harness may have kept only the figures of the reply.
      if (!std::isnan(request.prompt_ms))
        require_rate(result, request.prompt_tokens, request.prefill, request.line);
      requests_.count_prompt(request.line, request.model,
                             request.prompt_tokens + request.cached_tokens, request.cached_tokens);
      result.sample("draft_acceptance", request.acceptance, request.line);
      result.answer(answer_of(request.text, request.tokens, request.line, request.prompt));
      requests_.reply(request.line, request.model, request.tokens, request.decode);
    }
    open_.pop_front();
  }

  Output out_;
  RequestLog requests_;
  Streams streams_;
  /// Requests that a later chunk may still continue.
  std::deque<Request> open_;
  OpenStreams unended_;
  bool has_own_error_ = false;  ///< In this section.
  std::uint64_t document_ = 0;
  std::uint64_t section_ = 0;
};

}  // namespace llama_metrics
