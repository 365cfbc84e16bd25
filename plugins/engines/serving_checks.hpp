// Whether the figures of a serving run agree with each other, and with what it was asked to do.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "tokgate/fields.hpp"

namespace tokgate::sdk::serving {

/// A cell is empty where the tool printed no such rate.
struct Totals {
  double output_tokens = not_measured;
  Cell output_rate{};
  Cell total_rate{};
  Cell request_rate{};
};

inline void check_rates(const Result& result, const Totals& totals) {
  const auto is_measured = [](Cell rate) { return rate.number() > 0; };
  if (totals.output_tokens > 0 && !is_measured(totals.output_rate)) {
    result.invalid("it counts output tokens, but gives no rate for them");
  } else if (!is_measured(totals.output_rate) && !is_measured(totals.total_rate) &&
             (totals.output_rate || totals.total_rate || !is_measured(totals.request_rate))) {
    // An embedding has only a total rate, and a client with no tokenizer only that of requests.
    result.invalid("it has no measured rate, so its requests did no work or it is cut off");
  }
}

/// The least share of the requested tokens that a healthy run returns, as the server or the client
/// counts them. The client's count is lower: it tokenizes the text again, without special tokens.
inline constexpr double min_share_by_server = 0.8;
inline constexpr double min_share_by_client = 0.4;

/// For a run that ignores EOS. `asked` is the least mean length that its settings allow.
inline void check_output_length(const Result& result, double mean, double asked, double min_share) {
  if (mean < min_share * asked) {
    result.invalid("it ignores EOS and asks for at least " + spell(std::floor(asked)) +
                   " tokens a request, but got " + spell(std::round(mean)));
  }
}

/// A lower bound for the mean of `count` uniform draws: five standard errors below the midpoint.
inline double min_mean(double low, double high, double count) {
  return std::max(low, (low + high) / 2 - 5 * (high - low) / std::sqrt(12 * count));
}

}  // namespace tokgate::sdk::serving
