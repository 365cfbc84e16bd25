#include "input/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "input/decoration.hpp"
#include "input/limits.hpp"
#include "model/error.hpp"
#include "tokgate/text.hpp"

namespace tokgate {
namespace {

// No early exit, so that the compiler can vectorise it.
bool is_plain_ascii(std::string_view text) {
  unsigned char odd = 0;
  for (const char c : text) odd |= static_cast<unsigned char>(static_cast<signed char>(c) < ' ');
  return odd == 0;
}

}  // namespace

void LineReader::feed(std::string_view block) {
  block = decoder_.decode(block);
  // Bare CRs end lines only in a file that has no LF; elsewhere they come from progress bars.
  seen_line_feed_ = seen_line_feed_ || sdk::contains(block, "\n");
  const char line_end = seen_line_feed_ ? '\n' : '\r';
  for (std::size_t end = 0; (end = block.find(line_end)) != std::string_view::npos;) {
    std::string_view text = block.substr(0, end);
    block.remove_prefix(end + 1);
    if (!partial_.empty()) {
      hold(partial_, text);
      text = partial_;
    }
    rejoin({text, ++number_});
    partial_.clear();
  }
  hold(partial_, block);
}

void LineReader::finish() {
  const bool unterminated = !partial_.empty();
  if (unterminated) rejoin({partial_, ++number_, true});
  release_streams(unterminated);
}

void LineReader::hold(std::string& buffer, std::string_view more) const {
  if (buffer.size() + more.size() > most_line_mib << 20) {
    throw Error({name_, number_ + 1},
                fmt::format("this line is longer than the limit of {} MiB", most_line_mib),
                "check that this is a benchmark's output");
  }
  buffer += more;
}

// GitLab breaks long lines, and continues each in a later line of the same stream.
void LineReader::rejoin(const Line& line) {
  const auto stamped = gitlab_line(line.text);
  if (!stamped) {
    if (!streams_.empty()) release_streams(false);
    return clean(line);
  }
  if (!stamped->continues && streams_.contains(std::string(stamped->stream)))
    release_streams(false);
  HeldLine& held = streams_[std::string(stamped->stream)];
  if (held.number == 0) held.number = line.number;
  hold(held.text, stamped->text);
}

void LineReader::release_streams(bool unterminated) {
  std::vector<Line> lines;
  lines.reserve(streams_.size());
  for (const auto& entry : streams_) lines.push_back(entry.second.line());
  std::sort(lines.begin(), lines.end(),
            [](const Line& a, const Line& b) { return a.number < b.number; });
  if (!lines.empty()) lines.back().unterminated = unterminated;
  for (const Line& line : lines) clean(line);
  streams_.clear();
}

void LineReader::clean(const Line& line) {
  const auto emit = [&](std::string_view text, bool unterminated) {
    sink_({without_prefixes(text), line.number, unterminated});
  };
  if (is_plain_ascii(line.text)) return emit(line.text, line.unterminated);

  // What a progress bar overwrote shares the line's number.
  const std::string text = without_escapes(repaired(line.text));
  const std::vector<std::string_view> parts = sdk::split(text, "\r");
  const bool blank = sdk::trim(text).empty();
  for (const std::string_view& part : parts) {
    const bool last = &part == &parts.back();
    if (!part.empty() || (blank && last))
      emit(last ? part : without_section_mark(part), line.unterminated && last);
  }
}

}  // namespace tokgate
