#include "report/html/page.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "html_assets.hpp"
#include "report/common/escapes.hpp"

namespace tokgate::html {

std::string document(std::string_view title, std::string_view body_html) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{}</style>
<script>
{}</script>
</head>
<body>
<main>
{}</main>
</body>
</html>
)",
                     xml_text(title), style_sheet, script, body_html);
}

std::string compact(double value) {
  constexpr std::array<std::pair<double, const char*>, 3> steps{
      {{1e12, "T"}, {1e9, "G"}, {1e6, "M"}}};
  for (const auto& [size, letter] : steps) {
    if (std::abs(value) >= size && std::abs(value) < 1000 * size)
      return fmt::format("{:.4g}{}", value / size, letter);
  }
  return figure_text(value);
}

std::string prose(std::string_view text) {
  std::string html = xml_text(text);
  for (std::size_t open = 0, close = 0; (open = html.find('`', open)) != std::string::npos &&
                                        (close = html.find('`', open + 1)) != std::string::npos;)
    html = fmt::format("{}<code>{}</code>{}", html.substr(0, open),
                       html.substr(open + 1, close - open - 1), html.substr(close + 1));
  return html;
}

std::string section(std::string_view title, std::string_view explanation, std::string_view html) {
  if (html.empty()) return {};
  return fmt::format("<section>\n<h2>{}</h2>\n<p class=\"dim\">{}</p>\n{}</section>\n",
                     xml_text(title), xml_text(explanation), html);
}

std::string bullets(std::string_view kind, std::span<const std::string> items) {
  constexpr std::size_t max_unfolded = 6;
  const auto list = [&](std::span<const std::string> some) {
    std::string html;
    for (const std::string& item : some) html += fmt::format("<li>{}</li>\n", prose(item));
    return some.empty() ? "" : fmt::format("<ul class=\"{}\">\n{}</ul>\n", kind, html);
  };
  if (items.size() <= max_unfolded) return list(items);
  return fmt::format("{}<details><summary>{} more</summary>{}</details>\n",
                     list(items.first(max_unfolded)), items.size() - max_unfolded,
                     list(items.subspan(max_unfolded)));
}

std::string warning_list(std::span<const Warning> warnings) {
  std::vector<std::string> items = mapped(
      warnings, [&](const Warning& warning) { return placed(warning.source, warning.message); });
  return bullets("warnings", items);
}

std::string number_cell(std::optional<double> key, std::string_view html) {
  return key ? fmt::format(R"(<td class="number" data-key="{:.9g}">{}</td>)", *key, html)
             : fmt::format(R"(<td class="number">{}</td>)", html);
}

std::string table(std::initializer_list<Column> columns, std::string_view rows_html) {
  if (rows_html.empty()) return {};
  std::string head;
  for (const Column& column : columns)
    head += fmt::format(R"(<th scope="col" class="{}">{}</th>)", column.kind, column.title);
  return fmt::format(
      "<div "
      "class=\"grid\"><table>\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody>\n</table></div>\n",
      head, rows_html);
}

}  // namespace tokgate::html
