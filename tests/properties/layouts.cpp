#include "properties/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "disk/file.hpp"
#include "properties/property.hpp"
#include "support/scratch.hpp"
#include "tokgate/number.hpp"

namespace tokgate::test {
namespace {

constexpr const char* folder = SOURCE_DIR "/tests/properties/layouts/";

double draw_figure(char kind) {
  if (kind == '#') return static_cast<double>(draw(16, 99'999));
  if (kind == '%') return static_cast<double>(draw(0, 10'000)) / 10'000;
  return static_cast<double>(draw(101, 9'999'999)) / 100;
}

// With at least two decimals, as tools print them, unless the unit is too small for any.
std::string printed(double value, double factor) {
  std::string text = fmt::format("{:.{}f}", value * factor,
                                 factor >= 1e6 ? 0
                                 : factor < 1  ? 12
                                               : 4);
  while (sdk::decimals_of(text) > 2 && text.ends_with('0')) text.pop_back();
  return text;
}

// The run's number keeps any two runs apart.
std::string draw_name(char kind, int number) {
  constexpr std::array words{"small", "org/Model-7B", "llama 8B Q4_K - Medium", "v1.5_q8"};
  if (kind == '@') return std::to_string(draw(1, 9999) * 10 + number);
  return fmt::format("{}-{}", words.at(static_cast<std::size_t>(draw(0, words.size() - 1))),
                     number);
}

std::string expand(std::string_view mark, MadeRun& run, Result& shown) {
  const char kind = mark.front();
  if (kind == '?') return printed(draw_figure(kind), 1);
  if (!sdk::is_letter(kind)) mark.remove_prefix(1);
  const std::string name(mark.substr(0, mark.find_first_of("=*")));
  if (kind == '@' || kind == '\'') {
    if (!run.names.contains(name)) run.names[name] = draw_name(kind, run.number);
    const std::string pattern(sdk::contains(mark, "=") ? sdk::after(mark, "=") : "#");
    shown.id.dimensions[name] = replaced(pattern, "#", run.names[name]);
    return run.names[name];
  }
  if (!run.figures.contains(name)) run.figures[name] = draw_figure(kind);
  const double value = shown.metrics[name].value = run.figures[name];
  return kind == '#' ? sdk::spell(value)
                     : printed(value, sdk::parse_plain(sdk::after(mark, "*")).value_or(1));
}

std::string fill(std::string_view part, MadeRun& run, Result& shown, bool last) {
  std::string text;
  for (std::size_t at = 0; (at = part.find("${")) != std::string_view::npos;) {
    const std::size_t end = part.find('}', at);
    const std::string_view mark = part.substr(at + 2, end - at - 2);
    text.append(part.substr(0, at))
        .append(mark != "," ? expand(mark, run, shown)
                : last      ? ""
                            : ",");
    part.remove_prefix(end + 1);
  }
  return text.append(part);
}

}  // namespace

const std::vector<std::string>& layout_names() {
  static const std::vector<std::string> sorted = [] {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
      names.push_back(entry.path().filename());
    std::erase(names, "README.md");
    std::sort(names.begin(), names.end());
    return names;
  }();
  return sorted;
}

std::vector<MadeRun> made_runs() {
  std::vector<MadeRun> runs(static_cast<std::size_t>(draw(1, 4)));
  for (std::size_t i = 0; i < runs.size(); ++i) runs[i].number = static_cast<int>(i);
  return runs;
}

Rendered render(const std::string& layout, std::vector<MadeRun>& runs) {
  const std::string source = read_file(folder + layout, 1);
  const std::string_view whole = source;
  const std::size_t open = whole.find("<<<\n");
  const std::size_t close = whole.find(">>>\n");
  Result outside;
  Rendered rendered{fill(whole.substr(0, open), runs.front(), outside, false), {}};
  for (MadeRun& run : runs) {
    Result& shown = rendered.results.emplace_back();
    shown.id.format = sdk::before(layout, ".");
    rendered.text +=
        fill(whole.substr(open + 4, close - open - 4), run, shown, &run == &runs.back());
  }
  rendered.text += fill(whole.substr(close + 4), runs.front(), outside, false);
  return rendered;
}

}  // namespace tokgate::test
