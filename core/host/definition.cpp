#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "disk/file.hpp"
#include "host/call.hpp"
#include "host/loading.hpp"
#include "input/yaml.hpp"

namespace tokgate {
namespace {

constexpr std::size_t max_definition_mib = 1;

tokgate_value& value_of(const Yaml& node, std::deque<tokgate_value>& nodes) {
  constexpr std::array kinds{TOKGATE_VALUE_NULL, TOKGATE_VALUE_STRING, TOKGATE_VALUE_ARRAY,
                             TOKGATE_VALUE_OBJECT};
  tokgate_value& value = nodes.emplace_back();
  value.size = sizeof(tokgate_value);
  value.kind = kinds.at(static_cast<std::size_t>(node.kind));
  value.line = node.line;
  value.key = sdk::borrow(node.key);
  value.text = sdk::borrow(node.text);
  const tokgate_value** link = &value.first;
  for (const Yaml& member : node.members) {
    tokgate_value& added = value_of(member, nodes);
    *link = &added;
    link = &added.next;
  }
  return value;
}

// The line of the first key or value under a `metrics` key that is this word; else 0.
std::uint64_t line_naming(const Yaml& node, const std::string& word, bool in_metrics = false) {
  if (in_metrics && (node.key == word || node.text == word)) return node.line;
  in_metrics |= node.key == "metrics";
  for (const Yaml& member : node.members) {
    if (const std::uint64_t line = line_naming(member, word, in_metrics)) return line;
  }
  return 0;
}

class Definition : public Call {
 public:
  Definition(const Plugin& server, const std::string& path)
      : Call(server, {path}, TOKGATE_DEFINITION_V1, &table) {}

  Plugin run(const Yaml& document) {
    std::deque<tokgate_value> nodes;
    const tokgate_value& root = value_of(document, nodes);
    const tokgate_plugin* descriptor = nullptr;
    invoke([&] {
      descriptor = plugin().define(host(), &root);
      return descriptor == nullptr ? TOKGATE_FAULT : TOKGATE_OK;
    });
    Plugin defined =
        run_foreign(plugin().path, at(), [&] { return described_by(descriptor, at().file); });
    defined.served_by = plugin().id;
    for (const std::string& name : defined.metric_names) {
      std::uint64_t& line = defined.metric_lines[name] = line_naming(document, name);
      // `ttft_ms.p99` may come from an entry for all percentiles of `ttft_ms`.
      if (line == 0) line = line_naming(document, name.substr(0, name.rfind('.')));
    }
    return defined;
  }

 private:
  void reject(std::uint64_t line, tokgate_text cause, tokgate_text advice) const {
    throw Error({at().file, line}, std::string(checked(cause)), std::string(checked(advice)));
  }

  static constexpr tokgate_definition_v1 table{sizeof(tokgate_definition_v1),
                                               serve<&Definition::reject>};
};

// Nothing for a file that can't be parsed, as another program's may well be: one that is huge, has
// several documents, or is a template.
std::optional<Yaml> document_in(const std::string& path, const std::vector<std::string>& keys,
                                const Tree* tree) {
  const auto start_on_disk = [&] {
    const File file = File::open(path);
    return file.read_at(
        0, std::min<std::size_t>(file.size().value_or(0), (max_definition_mib << 20) + 1));
  };
  const std::string content =
      tree == nullptr ? start_on_disk() : tree->read(path, max_definition_mib);
  const auto has = [&](std::string_view text) { return sdk::contains(content, text); };
  const bool is_marked = std::ranges::any_of(keys, has);
  try {
    require_at_most(max_definition_mib, content.size(), path);
    return parse_yaml(content, path);
  } catch (const MalformedYaml&) {
    if (is_marked || !((has("{{") && has("}}")) || has("{% "))) throw;
  } catch (const Error&) {
    if (is_marked) throw;
  }
  return std::nullopt;
}

std::string letters_of(std::string_view key) {
  std::string letters = sdk::lowercase(key);
  std::erase_if(letters, [](char c) { return !sdk::is_letter(c); });
  return letters;
}

}  // namespace

std::optional<Plugin> load_definition(const std::string& path, const PluginsById& known,
                                      const Tree* tree) {
  std::map<std::string, const Plugin*> servers;
  for (const auto& entry : known) {
    if (entry.second.define != nullptr) servers[entry.second.definition_key] = &entry.second;
  }
  const std::vector<std::string> keys = keys_of(servers);
  const std::optional<Yaml> document = document_in(path, keys, tree);
  if (!document) return std::nullopt;
  if (document->kind == Yaml::Kind::null || document->kind == Yaml::Kind::scalar) {
    throw Error({path}, "this YAML file is among plugins, and has no keys. It may be cut short",
                "copy it again, or take it out of its folder");
  }
  for (const Yaml& member : document->members) {
    if (servers.contains(member.key))
      return Definition(*servers.at(member.key), path).run(*document);
  }
  for (const Yaml& member : document->members) {
    for (const std::string& key : keys) {
      if (letters_of(key) == letters_of(member.key))
        throw Error({path, member.line}, fmt::format("the key '{}' is unknown", member.key),
                    fmt::format("did you mean '{}'?", key));
    }
  }
  return std::nullopt;
}

}  // namespace tokgate
