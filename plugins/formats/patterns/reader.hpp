// Reads one input as a Definition says.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "definition.hpp"
#include "tokgate/fields.hpp"
#include "tokgate/format.hpp"

namespace patterns {

/// The host hands back the descriptor that it was given, and so the definition behind it.
struct Descriptor : tokgate_plugin {
  Definition definition;
};

class Reader {
 public:
  static constexpr std::array<const char*, 0> markers{};

  explicit Reader(Output out)
      : out_(out), definition_(static_cast<const Descriptor*>(out.host()->plugin)->definition) {}

  Reply line(const Line& line) {
    const Pattern* missed = nullptr;
    for (const Pattern& pattern : definition_.patterns) {
      if (!contains(line.text, pattern.marker)) continue;
      found_.resize(static_cast<std::size_t>(pattern.regex->NumberOfCapturingGroups()) + 1);
      if (pattern.regex->Match({line.text.data(), line.text.size()}, 0, line.text.size(),
                               RE2::UNANCHORED, found_.data(), static_cast<int>(found_.size()))) {
        take(pattern, line);
        return Reply::claimed;
      }
      if (pattern.has_figures && !pattern.marker.empty()) missed = &pattern;
    }
    // A heading may well name the tool.
    if (missed == nullptr || line.text.starts_with('#')) return Reply::ignored;
    out_.warn(line.number, "this line has the marker '" + missed->marker +
                               "' but fits no pattern of " + definition_.id + ", and was left out");
    return Reply::claimed;
  }

 private:
  using Settings = std::map<std::pair<Role::Kind, std::string>, std::string>;

  std::string_view group(std::size_t index) const {
    return {found_[index].data(), found_[index].size()};
  }

  void take(const Pattern& pattern, const Line& line) {
    if (pattern.starts_run) results_.clear();
    // Of two groups with one name, as in the branches of a choice, the one that matched counts.
    for (const auto& [index, role] : pattern.groups) settings_.erase({role->kind, role->name});
    for (const auto& [index, role] : pattern.groups) {
      const std::string_view text = trim(group(index));
      if (role->kind != Role::Kind::metric && !text.empty())
        settings_[{role->kind, role->name}] = role->name == "model" ? model_name(text) : text;
    }
    if (!pattern.invalid.empty()) result(line.number).invalid(pattern.invalid);
    for (const auto& [index, role] : pattern.groups) {
      if (role->kind == Role::Kind::metric && !group(index).empty())
        sample(*role, group(index), line);
    }
  }

  void sample(const Role& role, std::string_view text, const Line& line) {
    if (is_cut(role, text, line))
      return out_.warn(line.number, "the input ends inside this figure, which was left out");
    decimals_[&role] = decimals_of(text);
    const double value =
        role.whole ? out_.count(text, line.number) : out_.number(text, line.number);
    result(line.number).sample(role.name, value * role.scale, line.number);
  }

  // Many a whole file lacks its last line end, so only the decimals can tell.
  bool is_cut(const Role& role, std::string_view text, const Line& line) {
    const std::string_view rest =
        line.text.substr(static_cast<std::size_t>(text.data() - line.text.data()) + text.size());
    if (!line.unterminated || !is_among(rest, {"", ".", ","})) return false;
    return decimals_of(text) < std::max<std::size_t>(decimals_[&role], 1);
  }

  // Lines under one title with the same settings are the samples of one result.
  Result result(std::uint64_t line) {
    if (const std::uint64_t section = out_.section(line);
        std::exchange(section_, section) != section)
      results_.clear();
    if (const auto found = results_.find(settings_); found != results_.end()) return found->second;
    const bool is_named =
        !settings_.empty() && settings_.begin()->first.first == Role::Kind::dimension;
    const Result begun = out_.begin(line, is_named ? 0 : TOKGATE_RESULT_UNNAMED);
    for (const auto& [key, value] : settings_) {
      key.first == Role::Kind::dimension ? begun.dimension(key.second, value)
                                         : begun.environment(key.second, value);
    }
    return results_.emplace(settings_, begun).first->second;
  }

  Output out_;
  const Definition& definition_;
  std::vector<re2::StringPiece> found_;
  Settings settings_;
  std::map<Settings, Result> results_;
  std::map<const Role*, std::size_t> decimals_;
  std::uint64_t section_ = 0;
};

}  // namespace patterns
