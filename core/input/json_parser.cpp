#include "input/json_parser.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <stdexcept>

#include "base/error.hpp"
#include "base/text.hpp"
#include "input/limits.hpp"

namespace tokgate {

namespace ondemand = simdjson::ondemand;

Error too_deep(Source place) {
  return {std::move(place),
          fmt::format("this JSON is nested deeper than the limit of {} levels", max_json_depth),
          "check that this is a benchmark's output"};
}

Error too_many_values(Source place) {
  return {std::move(place),
          fmt::format("this JSON has more than the limit of {} values", max_json_values),
          "leave out per-request details, or write one object per line"};
}

Error too_large(Source place, std::size_t mib) {
  return {std::move(place), fmt::format("this JSON object is larger than the limit of {} MiB", mib),
          "leave out per-request details, or write one object per line"};
}

class JsonParser::Builder {
 public:
  explicit Builder(std::string name) : name_(std::move(name)) {}

  ParsedJson parse(JsonText& json) {
    std::string& text = json.text;
    if (sdk::trim(text).empty()) return {.problem = "it is empty"};
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    json_ = &json;
    line_ = json.first_line;
    gap_ = 0;
    line_end_ = text.find('\n');
    used_ = 0;
    try {
      ondemand::document document = parser_.iterate(text.data(), text.size(), text.capacity());
      const tokgate_value* root = build(document.get_value(), 0);
      if (document.current_location().error() == simdjson::SUCCESS)
        throw Malformed("more text follows the value");
      move_to(text.size() - 1);
      return {.root = root, .line = line_};
    } catch (const simdjson::simdjson_error& error) {
      if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
      return {.problem = "a bracket, comma or quote is missing or out of place", .line = line_};
    } catch (const Malformed& error) {
      return {.problem = error.what(), .line = line_};
    }
  }

 private:
  struct Malformed : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  static constexpr std::size_t chunk_size = 1024;
  using Chunk = std::array<tokgate_value, chunk_size>;

  // 0xD800 or 0xDC00 if `at` is the escape of a high or a low surrogate.
  static unsigned surrogate_at(const char* at) {
    unsigned code = 0;
    if (at[0] == '\\' && at[1] == 'u') std::from_chars(at + 2, at + 6, code, 16);
    return (code & 0xF800) == 0xD800 ? code & 0xFC00 : 0;
  }

  // The text up to the closing quote, if it has no escape and so needs no copy.
  [[gnu::always_inline]] std::optional<std::string_view> prepare_string(const char* start) {
    const char* end = next_stop(start);
    if (*end == '"') return std::string_view(start, end);
    mend_surrogates(end);
    return std::nullopt;
  }

  // Python writes lone ones, and simdjson 3.0 can only refuse them. They become U+FFFD in place.
  void mend_surrogates(const char* escape) {
    char* text = json_->text.data();
    for (char* at = text + (escape - text); *at != '"'; at += next_stop(at + 2) - at) {
      const unsigned half = surrogate_at(at);
      if (half == 0xD800 && surrogate_at(at + 6) == 0xDC00) {
        at += 6;
      } else if (half != 0) {
        std::copy_n("fffd", 4, at + 2);
      }
    }
  }

  // The next quote or backslash. The text is padded, and the string is known to end.
  static const char* next_stop(const char* at) {
    using namespace sdk::detail;
    for (;; at += lanes) {
      const Lanes bytes = lanes_at(at);
      if (const unsigned stops = bits_of((bytes == '"') | (bytes == '\\')))
        return at + std::countr_zero(stops);
    }
  }

  void move_to(std::size_t offset) {
    const std::string_view text = json_->text;
    for (; line_end_ < offset; line_end_ = text.find('\n', line_end_ + 1)) ++line_;
    offset_ = offset;
  }

  tokgate_value& add_node(std::string_view token, std::size_t depth) {
    move_to(static_cast<std::size_t>(token.data() - json_->text.data()));
    if (depth > max_json_depth) throw too_deep({name_, line_});
    if (used_ == max_json_values) throw too_many_values({name_, line_});
    if (used_ == chunks_.size() * chunk_size) chunks_.emplace_back(new Chunk);
    tokgate_value& node = (*chunks_[used_ / chunk_size])[used_ % chunk_size] = {};
    ++used_;
    node.size = sizeof(tokgate_value);
    node.line = line_;
    return node;
  }

  tokgate_value* build(ondemand::value value, std::size_t depth) {
    const std::string_view token = value.raw_json_token();
    tokgate_value& node = add_node(token, depth);
    const tokgate_value** link = &node.first;
    const auto attach = [&](tokgate_value* member) {
      *link = member;
      link = &member->next;
      return member;
    };
    if (token.starts_with('{')) {
      node.kind = TOKGATE_VALUE_OBJECT;
      for (ondemand::field member : value.get_object()) {
        const std::optional<std::string_view> plain = prepare_string(member.key().raw());
        const std::string_view key = plain ? *plain : std::string_view(member.unescaped_key());
        attach(build(member.value(), depth + 1))->key = sdk::borrow(key);
      }
    } else if (token.starts_with('[')) {
      node.kind = TOKGATE_VALUE_ARRAY;
      for (ondemand::value member : value.get_array()) attach(build(member, depth + 1));
      if (node.first == nullptr) fill_gap(node);
    } else if (token.starts_with('"')) {
      node.kind = TOKGATE_VALUE_STRING;
      const std::optional<std::string_view> plain = prepare_string(token.data() + 1);
      node.text = sdk::borrow(plain ? *plain : std::string_view(value.get_string()));
      // Left unread, a string before a colon would pass for a key, and be skipped with its value.
      if (plain) value.get_raw_json_string().value();
    } else {
      read_bare(token, node);
    }
    return &node;
  }

  void fill_gap(tokgate_value& array) {
    if (gap_ == json_->gaps.size() || json_->gaps[gap_].offset != offset_) return;
    const JsonText::Gap& gap = json_->gaps[gap_++];
    array.kind = TOKGATE_VALUE_LONG_ARRAY;
    array.number = static_cast<double>(gap.handle);
    line_ = gap.last_line;
  }

  [[gnu::flatten]] static void read_bare(std::string_view token, tokgate_value& node) {
    token = sdk::trim(token);
    node.text = sdk::borrow(token);
    if (token == "null") return;
    node.kind = TOKGATE_VALUE_NUMBER;
    if (const auto number = sdk::parse_plain(token)) {
      node.number = *number;
      return;
    }
    const std::string_view word = token.substr(token.starts_with('-') ? 1 : 0);
    if (token == "true" || token == "false") {
      node.kind = TOKGATE_VALUE_BOOLEAN;
      node.number = token == "true" ? 1 : 0;
    } else if (word == "Infinity" || word == "inf") {
      node.number = (word == token ? 1 : -1) * std::numeric_limits<double>::infinity();
    } else if (word == "NaN" || word == "nan") {
      node.number = sdk::not_measured;
    } else {
      throw Malformed("a value is neither a number nor quoted");
    }
  }

  std::string name_;
  ondemand::parser parser_;
  std::vector<std::unique_ptr<Chunk>> chunks_;  ///< Kept for the next text.
  std::size_t used_ = 0;
  JsonText* json_ = nullptr;
  std::size_t gap_ = 0;
  std::size_t offset_ = 0;    ///< Of the latest node.
  std::size_t line_end_ = 0;  ///< Of its line.
  std::uint64_t line_ = 1;
};

JsonParser::JsonParser(std::string name) : builder_(std::make_unique<Builder>(std::move(name))) {}
JsonParser::~JsonParser() = default;
ParsedJson JsonParser::parse(JsonText& json) { return builder_->parse(json); }

}  // namespace tokgate
