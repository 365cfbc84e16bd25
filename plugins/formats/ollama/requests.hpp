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
};

class Requests : public RequestLog {
 public:
  using RequestLog::RequestLog;

  void add(const Request& request, const std::string& model, std::uint64_t line) {
    if (!holds(line, model)) first_prefill_.clear();
    const Result current = result(line, model);
    current.sample("load_ms", request.load_ms, line);
    const bool knows_cache = !std::isnan(request.cached_tokens);
    sample_prompt(current, request.prompt_tokens - (knows_cache ? request.cached_tokens : 0),
                  !knows_cache && repeats_prompt(request) ? not_measured : request.prefill, line);
    reply(line, model, request.tokens, request.decode);
  }

 private:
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
