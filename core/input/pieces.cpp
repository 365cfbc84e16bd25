#include "input/pieces.hpp"

#include <utility>

#include "base/text.hpp"
#include "input/box_framer.hpp"
#include "input/ci_log.hpp"
#include "input/csv_framer.hpp"
#include "input/decoration.hpp"
#include "input/json_framer.hpp"
#include "input/lines.hpp"
#include "input/markdown_framer.hpp"
#include "input/read_ahead.hpp"
#include "input/sql_framer.hpp"

namespace tokgate {
namespace {

// Each framer keeps its own state, since a tool may print two layouts into one stream.
class Framers {
 public:
  Framers(const std::string& name, PieceSink& sink)
      : sink_(sink),
        markdown_(sink),
        box_(sink, markdown_),
        csv_(sink, [this](const Line& line) { frame(line); }),
        sql_(sink, [this](const Line& line) { to_tables(line); }),
        json_(name, sink),
        scripts_([this](const Line& line) { frame(line); }) {}

  void take(const Line& line) {
    sink_.see(line);
    scripts_.may_take(line.text) ? scripts_.take(line) : frame(line);
  }

  void finish() {
    scripts_.finish();
    csv_.finish();
    sql_.finish();
    box_.finish();
    markdown_.finish();
    json_.finish();
  }

 private:
  // A word such as "Before:" in front of a tool's line is its title.
  bool take_side(const Line& line) {
    const std::string_view side = side_in_front(line.text);
    const std::string_view rest = sdk::trim(line.text.substr(side.size()));
    const bool is_output = rest.starts_with('|') || rest.starts_with("{\"") ||
                           (rest.find_first_of("0123456789") != npos && !side.empty() &&
                            (side == side_ || sink_.may_be_output(rest)));
    if (side.empty() || !is_output) return false;
    if (std::exchange(side_, side) != side) {
      std::string name(side);
      std::erase_if(name, [](char c) { return c == '*' || c == ':'; });
      to_tables({"###### " + name, line.number});
    }
    frame_plain({rest, line.number, line.unterminated});
    return true;
  }

  void frame(const Line& line) {
    if (csv_.is_in_quotes()) return csv_.continue_row(line);
    if (!may_name_side(line.text) || !take_side(line)) frame_plain(line);
  }

  void frame_plain(const Line& line) {
    if (const std::string_view reason = incompleteness(line.text); !reason.empty())
      sink_.incomplete(line.number, reason);
    if (!json_.may_take(line.text)) return to_sql(line);
    markdown_.flush();
    if (const std::optional<std::string_view> rest = json_.take(line))
      to_sql({*rest, line.number, line.unterminated});
  }

  void to_sql(const Line& line) {
    if (!sql_.may_take(line.text)) return to_tables(line);
    markdown_.flush();
    sql_.take(line);
  }

  void to_tables(const Line& line) {
    if (csv_.may_take(line.text)) {
      markdown_.flush();
      if (csv_.take(line)) return;
    }
    box_.take(line);
  }

  PieceSink& sink_;
  MarkdownFramer markdown_;
  BoxFramer box_;
  CsvFramer csv_;
  SqlFramer sql_;
  JsonFramer json_;
  ScriptFilter scripts_;
  std::string side_;
};

std::uint64_t read_lines(const std::string& name, const BlockSource& source, LineSink sink) {
  LineReader lines(name, std::move(sink));
  source([&](std::string_view block) { lines.feed(block); });
  lines.finish();
  return lines.count();
}

}  // namespace

void frame_lines(const std::string& name, const std::function<void(const LineSink&)>& produce,
                 PieceSink& sink) {
  Framers framers(name, sink);
  produce([&](const Line& line) { framers.take(line); });
  framers.finish();
}

std::uint64_t read_pieces(const std::string& name, const BlockSource& source, PieceSink& sink,
                          Pace pace) {
  Framers framers(name, sink);
  std::uint64_t count = 0;
  const auto produce = [&](LineBatches& batches) {
    count = read_lines(name, source, [&](const Line& line) {
      Line& copy = batches.add(line);
      // No plugin is offered a line of JSON as a line, so it isn't searched for markers.
      static constexpr Charset json_starts("\"{},");
      copy.is_marked = line.text.empty() || !json_starts.has(line.text.front());
      if (copy.is_marked) copy.marks = sink.marks_in(line.text);
    });
  };
  const auto consume = [&](std::span<const Line> lines) {
    for (const Line& line : lines) framers.take(line);
  };
  if (pace == Pace::in_step || !read_ahead(produce, consume))
    count = read_lines(name, source, [&](const Line& line) { framers.take(line); });
  framers.finish();
  return count;
}

}  // namespace tokgate
