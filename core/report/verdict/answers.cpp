#include "report/verdict/answers.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

// Control characters are often the very evidence, so they are spelled out.
std::string in_quotes(std::string_view text) {
  constexpr std::size_t max_bytes = 40;
  std::string shown;
  while (!text.empty() && shown.size() < max_bytes) {
    const std::string_view character = first_character(text);
    const char32_t code = code_point(character);
    text.remove_prefix(character.size());
    if (code == '\n') {
      shown += "\\n";
    } else if (is_within(code, {{0, 0x1f}, {0x7f, 0x9f}})) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned>(code));
    } else {
      shown += character;
    }
  }
  return fmt::format("\"{}\"{}", shown, text.empty() ? "" : "...");
}

std::string count_text(const Proportion& share) {
  return fmt::format("{} of {}", share.count, share.of);
}

std::string breach_text(const Finding& finding, const Worded& words) {
  if (finding.status > Status::warn) return {};
  return fmt::format(", {} {}",
                     words.limit.starts_with("min ")   ? "below"
                     : words.limit.starts_with("max ") ? "above"
                                                       : "beyond",
                     words.limit);
}

void tell(const Finding& finding, const CountedAnswers& counted, Worded& words) {
  words.headline = fmt::format(
      "{} in {} answers{}{}", finding.metric, count_text(counted.now),
      counted.before ? fmt::format(" (the base had {})", count_text(*counted.before)) : "",
      breach_text(finding, words));
  if (counted.first.position == 0 || finding.status > Status::warn) return;
  add_sentence(words.detail, fmt::format("The first is answer {}.", counted.first.position));
  words.quotation =
      fmt::format("Answer {}: {}", counted.first.position, in_quotes(counted.first.excerpt));
}

void tell(const Finding& finding, const AveragedAnswers& averaged, Worded& words) {
  words.headline = fmt::format("{} {}{} over {}{}", finding.metric,
                               finding.baseline ? figure_text(*finding.baseline) + " -> " : "is ",
                               figure_text(finding.value.value_or(0)),
                               counted(averaged.count, "answer"), breach_text(finding, words));
}

std::string why_unknown(const Agreement& agreement) {
  if (agreement.alike.of == 0) return "the two sides have no request in common";
  if (!agreement.usual) return "it takes two runs of the base to know how many usually do";
  return fmt::format("its own runs agree in {}: decoding is sampled, or the answers are too few",
                     count_text(*agreement.usual));
}

void tell(const Finding& finding, const Agreement& agreement, Worded& words) {
  words.headline = fmt::format("{}: {} answers begin as the base's do{}", finding.metric,
                               count_text(agreement.alike), breach_text(finding, words));
  if (finding.status == Status::inconclusive) {
    add_sentence(words.detail,
                 fmt::format("tokgate cannot tell whether the output changed, since {}.",
                             why_unknown(agreement)));
  } else if (agreement.usual) {
    add_sentence(words.detail,
                 fmt::format("Between the base's own runs, {} agree in those first {} bytes.",
                             count_text(*agreement.usual), agreement.bytes));
  }
}

void tell(const Finding& finding, const Divergence& found, Worded& words) {
  const std::uint64_t all = std::max(found.answers, found.base_answers);
  const std::string state = found.different == 0 ? fmt::format("all {} answers are equal to", all)
                            : found.different
                                ? fmt::format("{} of {} answers differ from", *found.different, all)
                                : fmt::format("the {} answers aren't all equal to", found.answers);
  words.headline = fmt::format("{}: {} the base's", finding.metric, state);
  if (found.different == 0) return;
  if (found.answers != found.base_answers)
    add_sentence(words.detail, fmt::format("The base has {}, and this run {}.", found.base_answers,
                                           found.answers));
  if (!found.different)
    add_sentence(words.detail,
                 "A record has only hashes; `tokgate compare` on both logs shows where they part.");
  if (found.first != 0)
    add_sentence(words.detail, fmt::format("The first is answer {}{}.", found.first,
                                           found.offset ? ", which parts after " +
                                                              counted(*found.offset, "character")
                                                        : ""));
  if (found.base_varies)
    add_sentence(words.detail,
                 "The base's own runs differ too, so decoding isn't deterministic here.");
  if (found.offset)
    words.quotation = fmt::format("The base goes on {}, and this run {}",
                                  in_quotes(found.base_excerpt), in_quotes(found.excerpt));
}

}  // namespace

void tell_of_answers(const Finding& finding, Worded& words) {
  if (finding.text && finding.status != Status::missing)
    std::visit([&](const auto& evidence) { tell(finding, evidence, words); }, *finding.text);
}

std::string to_text(const NoText& note) {
  return fmt::format("The model's text wasn't checked. To save it, add {}.",
                     sdk::join(note.flags, ", or "));
}

std::string to_text(const AgreementUnknown& note) {
  return fmt::format(
      "tokgate cannot tell whether the output changed{}: {} answers begin as the base's do, and "
      "{}.",
      note.cases == 1 ? "" : fmt::format(" in {} cases. In the first", note.cases),
      count_text(note.first.alike), why_unknown(note.first));
}

}  // namespace tokgate
