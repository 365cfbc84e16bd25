#include "input/pieces.hpp"

#include "input/ci_notices.hpp"
#include "input/ci_script.hpp"
#include "input/csv_framer.hpp"
#include "input/json_framer.hpp"
#include "input/lines.hpp"
#include "input/markdown_framer.hpp"
#include "input/sql_framer.hpp"

namespace tokgate {

// Each framer keeps its own state, since a tool may print two layouts into one stream.
std::uint64_t read_pieces(const std::string& name, const BlockSource& source, PieceSink& sink) {
  MarkdownFramer markdown(sink);
  CsvFramer csv(sink);
  const LineSink to_tables = [&](const Line& line) {
    if (csv.may_take(line.text)) {
      markdown.flush();
      if (csv.take(line)) return;
    }
    markdown.take(line);
  };
  SqlFramer sql(sink, to_tables);
  JsonFramer json(name, sink);
  ScriptFilter scripts([&](Line line) {
    if (const std::string_view reason = incompleteness(line.text); !reason.empty())
      sink.incomplete(line.number, reason);
    if (json.may_take(line.text)) {
      markdown.flush();
      const std::optional<std::string_view> rest = json.take(line);
      if (!rest) return;
      line.text = *rest;
    }
    if (!sql.may_take(line.text)) return to_tables(line);
    markdown.flush();
    sql.take(line);
  });
  LineReader lines(name, [&](const Line& line) {
    sink.see(line);
    scripts.take(line);
  });
  source([&](std::string_view block) { lines.feed(block); });
  lines.finish();
  scripts.finish();
  sql.finish();
  csv.finish();
  markdown.finish();
  json.finish();
  return lines.count();
}

}  // namespace tokgate
