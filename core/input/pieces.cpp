#include "input/pieces.hpp"

#include "input/bytes.hpp"
#include "input/ci_script.hpp"
#include "input/json_framer.hpp"
#include "input/lines.hpp"
#include "input/table_framer.hpp"

namespace tokgate {

void read_pieces(const std::string& path, PieceSink& sink) {
  File file = File::open(path);
  TableFramer tables(sink);
  JsonFramer json(file.name(), sink);
  ScriptFilter scripts([&](const Line& line) {
    if (json.may_take(line.text)) {
      tables.flush();
      if (json.take(line)) return;
    }
    tables.take(line);
  });
  LineReader lines(file.name(), [&](const Line& line) { scripts.take(line); });
  read_blocks(file, [&](std::string_view block) { lines.feed(block); });
  lines.finish();
  scripts.finish();
  tables.finish();
  json.finish();
}

}  // namespace tokgate
