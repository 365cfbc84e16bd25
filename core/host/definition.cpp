#include <algorithm>
#include <deque>

#include "disk/file.hpp"
#include "host/call.hpp"
#include "host/loading.hpp"
#include "input/yaml.hpp"
#include "tokgate/text.hpp"

namespace tokgate {
namespace {

constexpr std::size_t most_definition_mib = 1;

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
    return defined;
  }

 private:
  static void reject(const tokgate_host* host, std::uint64_t line, tokgate_text cause,
                     tokgate_text advice) {
    serve<Definition>(host, [&](const Definition& self) {
      throw Error({self.at().file, line}, std::string(checked(cause)),
                  std::string(checked(advice)));
    });
  }

  static constexpr tokgate_definition_v1 table{sizeof(tokgate_definition_v1), reject};
};

}  // namespace

std::optional<Plugin> load_definition(const std::string& path, const PluginsById& known) {
  std::string content((most_definition_mib << 20) + 1, '\0');
  content.resize(File::open(path).read(content));
  Yaml document;
  try {
    require_at_most(most_definition_mib, content, path);
    document = parse_yaml(content, path);
  } catch (const MalformedYaml&) {
    throw;
  } catch (const Error&) {
    // It is too large or has several documents, say, as another program's file may well.
    const bool is_ours = std::any_of(known.begin(), known.end(), [&](const auto& entry) {
      return entry.second.define != nullptr && sdk::contains(content, entry.second.definition_key);
    });
    if (is_ours) throw;
    return std::nullopt;
  }
  if (document.kind == Yaml::Kind::scalar || content.empty()) {
    throw Error(
        {path}, "this YAML file is among plugins, and has no keys",
        "start one with `tokgate plugin new DIR --language yaml`, or take it out of its folder");
  }
  for (const Yaml& member : document.members) {
    for (const auto& [id, server] : known) {
      if (server.define != nullptr && member.key == server.definition_key)
        return Definition(server, path).run(document);
    }
  }
  return std::nullopt;
}

}  // namespace tokgate
