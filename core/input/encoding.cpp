#include "input/encoding.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace tokgate {

std::string_view Utf16Decoder::decode(std::string_view block) {
  if (!block.empty() && !std::exchange(started_, true) &&
      (block.starts_with("\xFF\xFE") || block.starts_with("\xFE\xFF"))) {
    iconv_t opened = ::iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(opened) == -1)
      throw Error("this system's iconv can't read UTF-16", "save the file as UTF-8");
    converter_.reset(opened, ::iconv_close);
  }
  if (!converter_) return block;

  pending_ += block;
  decoded_.resize(2 * pending_.size());
  char* in = pending_.data();
  char* out = decoded_.data();
  std::size_t left = pending_.size();
  std::size_t room = decoded_.size();
  while (::iconv(converter_.get(), &in, &left, &out, &room) == SIZE_MAX && errno == EILSEQ) {
    const std::size_t written = std::string_view("\uFFFD").copy(out, room);
    out += written;
    room -= written;
    in += sizeof(char16_t);
    left -= sizeof(char16_t);
  }
  pending_.erase(0, pending_.size() - left);
  return {decoded_.data(), out};
}

std::string normalised(std::string_view line) {
  // What text gains by being copied from a web page or a word processor.
  constexpr std::array<std::pair<char32_t, std::string_view>, 5> plain_forms{
      {{0xFEFF, ""}, {0x200B, ""}, {0xA0, " "}, {0x202F, " "}, {0x2212, "-"}}};
  std::string text;
  text.reserve(line.size());
  for (;;) {
    const std::size_t plain = plain_length(line);
    text += line.substr(0, plain);
    if (plain == line.size()) return text;
    const std::string_view character = first_character(line.substr(plain));
    const char32_t code = code_point(character);
    const auto* form =
        std::ranges::find_if(plain_forms, [&](const auto& pair) { return pair.first == code; });
    if (form == plain_forms.end()) {
      append_utf8(text, code);
    } else {
      text += form->second;
    }
    line.remove_prefix(plain + character.size());
  }
}

std::string decoded(std::string_view content) {
  Utf16Decoder decoder;
  const std::string_view text = decoder.decode(content);
  return well_formed(text.substr(text.starts_with("\uFEFF") ? 3 : 0));
}

}  // namespace tokgate
