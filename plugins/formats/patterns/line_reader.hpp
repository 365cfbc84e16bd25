// Reads an input's lines with a definition's patterns.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "definition.hpp"
#include "tokgate/crash.hpp"
#include "tokgate/fields.hpp"
#include "tokgate/format.hpp"

namespace patterns {

class LineReader {
 public:
  LineReader(Output out, const Definition& definition) : out_(out), definition_(definition) {}

  Reply line(const Line& line) {
    const bool follows = line.number <= std::exchange(last_line_, line.number) + 1;
    if (!follows || line.text.empty() || line.text.starts_with('#') ||
        (summary_line_ != 0 && is_crash(line.text)))
      summary_line_ = 0;
    const Line written{line.as_written, line.number, line.unterminated};
    const bool claimed =
        read(line) || (!written.text.empty() && read(written)) || warn_unmatched(line);
    return claimed_if(claimed) | (summary_line_ == 0 ? Reply::ignored : Reply::waiting);
  }

  void finish() { end_run(); }

 private:
  using Settings = std::map<std::pair<Role::Kind, std::string>, std::string>;

  bool read(const Line& line) {
    for (const Pattern& pattern : definition_.patterns) {
      if (!contains(line.text, pattern.marker)) continue;
      found_.resize(static_cast<std::size_t>(pattern.regex->NumberOfCapturingGroups()) + 1);
      if (pattern.regex->Match({line.text.data(), line.text.size()}, 0, line.text.size(),
                               RE2::UNANCHORED, found_.data(), static_cast<int>(found_.size()))) {
        take(pattern, line);
        return true;
      }
    }
    return false;
  }

  // Warns of a line that has the marker of a pattern with figures, but fits no pattern.
  bool warn_unmatched(const Line& line) {
    const Pattern* missed = nullptr;
    for (const Pattern& pattern : definition_.patterns) {
      if (pattern.has_figures && !pattern.marker.empty() && contains(line.text, pattern.marker))
        missed = &pattern;
    }
    // A heading may well name the tool.
    if (missed == nullptr || line.text.starts_with('#')) return false;
    out_.warn(line.number, "this line has the marker '" + missed->marker +
                               "' but fits no pattern of " + definition_.head.id +
                               ", and was left out");
    if (line.unterminated && !results_.empty())
      result(line.number).invalid("the input ends inside line " + std::to_string(line.number));
    return true;
  }

  std::string_view group(std::size_t index) const {
    return trim({found_[index].data(), found_[index].size()});
  }

  void take(const Pattern& pattern, const Line& line) {
    if (pattern.starts_run) {
      end_run();
      empty_run_ = line.number;
    } else if (summary_line_ != 0) {
      out_.generated_text(summary_line_ + 1);
    }
    if (pattern.starts_run || summary_line_ != 0) summary_line_ = line.number;
    // Of two groups with one name, as in the branches of a choice, the one that matched counts.
    for (const auto& [index, role] : pattern.groups) settings_.erase({role->kind, role->name});
    for (const auto& [index, role] : pattern.groups) {
      const bool is_setting =
          role->kind == Role::Kind::dimension || role->kind == Role::Kind::environment;
      if (is_setting && !group(index).empty())
        settings_[{role->kind, role->name}] =
            role->name == "model" ? model_name(group(index)) : group(index);
    }
    if (!pattern.invalid.empty()) result(line.number).invalid(pattern.invalid);
    for (const auto& [index, role] : pattern.groups) {
      if (role->kind == Role::Kind::metric && !group(index).empty())
        put(pattern, *role, group(index), line);
    }
    take_answer(pattern, line);
  }

  void take_answer(const Pattern& pattern, const Line& line) {
    std::map<std::string_view, std::string_view> parts;
    for (const auto& [part, wanted] : definition_.answer_parts) {
      for (const auto& [index, role] : pattern.groups) {
        if (role == wanted && found_[index].data() != nullptr) parts[part] = group(index);
      }
    }
    if (parts.contains("text"))
      result(line.number)
          .answer({parts["text"], parse_count(parts["tokens"]).value_or(not_measured),
                   parts["prompt"], line.number});
  }

  // A run that started and gave no figure is invalid, or the log's other runs would hide its crash.
  void end_run() {
    if (empty_run_ != 0) result(empty_run_).invalid("it started, and gave no figure");
    results_.clear();
    summarised_.clear();
  }

  void put(const Pattern& pattern, const Role& role, std::string_view text, const Line& line) {
    const double value = figure(role, role, text, line);
    for (const auto& [index, other] : pattern.groups) {
      if (other != role.deviation || group(index).empty()) continue;
      enter_section(line.number);
      // A mean can't be a sample, so a second one is another run.
      if (!summarised_.emplace(settings_, &role).second) {
        results_.erase(settings_);
        std::erase_if(summarised_, [&](const auto& entry) {
          return entry.first == settings_ && entry.second != &role;
        });
      }
      return result(line.number)
          .measure(role.name, {.value = value,
                               .stddev = figure(role, *other, group(index), line),
                               .line = line.number});
    }
    result(line.number).sample(role.name, value, line.number);
  }

  /// In the unit of `metric`. `role` is that or its deviation.
  double figure(const Role& metric, const Role& role, std::string_view text, const Line& line) {
    if (is_cut(role, text, line)) {
      out_.warn(
          line.number,
          "the input ends inside this figure, which was left out. If it is whole, add a line end");
      result(line.number)
          .invalid("the input ends inside its figure at line " + std::to_string(line.number));
      return not_measured;
    }
    previous_[&role] = text;
    const bool has_unit = metric.scales.size() != 1 || !metric.scales.contains("");
    const std::string_view number = has_unit ? text.substr(0, figure_length(text)) : text;
    const auto scale = metric.scales.find(trim(text.substr(number.size())));
    if (scale == metric.scales.end()) {
      out_.warn(line.number, std::string("'").append(text.substr(0, 24)) +
                                 "' is in no unit that has a scale, and was left out");
      require_legible(result(line.number), {text, line.number});
      return not_measured;
    }
    const double value =
        role.whole ? out_.count(number, line.number) : out_.number(number, line.number);
    if (std::isnan(value)) require_legible(result(line.number), {number, line.number});
    // A YAML file can't tie a rate to a count of tokens, so any rate that is nan is invalid.
    if (&role == &metric && role.name.ends_with("_tps") && lowercase(number).ends_with("nan"))
      result(line.number).invalid("its rate at line " + std::to_string(line.number) + " is nan");
    return scale->second * value;
  }

  // Many complete files lack the last line end, so a last figure counts as cut off only if it has
  // fewer digits than the previous one of its group, or is an integer with none before it.
  bool is_cut(const Role& role, std::string_view text, const Line& line) {
    const std::string_view rest =
        line.text.substr(static_cast<std::size_t>(text.data() - line.text.data()) + text.size());
    if (!line.unterminated || !is_among(rest, {"", ".", ","}) || is_letter(text.back()))
      return false;
    const std::string& previous = previous_[&role];
    if (decimals_of(text) > 0) return decimals_of(text) < decimals_of(previous);
    return previous.empty() || decimals_of(previous) > 0 || text.size() < previous.size();
  }

  void enter_section(std::uint64_t line) {
    const std::uint64_t section = out_.section(line);
    if (std::exchange(section_, section) == section) return;
    results_.clear();
    summarised_.clear();
  }

  // Lines under one title with the same settings are the samples of one result.
  Result result(std::uint64_t line) {
    empty_run_ = 0;
    enter_section(line);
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
  std::set<std::pair<Settings, const Role*>> summarised_;
  std::map<const Role*, std::string> previous_;
  std::uint64_t section_ = 0;
  std::uint64_t last_line_ = 0;
  /// The last line that fitted, while nothing has broken the text since a run started. What stands
  /// between two such lines is the tool's, and no title.
  std::uint64_t summary_line_ = 0;
  std::uint64_t empty_run_ = 0;  ///< The start of a run that has no result yet.
};

}  // namespace patterns
