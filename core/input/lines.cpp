#include "input/lines.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "input/decoration.hpp"
#include "input/json_scan.hpp"
#include "input/limits.hpp"

namespace tokgate {
namespace {

bool starts_json(std::string_view line) {
  line = sdk::trim(line.substr(line.starts_with("\uFEFF") ? 3 : 0, 16));
  return line.starts_with("{\"") || line.starts_with("[{\"");
}

}  // namespace

void LineReader::feed(std::string_view block) {
  block = decoder_.decode(block);
  // Bare CRs end lines only in a file that has no LF; elsewhere they come from progress bars. So
  // the start is held until an LF comes, or it is too long to be one line.
  seen_line_feed_ = seen_line_feed_ || sdk::contains(block, "\n");
  if (number_ == 0 && partial_.size() + block.size() > max_line_mib << 20)
    split(std::exchange(partial_, {}), '\r');
  split(block, seen_line_feed_ || number_ == 0 ? '\n' : '\r');
}

void LineReader::split(std::string_view block, char line_end) {
  for (;;) {
    const std::size_t plain = plain_length(block);
    const bool ends_there = plain < block.size() && block[plain] == line_end;
    const std::size_t end = ends_there ? plain : block.find(line_end, plain);
    if (end == npos) break;
    const std::string_view text = block.substr(0, end);
    block.remove_prefix(end + 1);
    if (partial_.empty()) {
      const bool is_usual = ends_there && streams_.empty() && !may_be_stamped(text);
      is_usual ? sink_({without_prefixes(text, false), ++number_})
               : rejoin({text, ++number_}, plain);
      continue;
    }
    hold(partial_, text);
    rejoin({partial_, ++number_}, plain_length(partial_));
    partial_.clear();
    searched_ = 0;
  }
  hold(partial_, block);
  pass_on_json();
}

void LineReader::pass_on_json() {
  constexpr std::size_t part_bytes = 1 << 19;
  if (partial_.size() < std::max(part_bytes, 2 * searched_)) return;
  const bool is_json = json_line_ == number_ + 1 || starts_json(partial_);
  const std::string_view part(partial_.data(), is_json ? last_comma(partial_) : 0);
  searched_ = partial_.size();
  if (part.empty() || sdk::contains(part, "\r")) return;
  json_line_ = number_ + 1;
  rejoin({part, json_line_}, plain_length(part));
  partial_.erase(0, part.size());
  searched_ = 0;
}

void LineReader::finish() {
  if (!seen_line_feed_) split(std::exchange(partial_, {}), '\r');
  const bool unterminated = !partial_.empty();
  if (unterminated) rejoin({partial_, ++number_, true}, plain_length(partial_));
  release_streams(unterminated);
}

void LineReader::hold(std::string& buffer, std::string_view more) const {
  if (buffer.size() + more.size() > max_line_mib << 20) {
    throw Error({name_, number_ + 1},
                fmt::format("this line is longer than the limit of {} MiB", max_line_mib),
                "check that this is a benchmark's output");
  }
  buffer += more;
}

// GitLab breaks long lines, and continues each in a later line of the same stream.
void LineReader::rejoin(const Line& line, std::size_t plain) {
  const auto stamped =
      plain == 0 || may_be_stamped(line.text) ? gitlab_line(line.text) : std::nullopt;
  if (!stamped) {
    if (!streams_.empty()) release_streams(false);
    return clean(line, plain);
  }
  if (!stamped->continues && streams_.contains(std::string(stamped->stream)))
    release_streams(false);
  HeldLine& held = streams_[std::string(stamped->stream)];
  if (held.number == 0) held.number = line.number;
  hold(held.text, stamped->text);
}

void LineReader::release_streams(bool unterminated) {
  std::vector<Line> lines =
      mapped(streams_, [&](const auto& entry) { return entry.second.line(); });
  std::ranges::sort(lines, {}, &Line::number);
  if (!lines.empty()) lines.back().unterminated = unterminated;
  for (const Line& line : lines) clean(line, plain_length(line.text));
  streams_.clear();
}

void LineReader::clean(const Line& line, std::size_t plain) {
  if (plain == line.text.size())
    return sink_({without_prefixes(line.text, false), line.number, line.unterminated});
  if (plain + 1 == line.text.size() && line.text.back() == '\r' && !line.unterminated)
    return sink_(
        {without_prefixes(without_section_mark(sdk::trim(line.text)), false), line.number});

  // What a progress bar overwrote shares the line's number.
  const std::string text = without_escapes(normalised(line.text));
  const std::vector<std::string_view> parts = sdk::split(text, "\r");
  const bool blank = sdk::trim(text).empty();
  for (const std::string_view& part : parts) {
    const bool last = &part == &parts.back();
    if (part.empty() && !(blank && last)) continue;
    const std::string_view bare = without_prefixes(last ? part : without_section_mark(part), true);
    sink_({bare, line.number, line.unterminated && last, tabs_before(bare, text)});
  }
}

}  // namespace tokgate
