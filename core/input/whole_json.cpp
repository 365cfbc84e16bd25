#include "input/whole_json.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "input/json_parser.hpp"

namespace tokgate {
namespace {

// It is held whole, before it is known to be JSON.
constexpr std::uint64_t largest = 48 << 20;

// Whether it is all plain ASCII and white space.
bool is_plain(std::string_view text) {
  using namespace sdk::detail;
  const auto is_odd = [](auto bytes) {
    return (bytes < ' ') & (bytes != '\n') & (bytes != '\r') & (bytes != '\t');
  };
  Lanes odd{};
  for (; text.size() >= lanes; text.remove_prefix(lanes)) odd |= is_odd(lanes_at(&text.front()));
  return bits_of(odd) == 0 &&
         std::ranges::none_of(text, [&](char c) { return is_odd(static_cast<signed char>(c)); });
}

}  // namespace

std::uint64_t read_whole_json(const File& file, PieceSink& sink) {
  const std::uint64_t size = file.size().value_or(0);
  constexpr std::size_t end_size = 4;
  if (size < 2 * end_size || size > largest) return 0;
  const std::string start = file.peek(0, end_size);
  if (!(start.starts_with("{\n") || start.starts_with("{\r\n")) ||
      !sdk::contains(file.peek(size - end_size, end_size), "\n}"))
    return 0;

  JsonText json{file.peek(0, size, json_padding)};
  if (!is_plain(json.text)) return 0;
  JsonParser parser(file.name());
  const ParsedJson parsed = parser.parse(json);
  if (parsed.root == nullptr) return 0;
  sink.record({TOKGATE_PIECE_JSON, 0, "json"}, *parsed.root);
  return parsed.line;
}

}  // namespace tokgate
