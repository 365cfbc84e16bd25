#include "input/json_framer.hpp"

#include <fmt/format.h>

#include "base/charset.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "input/json_remains.hpp"
#include "input/limits.hpp"

namespace tokgate {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// A server-sent event carries its JSON behind "data:" or "error:".
std::string_view payload(std::string_view text) {
  return text.starts_with("data: {") || text.starts_with("error: {") ? sdk::after(text, ":") : text;
}

bool opens(std::string_view text, char bracket, char next) {
  if (!text.starts_with(bracket)) return false;
  const std::string_view rest = sdk::trim(text.substr(1));
  return rest.empty() || rest.front() == next;
}

// The length of the string that `text` starts with, quotes included.
std::size_t string_length(std::string_view text) {
  using namespace sdk::detail;
  std::size_t i = 1;
  for (; i + lanes <= text.size(); i += lanes) {
    const Lanes bytes = lanes_at(text.data() + i);
    const unsigned stops = bits_of((bytes == '"') | (bytes == '\\'));
    if (stops == 0) continue;
    i += static_cast<std::size_t>(std::countr_zero(stops));
    break;
  }
  for (; i < text.size(); ++i) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return npos;
}

// The length of the number or literal that `text` starts with.
std::size_t bare_length(std::string_view text) {
  static constexpr Charset bare = Charset("-+.").with_letters_and_digits();
  const std::size_t end = bare.run_in(text);
  if (end == 0 || !sdk::is_letter(text[0])) return end == 0 ? npos : end;
  for (const std::string_view word : {"true", "false", "null", "NaN", "Infinity", "nan", "inf"}) {
    if (text.substr(0, end) == word) return end;
  }
  return npos;
}

}  // namespace

bool JsonFramer::may_begin(std::string_view text) const {
  if (array_line_ != 0 &&
      (text == "]" || text == "," || text.starts_with(", {") || text.starts_with(",{")))
    return true;
  return opens(payload(text), '{', '"') || opens(text, '[', '{');
}

std::optional<std::string_view> JsonFramer::take(const Line& line) {
  if (is_open() && !line.text.starts_with('"') && interrupts(line.text))
    abandon(object_.parts().back().line);
  const bool continued = is_open();
  std::string_view rest = continued ? line.text : payload(line.text);
  bool emitted = false;
  while (!rest.empty()) {
    if (!is_open() && rest.front() != '{') {
      if (!between_objects(rest.front(), line.number)) return emitted ? rest : line.text;
      rest.remove_prefix(1);
      continue;
    }
    if (!is_open()) {
      first_line_ = line.number;
      began_inline_ = rest.size() > 1;
    }
    const std::size_t used = scan(rest, line.number);
    if (used == npos) {
      object_.append(rest, line.number);
      abandon(line.number);
      return emitted ? rest : line.text;
    }
    object_.append(rest.substr(0, used), line.number);
    rest.remove_prefix(used);
    if (object_.text().size() > max_json_mib << 20) {
      throw Error({name_, first_line_},
                  fmt::format("this JSON object is larger than the limit of {} MiB", max_json_mib),
                  "leave out per-request details, or write one object per line");
    }
    if (!is_open()) {
      emit();
      emitted = true;
    }
  }
  return std::nullopt;
}

void JsonFramer::finish() {
  if (is_open()) abandon(object_.parts().back().line);
  end_array();
}

// A killed writer leaves half a line, and the next one starts a new object below it.
bool JsonFramer::interrupts(std::string_view text) const {
  text = payload(text);
  if (!text.starts_with('{')) return false;
  if (brackets_.back() == '{') return last_ != ':' || began_inline_;
  // Inside an array it could be a member, unless it is whole and starts as the open object does.
  const std::size_t colon = text.find(':');
  return began_inline_ && text.ends_with('}') && colon != npos &&
         object_.text().starts_with(text.substr(0, colon));
}

bool JsonFramer::between_objects(char c, std::uint64_t line) {
  if (c == '[') {
    end_array();
    array_line_ = line;
  } else if (c == ']') {
    array_line_ = 0;
    array_claimed_ = false;
  }
  return c == '[' || c == ']' || c == ',' || sdk::is_space(c);
}

std::size_t JsonFramer::scan(std::string_view text, std::uint64_t line) {
  std::size_t at = 0;
  char last = last_;
  while (at < text.size()) {
    const char c = text[at];
    std::size_t length = 1;
    switch (c) {
      case ' ':
      case '\t':
      case '\r':
      case '\n':
        ++at;
        continue;
      case '{':
      case '[':
        open_bracket(c, line);
        break;
      case '}':
      case ']':
        brackets_.pop_back();
        if (!is_open()) return at + 1;
        break;
      case '"':
        length = string_length(text.substr(at));
        break;
      case ':':
        has_key_ = has_key_ || last == '"';
        break;
      case ',':
        // printf follows the locale. In an object only a key can follow a real comma.
        if (at > 0 && at + 1 < text.size() && sdk::is_digit(text[at + 1]) &&
            sdk::is_digit(text[at - 1]) && brackets_.back() == '{')
          decimal_commas_.push_back(object_.text().size() + at);
        count_value(line);
        break;
      default:
        length = bare_length(text.substr(at));
    }
    if (length == npos) return npos;
    last = c;
    at += length;
  }
  last_ = last;
  return at;
}

void JsonFramer::open_bracket(char bracket, std::uint64_t line) {
  brackets_ += bracket;
  if (brackets_.size() > max_json_depth) throw too_deep({name_, line});
}

// Before it is parsed, which takes many times the memory of its text.
void JsonFramer::count_value(std::uint64_t line) {
  if (++commas_ >= max_json_values) throw too_many_values({name_, line});
}

void JsonFramer::emit() {
  for (const std::size_t at : decimal_commas_) object_.text()[at] = '.';
  const ParsedJson parsed = parser_.parse(object_);
  if (parsed.root != nullptr) {
    const std::uint32_t flags = array_line_ != 0 ? TOKGATE_PIECE_IN_ARRAY : 0;
    const char* layout = object_.parts().size() == 1 ? "jsonl" : "json";
    if (sink_.record({TOKGATE_PIECE_JSON, flags, layout}, *parsed.root) && array_line_ != 0)
      array_claimed_ = true;
  } else if (has_key_) {
    sink_.warn(parsed.line, "a JSON object is malformed, and was left out: " + parsed.problem);
    report_broken();
  }
  reset();
}

void JsonFramer::abandon(std::uint64_t line) {
  // A lone brace is more likely code in a model's reply.
  if (has_key_ || array_claimed_) {
    const std::string start =
        line == first_line_ ? "" : fmt::format(" that starts in line {}", first_line_);
    sink_.warn(line,
               fmt::format("a JSON object{} is cut off or garbled here, and was left out", start));
  }
  report_broken();
  reset();
}

void JsonFramer::report_broken() {
  JsonText remains;
  remains.append(json_remains(object_.text()), first_line_);
  const tokgate_value nothing{};
  const tokgate_value* root = parser_.parse(remains).root;
  sink_.broken_json(first_line_, root == nullptr ? nothing : *root);
}

void JsonFramer::reset() {
  object_.clear();
  brackets_.clear();
  decimal_commas_.clear();
  commas_ = 0;
  has_key_ = false;
}

void JsonFramer::end_array() {
  if (array_claimed_) {
    sink_.warn(array_line_, "this JSON array is never closed, so the run may have been cut off");
    sink_.unclosed_array(array_line_);
  }
  array_line_ = 0;
  array_claimed_ = false;
}

}  // namespace tokgate
