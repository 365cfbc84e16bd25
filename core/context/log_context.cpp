#include "context/log_context.hpp"

#include <iterator>
#include <utility>

#include "base/digest.hpp"
#include "base/ranges.hpp"
#include "context/stable_fields.hpp"

namespace tokgate {
namespace {

// The last of `items` that stands at or above `line`.
template <typename Items>
auto* last_at(Items& items, std::uint64_t line) {
  if (items.empty() || items.back().line <= line) return items.empty() ? nullptr : &items.back();
  const auto next =
      std::upper_bound(items.begin(), items.end(), line,
                       [](std::uint64_t at, const auto& item) { return at < item.line; });
  return next == items.begin() ? nullptr : &*std::prev(next);
}

template <typename Item>
std::uint64_t line_of(const Item* item) {
  return item == nullptr ? 0 : item->line;
}

template <typename Items>
void erase_from(Items& items, std::uint64_t line) {
  while (!items.empty() && items.back().line >= line) items.pop_back();
}

// Only the last few can still matter, and a huge log must not fill memory with the rest.
template <typename Item>
void add_bounded(std::vector<Item>& items, Item item) {
  constexpr std::size_t most = 20'000;
  if (items.size() == most) items.erase(items.begin(), items.begin() + most / 2);
  items.push_back(std::move(item));
}

}  // namespace

bool LogContext::try_command(const Line& line, bool hinted) {
  constexpr std::size_t longest_command = 1 << 16;
  const bool continued = is_continued(line.text);
  const std::string_view text = line.text.substr(0, line.text.size() - (continued ? 1 : 0));
  if (unfinished_line_ == 0) {
    if ((!hinted && !continued) || text.size() > longest_command) return false;
    // Its program may come on a later line, behind variables.
    const std::string tried = std::string(text) + (continued ? " -" : "");
    const bool sets_variable =
        continued && !tools_.programs.empty() &&
        parse_command(std::string(text) + " " + tools_.programs.front() + " -", tools_);
    if (!sets_variable && !parse_command(tried, tools_)) return false;
    unfinished_line_ = line.number;
  }
  unfinished_.append(text).append(" ");
  if (!continued || unfinished_.size() > longest_command) end_command();
  return true;
}

void LogContext::end_command() {
  if (auto command = parse_command(unfinished_, tools_)) {
    commands_.push_back(
        {std::move(*command), unfinished_line_, 0, digest(stable_arguments(unfinished_))});
    tentative_ = false;
  }
  previous_ = LineKind::log;
  after_blank_ = false;
  unfinished_.clear();
  unfinished_line_ = 0;
}

void LogContext::take_output(std::uint64_t line) {
  last_output_ = line;
  after_blank_ = false;
  tentative_ = false;
  previous_ = LineKind::gap;
}

void LogContext::take_text(const Line& line) {
  // Most lines of a long log.
  if (is_stamped_log(line.text)) {
    after_blank_ = false;
    previous_ = LineKind::log;
    return;
  }
  ClassifiedLine text = classify(line.text, tools_);
  // A plugin may read only a part of its tool's summary. The rest must not name the next run.
  const bool follows_output = last_output_ != 0 && line.number == last_output_ + 1;
  if (follows_output && (text.kind == LineKind::phrase || text.kind == LineKind::prose) &&
      !line.text.starts_with('#') && has_measurement(line.text))
    return take_output(line.number);
  // The tool's own name says no more than "Output:" does.
  if (!text.title.empty() && contains(tools_.programs, text.title)) text.kind = LineKind::gap;
  const bool after_blank =
      std::exchange(after_blank_, text.kind == LineKind::gap || text.kind == LineKind::heading);
  if (text.kind == LineKind::tagged) text.kind = after_blank ? LineKind::phrase : LineKind::log;
  const bool after_program = previous_ == LineKind::log || previous_ == LineKind::shell;
  const bool stands_alone = previous_ == LineKind::gap || previous_ == LineKind::heading ||
                            previous_ == LineKind::lead_in ||
                            (after_program && text.kind == LineKind::lead_in);
  if ((text.kind == LineKind::phrase || text.kind == LineKind::lead_in) && !stands_alone)
    text.kind = LineKind::prose;
  previous_ = text.kind;
  if (text.kind == LineKind::shell)
    return add_bounded(shell_lines_, {line.number, digest(line.text)});
  if (text.kind == LineKind::gap || text.kind == LineKind::log) return;
  withdraw_title();
  if (text.kind != LineKind::prose) return add_title(text, line.number);
  last_prose_ = line.number;
  if (after_blank) add_bounded(remarks_, {line.number, digest(line.text)});
}

void LogContext::add_title(const ClassifiedLine& text, std::uint64_t line) {
  add_bounded(titles_, {std::string(text.title), line, text.level, text.kind == LineKind::lead_in,
                        last_prose_ > last_output_});
  tentative_ = text.kind != LineKind::heading;
}

void LogContext::withdraw_title() {
  if (!std::exchange(tentative_, false)) return;
  last_prose_ = titles_.back().line;
  add_bounded(remarks_, {last_prose_, digest(titles_.back().text)});
  titles_.pop_back();
}

void LogContext::take_result(std::uint64_t line) {
  tentative_ = false;
  if (command_at(line) != nullptr) {
    ShownCommand& command = *last_at(commands_, line);
    if (command.first_result == 0) command.first_result = line;
  }
  last_result_ = std::max(last_result_, line);
}

std::uint64_t LogContext::forget_generated(std::uint64_t first_line) {
  tentative_ = false;
  if (first_line == 0 && !commands_.empty() && commands_.back().line > last_result_) {
    first_line = commands_.back().line + 1;
  }
  // Where the start is unknown, any remark since the last result may be the model's.
  erase_from(remarks_, first_line != 0 ? first_line : last_result_ + 1);
  erase_from(shell_lines_, first_line != 0 ? first_line : last_result_ + 1);
  if (first_line != 0) {
    erase_from(titles_, first_line);
    erase_from(commands_, first_line);
    return 0;
  }
  // With no sign of where the model began, a title must lead straight to the result.
  const auto fresh = std::partition_point(titles_.begin(), titles_.end(), [&](const Title& title) {
    return title.line <= last_result_;
  });
  const auto doubtful = [&](const Title& title) {
    const bool marked = (title.level > 0 || title.is_lead_in) && !title.after_prose;
    return title.line < last_prose_ || !(marked || is_name(title.text));
  };
  // A doubtful title is taken for the model's text, and so are the new titles above it.
  auto kept = titles_.end();
  while (kept != fresh && !doubtful(*std::prev(kept))) --kept;
  const bool leads =
      fresh != kept && kept == titles_.end() && fresh->level > 0 && !fresh->after_prose;
  const std::uint64_t heading = leads && last_result_ != 0 ? fresh->line : 0;
  titles_.erase(fresh, kept);
  return heading;
}

void LogContext::finish() {
  if (unfinished_line_ != 0) end_command();
}

const Title* LogContext::title_at(std::uint64_t line) const { return last_at(titles_, line); }

std::vector<std::string> LogContext::parents_of(const Title& title) const {
  std::vector<std::string> parents;
  int level = title.level;
  // Only the last 1000 titles are searched, which bounds the time for a log full of them.
  const Title* const top = &title - std::min<std::ptrdiff_t>(&title - titles_.data(), 1000);
  for (const Title* above = &title; above != top && level != 1;) {
    --above;
    if (above->level == 0 || (level != 0 && above->level >= level)) continue;
    parents.insert(parents.begin(), above->text);
    level = above->level;
  }
  return parents;
}

// Once it has given a result, a command holds until the next title or shell line. Before that,
// only a title that ranks with its own ends it.
const ShownCommand* LogContext::command_at(std::uint64_t line) const {
  const ShownCommand* command = last_at(commands_, line);
  if (command == nullptr) return nullptr;
  const Title* title = title_at(line);
  const Title* own = title_at(command->line);
  const bool used =
      command->first_result != 0 &&
      command->first_result < std::max(line_of(title), line_of(last_at(shell_lines_, line)));
  const bool sibling =
      own != nullptr && title != own && title->level > 0 && title->level <= own->level;
  return used || sibling ? nullptr : command;
}

[[gnu::flatten]] std::uint64_t LogContext::section_at(std::uint64_t line) const {
  return std::max({line_of(title_at(line)), line_of(last_at(commands_, line)),
                   line_of(last_at(remarks_, line))});
}

std::uint64_t LogContext::context_at(std::uint64_t line) const {
  const Title* title = title_at(line);
  const auto since_title = [&](const auto* item) {
    return line_of(item) > line_of(title) ? item->digest : 0;
  };
  return (title == nullptr ? 0 : digest(title->text)) + since_title(last_at(commands_, line)) +
         since_title(last_at(remarks_, line)) + since_title(last_at(shell_lines_, line));
}

}  // namespace tokgate
