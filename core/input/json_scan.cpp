#include "input/json_scan.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tokgate {
namespace {

// The length of the string, number or literal that `text` starts with; npos if there is none.
std::size_t token_length(std::string_view text) {
  if (text.front() == '"') return string_length(text);
  const std::string_view word = text.substr(0, text.find_first_of(",]} \t\r\n"));
  return word == "true" || word == "false" || sdk::parse_number(word) ? word.size() : npos;
}

}  // namespace

std::size_t string_length(std::string_view text) {
  for (std::size_t quote = text.find('"', 1); quote != npos; quote = text.find('"', quote + 1)) {
    const std::size_t backslashes = quote - 1 - text.find_last_not_of('\\', quote - 1);
    if (backslashes % 2 == 0) return quote + 1;
  }
  return npos;
}

std::size_t last_comma(std::string_view json) {
  std::size_t comma = 0;
  for (std::size_t at = 0; at < json.size();) {
    const std::size_t quote = std::min(json.find('"', at), json.size());
    const std::size_t found = json.substr(at, quote - at).rfind(',');
    if (found != npos) comma = at + found;
    at = quote + std::min(string_length(json.substr(quote)), json.size());
  }
  return comma;
}

std::string json_remains(std::string_view broken) {
  std::string closers;
  std::string closers_at_end = "}";
  std::size_t end = 1;
  for (std::size_t at = 0, length = 0; at < broken.size(); at += length) {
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
      if (length == npos) break;
    }
  }
  return std::string(broken.substr(0, end)).append(closers_at_end.rbegin(), closers_at_end.rend());
}

}  // namespace tokgate
