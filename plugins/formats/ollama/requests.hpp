// Ollama's requests, whose figures are the same on the console and in a reply.
#pragma once

#include <cmath>
#include <map>
#include <string>

#include "tokgate/requests.hpp"

namespace ollama {

using namespace tokgate::sdk;

struct Request {
  double load_ms;
  double prompt_tokens;
  double cached_tokens;
  double prefill;
  double tokens;
  double decode;
  double total_ms;
  double inside_ms;  ///< In prefill and decode.
};

/// Some builds stop the prompt's clock before the GPU is done, and count the rest in no phase.
/// `outside_share` is the part of the time after loading that is in neither phase, if known.
inline bool is_absurd(double prefill, double decode, double outside_share) {
  return decode > 0 && prefill > (outside_share > 0.5 ? 300 : 1000) * decode;
}

inline constexpr const char* absurd_prefill =
    "no hardware reads a prompt this much faster than it decodes, so it gives no prefill_tps";

class Requests : public RequestLog {
 public:
  explicit Requests(Output out) : RequestLog(out, unprinted) {}

  void add(const Request& request, const std::string& model, std::uint64_t line) {
    if (!holds(line, model)) first_prefill_.clear();
    const Result current = result(line, model);
    current.sample("load_ms", request.load_ms, line);
    const bool knows_cache = !std::isnan(request.cached_tokens);
    const double outside = request.total_ms - request.load_ms - request.inside_ms;
    const bool absurd =
        is_absurd(request.prefill, request.decode, outside / (outside + request.inside_ms));
    if (absurd) current.note(line, absurd_prefill);
    const bool is_repeat = !knows_cache && repeats_prompt(request);
    sample_prompt(current, request.prompt_tokens - (knows_cache ? request.cached_tokens : 0),
                  absurd || is_repeat ? not_measured : request.prefill, line);
    count_prompt(line, model, request.prompt_tokens, request.cached_tokens);
    count_overhead(line, model, outside, request.inside_ms);
    reply(line, model, request.tokens, request.decode);
  }

 private:
  static constexpr std::array unprinted{"ttft_ms.*"};

  // Some versions count a cached prompt whole, but time only its last token. It then takes about
  // one decoding step, and is much faster than the same length was before, or than any hardware is.
  bool repeats_prompt(const Request& request) {
    if (std::isnan(request.prompt_tokens)) return false;
    const double first =
        first_prefill_.try_emplace(request.prompt_tokens, request.prefill).first->second;
    constexpr double beyond_hardware = 300;
    return request.prefill > std::fmin(2 * first, beyond_hardware * request.decode) &&
           request.prompt_tokens / request.prefill < 3 / request.decode;
  }

  std::map<double, double> first_prefill_;
};

}  // namespace ollama
