#include "base/json_writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/charset.hpp"
#include "base/utf8.hpp"

namespace tokgate {

JsonWriter& JsonWriter::key(std::string_view name) {
  add(name);
  text_.append(": ", 2);
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::end() {
  const char closer = closers_.back();
  closers_.pop_back();
  if (!first_ && closers_.size() < broken_levels_) break_line();
  text_ += closer;
  first_ = false;
  return *this;
}

JsonWriter& JsonWriter::add(std::string_view value) {
  separate();
  text_ += '"';
  static constexpr Charset plain_signs =
      Charset(" !$%&'()*+,-./:;<=>?@[]^_`{|}~").with_letters_and_digits();
  while (!value.empty()) {
    const std::size_t plain = plain_signs.run_in(value);
    text_.append(value.substr(0, plain));
    value.remove_prefix(plain);
    if (value.empty()) break;
    const std::string_view character = first_character(value);
    const char32_t code = code_point(character);
    // A CI runner obeys ##[ anywhere in a line of standard output.
    if (code < 0x20 || (code >= 0x7F && code < 0xA0) || value.starts_with("##[")) {
      text_ += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      if (code == '"' || code == '\\') text_ += '\\';
      append_utf8(text_, code);
    }
    value.remove_prefix(character.size());
  }
  text_ += '"';
  return *this;
}

JsonWriter& JsonWriter::add(const std::optional<double>& value) {
  return value && std::isfinite(*value) ? raw(fmt::format("{}", *value)) : null();
}

JsonWriter& JsonWriter::add(const Fields& values) {
  begin_object();
  for (const auto& [name, value] : values) set(name, value);
  return end();
}

JsonWriter& JsonWriter::add(const Source& place) {
  if (place.file.empty()) return null();
  return begin_object().set("file", place.file).set_or_null("line", place.line).end();
}

std::string JsonWriter::finish() { return std::move(text_ += '\n'); }

JsonWriter& JsonWriter::open(char opener, char closer) {
  raw({&opener, 1});
  closers_ += closer;
  first_ = true;
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view token) {
  separate();
  text_ += token;
  return *this;
}

void JsonWriter::separate() {
  const bool first = std::exchange(first_, false);
  if (std::exchange(after_key_, false) || closers_.empty()) return;
  if (!first) text_ += ',';
  if (closers_.size() <= broken_levels_) {
    break_line();
  } else if (!first) {
    text_ += ' ';
  }
}

void JsonWriter::break_line() { text_.append("\n").append(2 * closers_.size(), ' '); }

}  // namespace tokgate
