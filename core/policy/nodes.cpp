#include "policy/nodes.hpp"

#include <fmt/format.h>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

std::string subject_of(const Yaml& node) {
  return node.key.empty() ? "an entry of this list" : "'" + node.key + "'";
}

}  // namespace

Source NodeReader::at(const Yaml& node) const {
  return {file_, std::max<std::uint64_t>(node.line, 1)};
}

void NodeReader::fail(const Yaml& node, const std::string& cause, const std::string& advice) const {
  throw Error(at(node), cause, advice);
}

const Yaml* NodeReader::find(const Yaml& map, std::string_view key) {
  const auto found = std::ranges::find(map.members, key, &Yaml::key);
  return found == map.members.end() ? nullptr : &*found;
}

void NodeReader::require_map(const Yaml& node, std::string_view example) const {
  if (node.kind == Yaml::Kind::map) return;
  fail(node, subject_of(node) + " must have keys and values",
       fmt::format("write it like {}", example));
}

void NodeReader::allow_keys(const Yaml& map, const Names& allowed) const {
  for (const Yaml& member : map.members) {
    if (!contains(allowed, member.key))
      fail(member, fmt::format("unknown key '{}'", member.key), suggest(member.key, allowed));
  }
}

std::string NodeReader::text(const Yaml& node) const {
  if (node.kind == Yaml::Kind::scalar) return node.text;
  fail(node,
       subject_of(node) + (node.kind == Yaml::Kind::null ? " has no value" : " must be one value"),
       "give it one word, or text in quotes");
}

std::vector<const Yaml*> NodeReader::each(const Yaml& node) const {
  if (node.kind != Yaml::Kind::list) return {&node};
  if (node.members.empty())
    fail(node, fmt::format("'{}' is an empty list", node.key),
         "name at least one, or leave the key out");
  return pointers_to(node.members);
}

NodeReader::Names NodeReader::texts(const Yaml& node) const {
  return mapped(each(node), [&](const Yaml* member) { return text(*member); });
}

double NodeReader::number(const Yaml& node) const {
  const auto value = sdk::parse_plain(text(node));
  if (!value) {
    fail(node, fmt::format("'{}' is '{}', which is not a plain number", node.key, node.text),
         "write it in the metric's unit, with a decimal point and no unit: 0.99 or 500");
  }
  return *value;
}

const Yaml& NodeReader::required(const Yaml& map, std::string_view key,
                                 std::string_view example) const {
  const Yaml* found = find(map, key);
  if (found == nullptr)
    fail(map, fmt::format("'{}' is missing here", key), fmt::format("write it like {}", example));
  return *found;
}

std::vector<Selector> NodeReader::selectors(const Yaml& node) const {
  require_map(node, R"({model: "llama 8B*"})");
  return mapped(node.members, [&](const Yaml& selector) {
    return Selector{selector.key, texts(selector)};
  });
}

}  // namespace tokgate
