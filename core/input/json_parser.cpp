#include "input/json_parser.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <stdexcept>

#include "input/limits.hpp"
#include "model/error.hpp"
#include "tokgate/number.hpp"

namespace tokgate {

namespace ondemand = simdjson::ondemand;

JsonText JsonText::of_file(std::string_view content) {
  JsonText json;
  for (std::uint64_t line = 1; !content.empty(); ++line) {
    const std::size_t end = std::min(content.find('\n'), content.size() - 1);
    json.append(content.substr(0, end + 1), line);
    content.remove_prefix(end + 1);
  }
  return json;
}

void JsonText::append(std::string_view text, std::uint64_t line) {
  parts_.push_back({text_.size(), line});
  text_.append(text).append(" ");
}

void JsonText::clear() {
  text_.clear();
  parts_.clear();
}

class JsonParser::Builder {
 public:
  explicit Builder(std::string name) : name_(std::move(name)) {}

  ParsedJson parse(JsonText& json) {
    std::string& text = json.text();
    if (sdk::trim(text).empty()) return {.problem = "it is empty"};
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    json_ = &json;
    part_ = 0;
    nodes_.clear();
    try {
      ondemand::document document = parser_.iterate(text.data(), text.size(), text.capacity());
      const tokgate_value* root = build(document.get_value(), 0);
      if (document.current_location().error() == simdjson::SUCCESS)
        throw Malformed("more text follows the value");
      return {.root = root};
    } catch (const simdjson::simdjson_error& error) {
      if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
      return {.problem = "a bracket, comma or quote is missing or out of place", .line = line()};
    } catch (const Malformed& error) {
      return {.problem = error.what(), .line = line()};
    }
  }

 private:
  struct Malformed : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  std::uint64_t line() const { return json_->parts()[part_].line; }

  tokgate_value& add_node(std::string_view token, std::size_t depth) {
    const auto offset = static_cast<std::size_t>(token.data() - json_->text().data());
    while (part_ + 1 < json_->parts().size() && json_->parts()[part_ + 1].offset <= offset) ++part_;
    if (depth > most_json_depth || nodes_.size() == most_json_values) {
      throw Error({name_, line()},
                  fmt::format("this JSON is beyond the limits of {} levels and {} values",
                              most_json_depth, most_json_values),
                  "check that this is a benchmark's output");
    }
    tokgate_value& node = nodes_.emplace_back();
    node.size = sizeof(tokgate_value);
    node.line = line();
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
        const std::string_view key = member.unescaped_key();
        attach(build(member.value(), depth + 1))->key = sdk::borrow(key);
      }
    } else if (token.starts_with('[')) {
      node.kind = TOKGATE_VALUE_ARRAY;
      for (ondemand::value member : value.get_array()) attach(build(member, depth + 1));
    } else if (token.starts_with('"')) {
      node.kind = TOKGATE_VALUE_STRING;
      node.text = sdk::borrow(value.get_string());
    } else {
      read_bare(sdk::trim(token), node);
    }
    return &node;
  }

  static void read_bare(std::string_view token, tokgate_value& node) {
    node.text = sdk::borrow(token);
    if (token == "null") return;
    node.kind = TOKGATE_VALUE_NUMBER;
    const std::string_view word = token.substr(token.starts_with('-') ? 1 : 0);
    if (const auto number = sdk::parse_plain(token)) {
      node.number = *number;
    } else if (token == "true" || token == "false") {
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
  std::deque<tokgate_value> nodes_;
  JsonText* json_ = nullptr;
  std::size_t part_ = 0;
};

JsonParser::JsonParser(std::string name) : builder_(std::make_unique<Builder>(std::move(name))) {}
JsonParser::~JsonParser() = default;
ParsedJson JsonParser::parse(JsonText& json) { return builder_->parse(json); }

}  // namespace tokgate
