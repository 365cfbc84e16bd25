// The replies of Ollama's API, streamed or not, wherever a harness has put them.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "requests.hpp"
#include "tokgate/engines/common.hpp"
#include "tokgate/engines/replies.hpp"

namespace ollama {

class Replies {
 public:
  explicit Replies(Output out) : out_(out), requests_(out) {}

  bool json(Value document) {
    return take_nested(document, [&](Value reply) {
      return reply.has_any("error", "done", "eval_duration") && take(reply);
    });
  }

  void finish() {
    end_stream();
    requests_.close();
  }

 private:
  void end_stream() {
    if (stream_line_ == 0) return;
    streams_.take({});
    fail_request(requests_, std::exchange(stream_line_, 0), stream_model_, broken_stream);
  }

  bool take(Value reply) {
    const std::uint64_t line = reply.line();
    const Value first = *reply.begin();
    if (first.key() == "error" && first.is_string() && ++reply.begin() == reply.end()) {
      if (std::exchange(stream_line_, 0) != 0) requests_.result(line, stream_model_);
      streams_.take({});
      requests_.fail(line, "this request failed");
      return false;
    }
    const bool is_chunk = reply["done"].exists() && reply["created_at"];
    if (!is_chunk && !reply["eval_duration"]) return false;
    const std::string model = model_name(reply["model"].text());
    if (model != stream_model_ || out_.section(line) != out_.section(stream_line_)) end_stream();
    const bool goes_on = is_chunk && !reply["done"].is_true();
    streams_.add({}, reply, goes_on);
    if (goes_on) {
      stream_line_ = line;
      stream_model_ = model;
      return true;
    }
    stream_line_ = 0;
    // A request that only loads or unloads the model has no figures.
    if (is_among(reply["done_reason"].text(), {"load", "unload"}) ||
        !reply["total_duration"].otherwise(reply["eval_duration"]))
      return true;
    // Fields that are zero are absent.
    const auto count = [&](const char* key) { return reply[key] ? reply[key].number() : 0; };
    const double uncached = count("prompt_eval_count") - count("prompt_eval_cached_count");
    const Request request{
        .load_ms = reply["load_duration"].number() / 1e6,
        .prompt_tokens = reply["prompt_eval_count"].number(),
        .cached_tokens = reply["prompt_eval_cached_count"].number(),
        .prefill = 1e9 * uncached / reply["prompt_eval_duration"].number(),
        .tokens = count("eval_count"),
        .decode = 1e9 * count("eval_count") / reply["eval_duration"].number(),
        .total_ms = reply["total_duration"].number() / 1e6,
        .inside_ms = (count("prompt_eval_duration") + reply["eval_duration"].number()) / 1e6};
    requests_.add(request, model, line);
    const Result result = requests_.result(line, model);
    result.answer(answer_of(streams_.take({}), request.tokens, line, reply["prompt"].text()));
    result.environment("date", reply["created_at"].text());
    // A model that runs in the cloud has no such key.
    if (reply["eval_duration"].exists()) require_rate(result, request.tokens, request.decode, line);
    return true;
  }

  Output out_;
  Requests requests_;
  Streams streams_;
  std::uint64_t stream_line_ = 0;  ///< The latest chunk of a stream that hasn't ended.
  std::string stream_model_;
};

}  // namespace ollama
