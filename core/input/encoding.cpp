#include "input/encoding.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/utf8.hpp"

namespace tokgate {
namespace {

// Windows-1252 is Latin-1 but for these, from 0x80 on.
constexpr std::u32string_view windows_1252 =
    U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
static_assert(windows_1252.size() == 32);

std::string from_windows_1252(std::string_view text) {
  std::string utf8;
  for (const char c : text) {
    const char32_t byte = static_cast<unsigned char>(c);
    append_utf8(utf8, byte >= 0x80 && byte < 0xA0 ? windows_1252[byte - 0x80] : byte);
  }
  return utf8;
}

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> mendings{{
    {"┬▒", "±"},  // through code page 437
    {"Â±", "±"},  // through 1252
    {"\uFEFF", ""},
    {"\u200B", ""},
    {"\u00A0", " "},
    {"\u202F", " "},
    {"\u2212", "-"},
}};

}  // namespace

std::string_view Utf16Decoder::decode(std::string_view block) {
  if (order_ == Order::undecided && !block.empty()) {
    // Without a mark, ASCII shows as a zero in every second byte.
    const auto zeros_at = [&](std::size_t i) {
      return block.size() >= 4 && block[i] == 0 && block[i + 2] == 0 && block[1 - i] != 0 &&
             block[3 - i] != 0;
    };
    order_ = Order::not_utf16;
    if (block.starts_with("\xFF\xFE") || zeros_at(1)) order_ = Order::little;
    if (block.starts_with("\xFE\xFF") || zeros_at(0)) order_ = Order::big;
  }
  if (order_ != Order::little && order_ != Order::big) return block;

  pending_ += block;
  decoded_.clear();
  const auto unit = [&](std::size_t at) -> char32_t {
    const std::size_t low = order_ == Order::little ? 0 : 1;
    return static_cast<unsigned char>(pending_[at + low]) +
           256U * static_cast<unsigned char>(pending_[at + 1 - low]);
  };
  std::size_t at = 0;
  for (; at + 2 <= pending_.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800) {
      if (at + 4 > pending_.size()) break;
      if ((unit(at + 2) & 0xFC00) == 0xDC00) {
        at += 2;
        code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
      }
    }
    append_utf8(decoded_, code >= 0xD800 && code <= 0xDFFF ? 0xFFFD : code);
  }
  pending_.erase(0, at);
  return decoded_;
}

std::string repaired(std::string_view line) {
  const std::string converted = is_utf8(line) ? "" : from_windows_1252(line);
  std::string text;
  text.reserve(line.size());
  for (std::string_view rest = converted.empty() ? line : converted; !rest.empty();) {
    const auto* mending =
        static_cast<unsigned char>(rest[0]) < 0x80
            ? mendings.end()
            : std::find_if(mendings.begin(), mendings.end(),
                           [&](const auto& pair) { return rest.starts_with(pair.first); });
    const std::size_t length =
        mending == mendings.end() ? 1 + plain_length(rest.substr(1)) : mending->first.size();
    text += mending == mendings.end() ? rest.substr(0, length) : mending->second;
    rest.remove_prefix(length);
  }
  return text;
}

std::string decoded(std::string_view content) {
  Utf16Decoder decoder;
  std::string_view text = decoder.decode(content);
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  return is_utf8(text) ? std::string(text) : from_windows_1252(text);
}

}  // namespace tokgate
