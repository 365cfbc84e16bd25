#include "input/json_remains.hpp"

#include "base/text.hpp"

namespace tokgate {
namespace {

// The length of the string, number or literal that `text` starts with; 0 if there is none.
std::size_t token_length(std::string_view text) {
  if (text.front() != '"') {
    const std::string_view word = text.substr(0, text.find_first_of(",]} \t\r\n"));
    return word == "true" || word == "false" || sdk::parse_number(word) ? word.size() : 0;
  }
  for (std::size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2U : 1U) {
    if (text[i] == '"') return i + 1;
  }
  return 0;
}

}  // namespace

std::string json_remains(std::string_view broken) {
  std::string closers;
  std::string closers_at_end = "}";
  std::size_t end = 1;
  for (std::size_t at = 0, length = 1; at < broken.size() && length != 0; at += length) {
    const char c = broken[at];
    length = 1;
    if (c == '{' || c == '[') {
      closers += c == '{' ? '}' : ']';
    } else if (c == '}' || c == ']') {
      if (closers.size() < 2 || closers.back() != c) break;
      closers.pop_back();
    } else if (c == ',') {
      end = at;
      closers_at_end = closers;
    } else if (c != ':' && !sdk::is_space(c)) {
      length = token_length(broken.substr(at));
    }
  }
  return std::string(broken.substr(0, end)).append(closers_at_end.rbegin(), closers_at_end.rend());
}

}  // namespace tokgate
