#include "input/whole_json.hpp"

#include "base/text.hpp"
#include "input/json_parser.hpp"

namespace tokgate {
namespace {

// It is held whole, before it is known to be JSON.
constexpr std::uint64_t largest = 48 << 20;

// The number of line ends; nothing if some byte is neither plain ASCII nor white space.
std::optional<std::uint64_t> line_ends_in(std::string_view text) {
  using namespace sdk::detail;
  std::uint64_t ends = 0;
  for (std::size_t at = 0; at < text.size(); at += lanes) {
    const Lanes bytes = lanes_at(text.data() + at);
    const unsigned within = text.size() - at < lanes ? (1U << (text.size() - at)) - 1 : ~0U;
    const Lanes is_end = bytes == '\n';
    if ((bits_of((bytes < ' ') & ~is_end & (bytes != '\r') & (bytes != '\t')) & within) != 0)
      return std::nullopt;
    for (unsigned found = bits_of(is_end) & within; found != 0; found &= found - 1) ++ends;
  }
  return ends;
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
  const std::optional<std::uint64_t> ends = line_ends_in(json.text);
  if (!ends) return 0;
  JsonParser parser(file.name());
  const tokgate_value* root = parser.parse(json).root;
  if (root == nullptr) return 0;
  sink.record({TOKGATE_PIECE_JSON, 0, "json"}, *root);
  return *ends + (json.text.ends_with('\n') ? 0 : 1);
}

}  // namespace tokgate
