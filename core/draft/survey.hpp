// The shapes in a sample: which records it has, and the values of their keys or columns.
#pragma once

#include <string>
#include <vector>

#include "draft/vocabulary.hpp"
#include "model/explanation.hpp"

namespace tokgate {

struct Attribute {
  std::string source;    ///< As a mapping names it.
  std::string groups{};  ///< The keys above it, inside its own record.
  std::string name{};
  std::vector<std::string> values{};  ///< One for each record, and empty where it has none.
  std::size_t items = 0;              ///< A list's length. Its value is its first item.
  bool is_outer = false;
};

struct Shape {
  enum class Kind { json, rows, columns, whole, lines };

  Kind kind;
  std::string path{};
  std::vector<std::string> header{};
  std::vector<Attribute> columns{};
  std::size_t records = 0;
};

/// What starts in the lines of `known` is passed over. A table gives two shapes: as it is, and
/// transposed.
std::vector<Shape> survey(const std::string& path, const std::vector<LineSpan>& known,
                          const Vocabulary& vocabulary);

}  // namespace tokgate
