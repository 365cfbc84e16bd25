#include "host/captions.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tokgate {
namespace {

// The last of `items` that stands at or above `line`.
template <typename Items>
auto* last_at(Items& items, std::uint64_t line) {
  const auto next =
      std::upper_bound(items.begin(), items.end(), line,
                       [](std::uint64_t at, const auto& item) { return at < item.line; });
  return next == items.begin() ? nullptr : &*std::prev(next);
}

template <typename Items>
void erase_from(Items& items, std::uint64_t line) {
  while (!items.empty() && items.back().line >= line) items.pop_back();
}

}  // namespace

bool Captions::take_command(const Line& line, bool hinted) {
  constexpr std::size_t longest_command = 1 << 16;
  const bool continued = is_continued(line.text);
  const std::string_view text = line.text.substr(0, line.text.size() - (continued ? 1 : 0));
  if (unfinished_line_ == 0) {
    if ((!hinted && !continued) || text.size() > longest_command) return false;
    // Its program may come on a later line, behind variables.
    const std::string tried = std::string(text) + (continued ? " -" : "");
    const bool sets_variable =
        continued && !programs_.empty() &&
        parse_command(std::string(text) + " " + programs_.front() + " -", programs_);
    if (!sets_variable && !parse_command(tried, programs_)) return false;
    unfinished_line_ = line.number;
  }
  unfinished_.append(text).append(" ");
  if (!continued || unfinished_.size() > longest_command) end_command();
  return true;
}

void Captions::end_command() {
  if (auto command = parse_command(unfinished_, programs_)) {
    commands_.push_back({std::move(*command), unfinished_line_});
    tentative_ = false;
  }
  previous_ = LineKind::log;
  unfinished_.clear();
  unfinished_line_ = 0;
}

void Captions::take_output(std::uint64_t line) {
  last_output_ = line;
  tentative_ = false;
  previous_ = LineKind::gap;
}

void Captions::take_text(const Line& line) {
  ClassifiedLine text = classify(line.text);
  // The tool's own name says no more than "Output:" does.
  if (std::find(programs_.begin(), programs_.end(), text.title) != programs_.end())
    text.kind = LineKind::gap;
  const bool stands_alone = previous_ == LineKind::gap || previous_ == LineKind::heading ||
                            (previous_ == LineKind::log && text.kind == LineKind::lead_in);
  if (text.kind == LineKind::phrase || text.kind == LineKind::lead_in) {
    if (!stands_alone && previous_ != LineKind::lead_in) text.kind = LineKind::prose;
  }
  previous_ = text.kind;
  if (text.kind == LineKind::gap || text.kind == LineKind::log) return;
  withdraw_title();
  if (text.kind == LineKind::prose) {
    last_prose_ = line.number;
  } else {
    add_title(text, line.number);
  }
}

void Captions::add_title(const ClassifiedLine& text, std::uint64_t line) {
  // Only the last few can still matter, and a huge log must not fill memory with the rest.
  constexpr std::size_t most_titles = 20'000;
  if (titles_.size() == most_titles)
    titles_.erase(titles_.begin(), titles_.begin() + most_titles / 2);
  titles_.push_back({std::string(text.title), line, text.level, text.kind == LineKind::lead_in,
                     last_prose_ > last_output_});
  tentative_ = text.kind != LineKind::heading;
}

void Captions::withdraw_title() {
  if (!std::exchange(tentative_, false)) return;
  last_prose_ = titles_.back().line;
  titles_.pop_back();
}

void Captions::take_result(std::uint64_t line) {
  tentative_ = false;
  if (command_at(line) != nullptr) {
    ShownCommand& command = *last_at(commands_, line);
    if (command.first_result == 0) command.first_result = line;
  }
  last_result_ = std::max(last_result_, line);
}

void Captions::forget_generated(std::uint64_t first_line) {
  tentative_ = false;
  if (first_line == 0 && !commands_.empty() && commands_.back().line > last_result_) {
    first_line = commands_.back().line + 1;
  }
  if (first_line != 0) {
    erase_from(titles_, first_line);
    erase_from(commands_, first_line);
    return;
  }
  // With no sign of where the model began, a title must lead straight to the result.
  const auto fresh = std::partition_point(titles_.begin(), titles_.end(), [&](const Title& title) {
    return title.line <= last_result_;
  });
  const auto doubtful = [&](const Title& title) {
    const bool marked = (title.level > 0 || title.is_lead_in) && !title.after_prose;
    return title.line < last_prose_ || !(marked || is_name(title.text));
  };
  // A phrase that goes is the model's prose, and casts doubt on what stands above it.
  auto kept = titles_.end();
  while (kept != fresh && !doubtful(*std::prev(kept))) --kept;
  titles_.erase(fresh, kept);
}

void Captions::finish() {
  if (unfinished_line_ != 0) end_command();
}

const Title* Captions::title_at(std::uint64_t line) const { return last_at(titles_, line); }

std::string Captions::parent_of(const Title& title) const {
  for (const Title* above = &title; above != titles_.data();) {
    --above;
    if (above->level > 0 && (title.level == 0 || above->level < title.level)) return above->text;
  }
  return {};
}

// A command holds until a title starts something else: any title once it has given a result, or
// one that ranks with the command's own.
const ShownCommand* Captions::command_at(std::uint64_t line) const {
  const ShownCommand* command = last_at(commands_, line);
  const Title* title = title_at(line);
  if (command == nullptr || title == nullptr || title->line < command->line) return command;
  const Title* own = title_at(command->line);
  const bool used = command->first_result != 0 && command->first_result < title->line;
  const bool sibling = own != nullptr && title->level > 0 && title->level <= own->level;
  return used || sibling ? nullptr : command;
}

std::uint64_t Captions::section_at(std::uint64_t line) const {
  const Title* title = title_at(line);
  const ShownCommand* command = last_at(commands_, line);
  return std::max(title == nullptr ? 0 : title->line, command == nullptr ? 0 : command->line);
}

}  // namespace tokgate
