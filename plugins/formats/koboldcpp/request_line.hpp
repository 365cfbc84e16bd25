// KoboldCpp's line for each request, in the five forms that it has had.
#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include "tokgate/engines/common.hpp"

namespace koboldcpp {

using namespace tokgate::sdk;

struct Phase {
  double tokens = not_measured;
  double seconds = not_measured;
  double rate = not_measured;
  bool prints_rate = false;
};

struct Request {
  Phase prompt;
  Phase reply;
  double init_seconds = not_measured;
};

inline double number_in(std::string_view text, std::string_view pattern) {
  const auto found = scan<1>(text, pattern);
  return found ? Cell{(*found)[0]}.number() : not_measured;
}

// From behind its label: "1.2s (5.0ms/T = 200.00T/s)", or "240 in 1.2s (200.00T/s)".
inline Phase parse_phase(std::string_view text) {
  Phase phase{.seconds = number_in(text, "{}s"),
              .rate = number_in(text, "{}T/s"),
              .prints_rate = contains(text, "T/s")};
  if (contains(text, " in "))
    phase.tokens = parse_count(before(before(text, " "), "/")).value_or(not_measured);
  if (!phase.prints_rate) phase.rate = 1000 / number_in(text, "{}ms/T");
  return phase;
}

/// Before the lines had counts, only the progress showed them. Without that, time and rate still
/// tell whether there were fewer tokens than the `fewest` that give a rate.
inline Phase completed(Phase phase, double shown_tokens, double fewest) {
  if (std::isnan(phase.tokens)) phase.tokens = shown_tokens;
  if (std::isnan(phase.rate) && !phase.prints_rate) phase.rate = phase.tokens / phase.seconds;
  if (std::isnan(phase.tokens) && phase.seconds * phase.rate < fewest) phase.rate = not_measured;
  return phase;
}

inline bool is_request(std::string_view text) {
  return contains_any(text, {"Time Taken - Processing:", "CtxLimit:", "ContextLimit:"});
}

/// Nothing if the line is cut off. The rate of its total is neither phase's, and isn't read.
inline std::optional<Request> parse_request(std::string_view text) {
  const std::string_view phases = before(
      after(text, "Limit:").empty() ? after(text, "Taken") : after(text, "Limit:"), "Total:");
  const std::string_view prompt = after(before(after(phases, "Process"), "Generat"), ":");
  const std::string_view reply = after(after(phases, "Generat"), ":");
  if (prompt.empty() || reply.empty() || !scan<1>(text, "Total: {}s")) return std::nullopt;
  Request request{parse_phase(prompt), parse_phase(reply), number_in(phases, "Init: {}s")};
  if (const auto amount = scan<1>(phases, "Amt: {}/"))
    request.reply.tokens = parse_count((*amount)[0]).value_or(not_measured);
  return request;
}

}  // namespace koboldcpp
