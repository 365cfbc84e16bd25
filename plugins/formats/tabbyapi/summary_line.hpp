// TabbyAPI's newer, numbered lines for a request, which its console may wrap. The last is:
// "#7 completions: 90 tokens generated at 51.5 T/s · prompt 2,048 tokens, none cached, 2,048 new in
// 1.60 s (1,280 T/s) · first token 1.61 s, total 3.36 s · draft 70/110 accepted (64%)"
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "tokgate/engines/common.hpp"

namespace tabbyapi {

using namespace tokgate::sdk;

inline constexpr const char* damaged_line =
    "a TabbyAPI request line is cut off or garbled, and was left out";

/// Whether each word of `text` is in `vocabulary`, which has a space around each of its own. That
/// tells the wrapped rest of a request line from a title, or from another request.
inline bool has_only_words(std::string_view text, std::string_view vocabulary) {
  if (text.starts_with('=')) return false;
  for (std::string_view word : split(text, " ")) {
    while (!word.empty() && !is_alnum(word.front())) word.remove_prefix(1);
    if (word.size() > 1 && is_letter(word[0]) && is_digit(word[1])) return false;
    word = word.substr(0, figure_length(word));
    if (word.size() > 1 && is_letter(word[0]) &&
        !contains(vocabulary, std::string(" ").append(word).append(" ")))
      return false;
  }
  return true;
}

class SummaryLine {
 public:
  static constexpr std::array markers{
      "completions: ", "completions (stream): ", "/generate: ", "/generate (stream): "};

  SummaryLine(Output out, RequestLog& requests, const std::string& model)
      : out_(out), requests_(requests), model_(model) {}

  Reply line(const Line& line) {
    if (line_ != 0 && continues(line.text)) {
      if (text_.size() < longest_text) text_.append(" ").append(line.text);
      return Reply::continuing;
    }
    end_message();
    for (const char* marker : markers) {
      const std::string_view message = after(line.text, marker);
      const std::string_view number = before(after(before(line.text, marker), "#"), " ");
      if (message.empty() || !parse_plain(number)) continue;
      number_ = number;
      text_ = message;
      line_ = line.number;
      return Reply::continuing;
    }
    return Reply::ignored;
  }

  /// An error was sent to the request that `message` names, or else to the latest.
  void take_error(std::string_view message) {
    if (const auto named = scan<1>(message, "#{} ")) return end((*named)[0]);
    if (!under_way_.empty())
      under_way_.erase(std::ranges::max_element(under_way_, {}, &Starts::value_type::second));
  }

  /// The server has stopped, or loads another model.
  void finish() {
    end_message();
    for (const auto& entry : std::exchange(under_way_, {})) give_up(entry.second);
  }

 private:
  enum class Kind { start, summary, cancellation, other };
  static constexpr std::size_t longest_text = 1000;
  /// The line of each request's start, by its number.
  using Starts = std::map<std::string, std::uint64_t, std::less<>>;

  void give_up(std::uint64_t start) {
    fail_request(requests_, start, model_, "this request never ends in the log");
  }

  // A number comes twice only after a restart.
  void begin(const std::string& number, std::uint64_t line) {
    if (const std::uint64_t start = std::exchange(under_way_[number], line)) give_up(start);
  }

  // The choices of request 7 are 7.0 and 7.1.
  void end(std::string_view number) {
    auto entry = under_way_.lower_bound(number);
    while (entry != under_way_.end() &&
           (entry->first == number || before(entry->first, ".") == number))
      entry = under_way_.erase(entry);
  }

  void end_message() {
    const std::uint64_t line = std::exchange(line_, 0);
    if (line == 0) return;
    if (kind() == Kind::start) return begin(number_, line);
    if (kind() == Kind::other) return;
    end(number_);
    if (kind() == Kind::cancellation)
      return fail_request(requests_, line, model_, "this request was cancelled");
    const auto count = scan<1>(text_, "{} tokens generated");
    if (!count || !scan<1>(text_, "total {} s"))
      return requests_.damage(line, model_, damaged_line);
    const Result result = requests_.result(line, model_);
    const double tokens = out_.count((*count)[0], line);
    const auto decode = scan<1>(text_, "generated at {} T/s");
    const double rate = decode ? out_.number((*decode)[0], line) : not_measured;
    requests_.reply(line, model_, tokens, rate);
    require_rate(result, tokens, rate, line);
    const auto prompt = scan<1>(text_, "prompt {} tokens,");
    const auto fresh = scan<1>(text_, "cached, {} new in");
    if (prompt && fresh) {
      const double all = out_.count((*prompt)[0], line);
      const double uncached = out_.count((*fresh)[0], line);
      result.sample("input_tokens", all, line);
      requests_.count_prompt(line, model_, all, all - uncached);
      // It gives no rate for under 256 new tokens.
      if (const auto prefill = scan<1>(after(text_, "new in"), "( {} T/s)"))
        sample_prefill(result, uncached, out_.count((*prefill)[0], line), line);
    }
    if (const auto draft = scan<2>(text_, "draft {}/{} accepted"))
      result.sample("draft_acceptance",
                    out_.count((*draft)[0], line) / out_.count((*draft)[1], line), line);
  }

  Kind kind() const {
    if (text_.starts_with("client disconnected")) return Kind::cancellation;
    const std::string_view counted = after(text_, " ");
    if (counted.starts_with("tokens")) return Kind::summary;
    if (!is_digit(text_.front())) return Kind::other;
    if (counted.starts_with("prompt")) return Kind::start;
    return counted.empty() ? Kind::summary : Kind::other;
  }

  bool continues(std::string_view text) const {
    if (kind() == Kind::cancellation)
      return !text_.ends_with("cancelled") && text.ends_with("cancelled");
    // Only a summary has known words, and a bare count may yet turn out to be a start.
    if (kind() != Kind::summary || !contains(text_, " ")) {
      return !text.empty() && !is_upper(text.front()) && !contains("=-*", text.substr(0, 1)) &&
             !contains_any(text, {"INFO", "WARNING", "ERROR"}) && !contains(text, "#");
    }
    constexpr std::string_view words =
        " tokens generated at prompt none cached new in queued first token total draft accepted "
        "max reached loop detected stop string context truncated ";
    return !text.empty() && !text.starts_with('#') && has_only_words(before(text, "'"), words);
  }

  Output out_;
  RequestLog& requests_;
  const std::string& model_;
  Starts under_way_;
  std::string number_;
  std::string text_;
  std::uint64_t line_ = 0;
};

}  // namespace tabbyapi
