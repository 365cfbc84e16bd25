#include "input/json_framer.hpp"

#include <fmt/format.h>

#include "base/charset.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "input/json_scan.hpp"
#include "input/limits.hpp"

namespace tokgate {
namespace {

// Beyond these, parsing an object whole would take many times the memory of its text.
constexpr std::size_t large_bytes = 16 << 20;
constexpr std::size_t large_values = 1'000'000;
constexpr std::size_t spooled_bytes = 1 << 18;

constexpr std::string_view end_of_stream = "data: [DONE]";

// A server-sent event carries its JSON behind "data:" or "error:".
std::string_view payload(std::string_view text) {
  return text.starts_with("data: {") || text.starts_with("error: {") ? sdk::after(text, ":") : text;
}

bool opens(std::string_view text, char bracket, char next) {
  if (!text.starts_with(bracket)) return false;
  const std::string_view rest = sdk::trim(text.substr(1));
  return rest.empty() || rest.front() == next;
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
  return text == end_of_stream || opens(payload(text), '{', '"') || opens(text, '[', '{');
}

std::optional<std::string_view> JsonFramer::take(const Line& line) {
  if (line.text == end_of_stream) {
    if (is_open()) abandon(last_line_);
    return std::nullopt;
  }
  if (is_open() && !line.text.starts_with('"') && interrupts(line.text)) abandon(last_line_);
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
      first_line_ = object_.first_line = line.number;
      began_inline_ = rest.size() > 1;
    }
    move_to(line.number);
    const std::size_t used = scan(rest);
    if (used == npos) {
      object_.text += rest;
      abandon(line.number);
      return emitted ? rest : line.text;
    }
    object_.text += rest.substr(0, used);
    rest.remove_prefix(used);
    if (large_ ? object_.text.size() > spooled_bytes || !is_open()
               : object_.text.size() > large_bytes || commas_ > large_values)
      spool();
    if (!is_open()) {
      emit();
      emitted = true;
    }
  }
  return std::nullopt;
}

void JsonFramer::finish() {
  if (is_open()) abandon(last_line_);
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
         head().starts_with(text.substr(0, colon));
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

std::size_t JsonFramer::scan(std::string_view text) {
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
        brackets_ += c;
        if (brackets_.size() > max_json_depth) throw too_deep({name_, last_line_});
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
          decimal_commas_.push_back(object_.text.size() + at);
        ++commas_;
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

void JsonFramer::move_to(std::uint64_t line) {
  if (is_open())
    object_.text.append(line > last_line_ ? line - last_line_ : 1, line > last_line_ ? '\n' : ' ');
  last_line_ = line;
}

void JsonFramer::mend_decimal_commas() {
  for (const std::size_t at : decimal_commas_) object_.text[at] = '.';
  decimal_commas_.clear();
}

void JsonFramer::spool() {
  mend_decimal_commas();
  if (!large_) large_ = std::make_unique<LargeJson>(Source{name_, first_line_});
  large_->append(object_.text);
  object_.text.clear();
}

void JsonFramer::emit() {
  mend_decimal_commas();
  if (large_) {
    object_ = large_->outline();
    if (offer(TOKGATE_PIECE_LARGE_JSON)) return reset();
    if (commas_ >= max_json_values) throw too_many_values({name_, first_line_});
    object_ = large_->whole();
  }
  offer(TOKGATE_PIECE_JSON);
  reset();
}

bool JsonFramer::offer(std::uint32_t kind) {
  const ParsedJson parsed = parser_.parse(object_);
  if (parsed.root == nullptr) {
    if (!has_key_) return true;
    sink_.warn(parsed.line, "a JSON object is malformed, and was left out: " + parsed.problem);
    report_broken();
    return true;
  }
  const std::uint32_t flags = array_line_ != 0 ? TOKGATE_PIECE_IN_ARRAY : 0;
  const char* layout = first_line_ == last_line_ ? "jsonl" : "json";
  const bool claimed = sink_.record({kind, flags, layout, large_.get()}, *parsed.root);
  array_claimed_ = array_claimed_ || (claimed && array_line_ != 0);
  return claimed;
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
  JsonText remains{json_remains(head()), first_line_};
  const tokgate_value nothing{};
  const tokgate_value* root = parser_.parse(remains).root;
  sink_.broken_json(first_line_, root == nullptr ? nothing : *root);
}

void JsonFramer::reset() {
  object_.text.clear();
  object_.gaps.clear();
  large_.reset();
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
