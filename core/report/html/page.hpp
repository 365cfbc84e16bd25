// The frame and the parts that all HTML pages share. Arguments named `html` are not escaped.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace tokgate::html {

/// One file, with its style and its script inside.
std::string document(std::string_view title, std::string_view body_html);

/// A figure that fits a column or an axis: "1.25M".
std::string compact(double value);

/// A message, with what it has between backticks as code.
std::string prose(std::string_view text);

std::string section(std::string_view title, std::string_view explanation, std::string_view html);

/// Empty if there are no items.
std::string bullets(std::string_view kind, std::span<const std::string> items);
std::string warning_list(std::span<const Warning> warnings);

struct Column {
  std::string_view title;
  std::string_view kind;  ///< Its class in the style sheet. A "plot" can't be sorted by.
};

/// A cell that sorts by `key`; without one it comes last.
std::string number_cell(std::optional<double> key, std::string_view html);

/// The script adds sorting, paging and filters: by text, and by each row's `data-status`.
std::string table(std::initializer_list<Column> columns, std::string_view rows_html);

}  // namespace tokgate::html
