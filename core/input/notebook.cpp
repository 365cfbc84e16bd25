#include "input/notebook.hpp"

#include "input/lines.hpp"
#include "tokgate/value.hpp"

namespace tokgate {
namespace {

using sdk::Value;

// A text is one string, or a list of its lines.
template <typename Visit>
void for_parts(Value text, const Visit& visit) {
  if (text.is_string()) visit(text);
  for (const Value part : text) visit(part);
}

void read_cells(const std::string& name, Value cells, const LineSink& sink) {
  std::uint64_t number = 0;
  LineReader lines(name, [&](const Line& line) { sink({line.text, number}); });
  for (const Value cell : cells) {
    // The source is saved below the output that it gave.
    number = cell.line();
    const bool is_code = cell["cell_type"].text() == "code";
    for_parts(cell["source"], [&](Value part) {
      for (const std::string_view line : sdk::split(part.text(), "\n")) {
        if (line.starts_with(is_code ? '!' : '#'))
          lines.feed((is_code ? "$ " : "#") + std::string(line.substr(1)) + "\n");
      }
    });
    for (const Value output : cell["outputs"]) {
      bool is_open = false;
      for_parts(output["text"].otherwise(output["data"]["text/plain"]), [&](Value part) {
        number = part.line();
        lines.feed(part.text());
        is_open = !part.text().ends_with('\n');
      });
      if (is_open) lines.feed("\n");
      if (!output["ename"]) continue;
      number = output.line();
      lines.feed("Traceback (most recent call last):\n" + std::string(output["ename"].text()) +
                 ": \n");
    }
  }
}

}  // namespace

bool read_notebook(const std::string& name, const tokgate_value& document, PieceSink& sink) {
  const Value notebook(&document);
  if (!notebook["nbformat"] || !notebook["cells"].is_array()) return false;
  frame_lines(
      name, [&](const LineSink& lines) { read_cells(name, notebook["cells"], lines); }, sink);
  return true;
}

}  // namespace tokgate
