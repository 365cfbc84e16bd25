// Whether what the model wrote is text at all. docs/validity.md has the rules and their sources.
#include <cmath>
#include <functional>
#include <map>
#include <unordered_set>

#include "tokgate/listener.hpp"
#include "traits.hpp"

namespace {

using namespace tokgate::sdk;

constexpr tokgate_metric share(const char* name, const char* summary) {
  return declare(name, Better::lower, OfAnswers::share, summary);
}

constexpr std::array metrics{
    share("text_blank", "answers with tokens, but hardly any text"),
    share("text_nan", "answers that end in what NaN logits decode to"),
    share("text_stuck", "answers that end by repeating one and the same short unit"),
    share("text_salad", "answers that are tokens from all over the vocabulary"),
    share("text_empty", "answers of white space, or of one token at most"),
    share("text_looping", "answers that end in a loop"),
    share("text_undecodable", "answers that are full of U+FFFD"),
    declare("text_novelty", Better::unknown, OfAnswers::mean,
            "share of distinct 4-grams at an answer's end"),
    declare("output_agreement", Better::higher, OfAnswers::agreement,
            "answers that begin as the base's do"),
};

std::string_view last_words(std::string_view text) {
  std::size_t start = text.size() - std::min<std::size_t>(text.size(), 36);
  while (start > 0 && (text[start] & 0xC0) == 0x80) --start;
  return text.substr(start);
}

class Text {
 public:
  void hear(const Answer& answer) {
    ++answers_;
    if (answer.tokens >= 8 && 4 * static_cast<double>(answer.text.size()) < answer.tokens)
      blank_.add(answer, answer.text);
    if (answer.tokens <= 1 || trim(answer.text).empty()) empty_.add(answer, answer.text);
    // What a lone token looks like is chance.
    if (answer.tokens <= 1) return;

    const text::Tail tail(answer.text);
    const double novelty = tail.novelty();
    const std::string_view end = last_words(answer.text);
    const std::uint64_t unit = tail.stuck_unit();
    if (tail.ends_like_nan()) nan_.add(answer, end);
    if (unit != 0 && (stuck_.size() < remembered || stuck_.contains(unit)))
      stuck_[unit].add(answer, end);
    if (unit != 0 || novelty < 0.25) looping_.add(answer, end);
    if (tail.is_undecodable()) undecodable_.add(answer, end);
    if (novelty > 0.8 && tail.mixes_scripts()) salad_.add(answer, end);
    if (tail.size() >= 32 && is_fresh(tail.text())) add_novelty(novelty);
  }

  void finish(const Tally& tally) const {
    Count stuck;
    for (const auto& entry : stuck_) {
      if (entry.second.answers > stuck.answers) stuck = entry.second;
    }
    tally.share("text_blank", blank_, answers_);
    tally.share("text_nan", nan_, answers_);
    tally.share("text_stuck", stuck, answers_);
    tally.share("text_salad", salad_, answers_);
    tally.share("text_empty", empty_, answers_);
    tally.share("text_looping", looping_, answers_);
    tally.share("text_undecodable", undecodable_, answers_);
    if (novel_ == 0) return;
    tally.put("text_novelty", {.value = mean_,
                               .stddev = std::sqrt(squares_ / (static_cast<double>(novel_) - 1)),
                               .n = novel_});
  }

 private:
  static constexpr std::size_t remembered = 4096;

  // A benchmark that repeats its prompts gets the same answers, which are no further evidence.
  bool is_fresh(std::string_view tail) {
    const std::size_t hash = std::hash<std::string_view>()(tail);
    return seen_.size() < remembered ? seen_.insert(hash).second : !seen_.contains(hash);
  }

  // Welford's method.
  void add_novelty(double novelty) {
    const double step = novelty - mean_;
    mean_ += step / static_cast<double>(++novel_);
    squares_ += step * (novelty - mean_);
  }

  std::uint64_t answers_ = 0;
  Count blank_;
  Count nan_;
  Count salad_;
  Count empty_;
  Count looping_;
  Count undecodable_;
  std::map<std::uint64_t, Count> stuck_;  ///< By unit.
  std::unordered_set<std::size_t> seen_;
  std::uint64_t novel_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return listener_plugin<Text, metrics>("text", TOKGATE_VERSION,
                                        "whether the model's answers are text at all");
}
