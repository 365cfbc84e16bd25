#include "input/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "input/encoding.hpp"

namespace tokgate {
namespace {

constexpr std::size_t max_depth = 20;
constexpr std::size_t max_weight = 64 << 20;

std::uint64_t line_of(const YAML::Mark& mark) {
  return mark.line < 0 ? 1 : static_cast<std::uint64_t>(mark.line) + 1;
}

// Roughly its memory, since every alias is a copy.
std::size_t weight_of(const Yaml& node) {
  std::size_t weight = 32 + node.text.size() + node.key.size();
  for (const Yaml& member : node.members) weight += weight_of(member);
  return weight;
}

class Builder : public YAML::EventHandler {
 public:
  Builder(const std::string& text, const std::string& file) : text_(text), file_(file) {}

  Yaml take() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& mark) override { document_line_ = line_of(mark); }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({Yaml::Kind::null, line_of(mark)}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    // yaml-cpp lets an unclosed quote swallow the rest of the file.
    const auto start = static_cast<std::size_t>(mark.pos);
    const bool quoted = start < text_.size() && (text_[start] == '"' || text_[start] == '\'');
    if (quoted && text_.find(text_[start], start + 1) == npos) {
      throw MalformedYaml({file_, line_of(mark)}, "this quote is never closed",
                          "add the closing quote");
    }
    add({Yaml::Kind::scalar, line_of(mark), value}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw Error({file_, line_of(mark)}, "this alias refers to itself", "write the value out");
    weigh(weight_of(found->second), line_of(mark));
    Yaml copy = found->second;
    copy.line = line_of(mark);
    add(std::move(copy), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Yaml::Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Yaml::Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  std::uint64_t document_line() const { return document_line_; }

 private:
  struct Open {
    Yaml node;
    YAML::anchor_t anchor;
    std::optional<Yaml> key{};
    std::map<std::string, std::uint64_t> seen{};
  };

  void weigh(std::size_t weight, std::uint64_t line) {
    weight_ += weight;
    if (weight_ <= max_weight) return;
    throw Error({file_, line},
                fmt::format("with its aliases written out it is beyond the limit of {} MiB",
                            max_weight >> 20),
                "use fewer aliases, and globs in place of long lists");
  }

  void open(Yaml::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (open_.size() == max_depth) {
      throw Error({file_, line_of(mark)},
                  fmt::format("it is nested deeper than the limit of {} levels", max_depth),
                  "look for a bracket that is never closed");
    }
    open_.push_back({{kind, line_of(mark)}, anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    add(std::move(done.node), done.anchor);
  }

  void add(Yaml node, YAML::anchor_t anchor) {
    weigh(32 + node.text.size(), node.line);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (parent.key) {
      node.key = parent.key->text;
      node.line = parent.key->line;
      parent.key.reset();
    } else if (parent.node.kind == Yaml::Kind::map) {
      const auto [first, fresh] = parent.seen.emplace(node.text, node.line);
      if (!fresh) {
        throw Error({file_, node.line},
                    fmt::format("the key '{}' is repeated; it is first given in line {}", node.text,
                                first->second),
                    "keep one of them; a new rule starts with '-'");
      }
      parent.key = std::move(node);
      return;
    }
    parent.node.members.push_back(std::move(node));
  }

  const std::string& text_;
  const std::string& file_;
  Yaml root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Yaml> anchors_;
  std::size_t weight_ = 0;
  std::uint64_t document_line_ = 0;
};

}  // namespace

Yaml parse_yaml(std::string_view content, const std::string& file) {
  std::string text = decoded(content);
  // yaml-cpp takes no bare CR as the end of a line.
  if (text.find('\n') == npos) std::ranges::replace(text, '\r', '\n');
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    Builder first(text, file);
    parser.HandleNextDocument(first);
    Yaml root = first.take();
    // Not a loop over all documents: on a lone comma, yaml-cpp finds them without end.
    Builder second(text, file);
    if (parser.HandleNextDocument(second) && second.take().kind != Yaml::Kind::null) {
      throw Error({file, second.document_line()}, "a second YAML document starts here",
                  "keep one to a file; policies combine with `extends`");
    }
    return root;
  } catch (const YAML::Exception& error) {
    const std::uint64_t line =
        std::min<std::uint64_t>(line_of(error.mark), sdk::split(text, "\n").size());
    throw MalformedYaml({file, line}, "this is not valid YAML: " + error.msg,
                        "check the brackets, quotes and indentation (no tabs) in and above this "
                        "line. Put a glob or a pattern in single quotes");
  }
}

}  // namespace tokgate
