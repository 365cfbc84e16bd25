#include <fmt/format.h>

#include <limits>
#include <set>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "report/common/escapes.hpp"
#include "report/common/grid.hpp"
#include "report/verdict/effects.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {
namespace {

// A comment on GitHub holds 65,536.
constexpr std::size_t comment_bytes = 60'000;
constexpr std::size_t max_unfolded = 25;

std::string prose(std::string_view text) { return markdown_prose(shortened(text, 1500)); }
std::string code(std::string_view text) { return markdown_code(shortened(text, 300)); }
std::string bullet(std::string_view text) { return "- " + prose(text) + "\n"; }

// On one line that starts with the program's name, so nothing in it can close the fence.
std::string fenced(std::span<const std::string> command, std::size_t indent) {
  if (command.empty()) return {};
  return fmt::format("{0}```sh\n{0}{1}\n{0}```\n", std::string(indent, ' '),
                     harmless(shell_line(command)));
}

std::string step_item(const Step& step) {
  return fmt::format("1. {}\n{}", prose(step.text), fenced(step.command, 3));
}

// Text that never grows past its limit. What doesn't fit is left out whole.
class Document {
 public:
  explicit Document(std::size_t limit) : limit_(limit) {}

  void add(std::string_view block) {
    if (block.size() <= room()) text_ += block;
  }

  /// Between `head` and `foot`, as many of the items as fit in `share` of the room.
  void list(std::string_view head, const auto& items, const auto& text_of, std::string_view foot,
            double share) {
    constexpr std::size_t for_the_count = 80;
    const auto most = static_cast<std::size_t>(share * static_cast<double>(room()));
    std::string block(head);
    std::size_t shown = 0;
    for (; shown < items.size(); ++shown) {
      const std::string next = text_of(items[shown]);
      if (block.size() + next.size() + foot.size() + for_the_count > most) break;
      block += next;
    }
    if (shown < items.size())
      block += fmt::format("\n{} more didn't fit. The other kinds of report have them all.\n",
                           items.size() - shown);
    if (!items.empty()) add(block.append(foot));
  }

  std::string text() && { return std::move(text_); }

 private:
  std::size_t room() const { return limit_ - text_.size(); }

  std::size_t limit_;
  std::string text_;
};

constexpr std::string_view table_head =
    "\n| Status | Case | Metric | Baseline | Now | Change | 95% interval | Limit |\n"
    "|---|---|---|--:|--:|--:|--:|---|\n";
constexpr std::string_view fold_end = "\n</details>\n";

std::string fold(std::string_view summary, bool open = false) {
  return fmt::format("\n<details{}><summary>{}</summary>\n", open ? " open" : "", summary);
}

std::string row_of(const Finding& finding, const CaseKeys& keys) {
  const bool whole = !has_figures(finding);
  const auto figure = [&](std::optional<double> value) {
    return value && !whole ? markdown_prose(shortened(quantity_text(*value, finding.unit), 60))
                           : "";
  };
  return fmt::format("| {0}{1}{0} | {2} | {3} | {4} | {5} | {6} | {7} | {8} |\n",
                     finding.blocking ? "**" : "", to_text(finding.status),
                     code(case_name(finding.id, keys)), whole ? "all" : code(finding.metric),
                     figure(finding.baseline), figure(finding.value),
                     finding.change ? percent_text(*finding.change) : "",
                     interval_text(finding.interval), whole ? "" : prose(in_words(finding).limit));
}

// A command that serves several cases is told once.
std::string reason_of(const Findings& effect, const CaseKeys& keys, std::set<std::string>& told) {
  const Finding& finding = *effect.front();
  const std::string rule = rule_of(finding);
  const std::string key = explanation_key(finding);
  const std::string story =
      key.empty() || told.insert(key).second ? story_of(finding) : headline(finding) + ".";
  std::string text =
      fmt::format("- {}: {}{} ({})\n", code(case_name(finding.id, keys)),
                  prose(story + " " + also_text(effect)), rule.empty() ? "" : " Rule " + code(rule),
                  code(to_text(finding.source)));
  for (const Step& step : steps_for(finding)) {
    if (told.insert(shell_line(step.command)).second)
      text += fmt::format("\n  {}\n{}", step.text, fenced(step.command, 2));
  }
  return text;
}

void write_changes(Document& document, const Grid& grid) {
  std::string foot = grid.total.empty() ? "" : markdown_row(grid, grid.total);
  for (const std::string& note : notes_of(grid)) foot += fmt::format("\n{}\n", prose(note));
  document.list(
      markdown_head(grid), grid.rows, [&](const GridRow& row) { return markdown_row(grid, row); },
      foot, 0.3);
}

void write_head(Document& document, const Report& report, const Findings& findings) {
  constexpr std::array signs{"✅", "⚠️", "❌", "🛑"};
  document.add(fmt::format("## {} tokgate: {}\n",
                           signs.at(static_cast<std::size_t>(report.verdict)),
                           uppercase(to_text(report.verdict))));
  const std::string setting = setting_text(report);
  document.add(
      fmt::format("\n{}**{}{}**{}\n",
                  report.undecided.empty() ? "" : "It " + prose(undecided_text(report)) + " ",
                  outcome_text(report, findings),
                  report.warnings.empty() ? "" : "; " + counted(report.warnings.size(), "warning"),
                  setting.empty() ? "" : " (" + prose(setting) + ")"));
  if (report.error) {
    document.add(fmt::format("\n> **Could not judge:** {}\n>\n> **Try:** {}\n",
                             prose(placed(report.error->source(), report.error->what())),
                             prose(report.error->advice())));
  }
}

}  // namespace

std::string markdown_within(const Report& report, std::size_t bytes) {
  const Findings findings = distinct(report);
  Findings failures;
  Findings doubts;
  Findings passes;
  for (const Finding* finding : findings)
    (finding->blocking                    ? failures
     : finding->status < Status::improved ? doubts
                                          : passes)
        .push_back(finding);
  const auto row = [&](const Finding* finding) { return row_of(*finding, report.keys); };
  std::set<std::string> told;
  const auto reason = [&](const Findings& effect) { return reason_of(effect, report.keys, told); };
  std::vector<Findings> effects = effects_of(failures);
  effects.resize(std::min(effects.size(), max_unfolded));
  const Findings worst = mapped(effects, [](const Findings& effect) { return effect.front(); });
  Findings others = failures;
  std::erase_if(others, [&](const Finding* finding) { return contains(worst, finding); });
  const std::vector<Findings> doubted = effects_of(doubts);

  Document document(bytes);
  write_head(document, report, findings);
  const std::optional<Grid> grid = changes_grid(
      report, Figures::values_too, failures.empty() ? 1 : min_cases_in_grid, 2 * max_unfolded);
  if (grid) {
    write_changes(document, *grid);
  } else {
    document.list(
        "\n", report.overall,
        [](const Overall& suite) { return "- Overall: " + prose(overall_text(suite)) + "\n"; }, "",
        0.1);
  }
  document.list(table_head, worst, row, "", 0.6);
  document.list(fmt::format("\n**{}:**\n\n", remedy_title), report.remedy, step_item, "", 0.5);
  document.list(fold("Why", worst.size() <= 5) + "\n", effects, reason, fold_end, 0.5);
  document.list(
      fold(counted(report.warnings.size(), "warning"), report.warnings.size() <= 5) + "\n",
      report.warnings,
      [](const Warning& warning) { return bullet(placed(warning.source, warning.message)); },
      fold_end, 0.3);
  const std::vector<std::string> notes = notes_of(report);
  document.list(fold(counted(notes.size(), "note")) + "\n", notes, bullet, fold_end, 0.3);
  document.list(fold(counted(others.size(), "more failure")).append(table_head), others, row,
                fold_end, doubts.empty() && passes.empty() ? 1 : 0.8);
  document.list(fold(tally(doubts), failures.empty() && doubted.size() <= 5) + "\n", doubted,
                reason, fold_end, passes.empty() ? 1 : 0.8);
  document.list(fold(tally(passes)).append(table_head), passes, row, fold_end, 1);
  return std::move(document).text();
}

std::string markdown_report(const Report& report, const Style& style) {
  return markdown_within(
      report, style.verbose ? std::numeric_limits<std::size_t>::max() / 2 : comment_bytes);
}

}  // namespace tokgate
