#include "draft/survey.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "input/notebook.hpp"
#include "tokgate/printed.hpp"
#include "tokgate/value.hpp"

namespace tokgate {
namespace {

using sdk::Value;

constexpr std::size_t max_records = 1000;
constexpr std::size_t max_columns = 1000;
constexpr std::size_t max_shapes = 100;

std::string joined(const std::string& path, std::string_view key) {
  return std::string(path).append(path.empty() || key.empty() ? "" : ".").append(key);
}

// Each of `cells` has one value.
void add_record(Shape& shape, const std::vector<Attribute>& cells) {
  if (shape.records == max_records) return;
  for (const Attribute& cell : cells) {
    auto known = std::ranges::find_if(
        shape.columns, [&](const Attribute& column) { return column.source == cell.source; });
    if (known == shape.columns.end() && shape.columns.size() == max_columns) continue;
    if (known == shape.columns.end()) known = shape.columns.insert(known, cell);
    known->values.resize(shape.records);
    known->values.push_back(cell.values.front().substr(0, 200));
  }
  ++shape.records;
  for (Attribute& column : shape.columns) column.values.resize(shape.records);
}

Attribute cell_of(const std::string& groups, std::string_view key, std::string_view text) {
  return {joined(groups, key), groups, std::string(key), {sdk::plain_text(text)}};
}

Shape table_of(Value columns) {
  return {Shape::Kind::rows, "",
          mapped(columns, [](const Value column) { return std::string(column.key()); })};
}

// The table read with its first column as the names of the figures.
Shape transposed(const Shape& table, const Vocabulary& vocabulary) {
  const bool is_whole =
      table.columns.size() == 2 ||
      std::any_of(table.header.begin() + 1, table.header.end(), [&](const std::string& name) {
        return meaning_of(vocabulary.statistics, words_of(name)).has_value();
      });
  Shape shape{is_whole ? Shape::Kind::whole : Shape::Kind::columns, "", table.header};
  // The header keeps the first column, and then only those that are left out below.
  if (!is_whole) shape.header.resize(1);
  std::vector<Attribute> cells;
  for (const Attribute& column : std::span(table.columns).subspan(1)) {
    const std::string words = words_of(column.name);
    if (!is_whole && (words == " " || words == " pct " || vocabulary.is("incidental", words))) {
      shape.header.push_back(column.name);
      continue;
    }
    for (std::size_t row = 0; row < table.records; ++row) {
      const std::string& name = table.columns.front().values[row];
      Attribute& cell = cells.emplace_back(cell_of("", name, column.values[row]));
      if (is_whole) cell.source = joined(name, column.name);
      if (is_whole && !sdk::equal_in_any_case(column.name, "value")) cell.name += " " + column.name;
    }
    if (!is_whole) add_record(shape, std::exchange(cells, {}));
  }
  if (is_whole) add_record(shape, cells);
  return shape;
}

class Surveyor : public PieceSink {
 public:
  Surveyor(std::string name, const std::vector<LineSpan>& known, const Vocabulary& vocabulary)
      : name_(std::move(name)), known_(known), vocabulary_(vocabulary) {}

  void line(const Line& line) override {
    const std::size_t mark = line.text.substr(0, 60).find_first_of(":=");
    if (mark == npos || mark == 0 || is_known(line.number)) return;
    const Attribute cell =
        cell_of("", sdk::trim(line.text.substr(0, mark)), line.text.substr(mark + 1));
    const auto is_same = [&](const Attribute& other) { return other.source == cell.source; };
    if (labelled_.size() < max_columns && std::ranges::none_of(labelled_, is_same))
      labelled_.push_back(cell);
  }

  bool record(const Framing& framing, const tokgate_value& node) override {
    const Value value(&node);
    if (framing.kind == TOKGATE_PIECE_JSON && read_notebook(name_, node, *this)) return true;
    if (is_known(node.line) || framing.kind == TOKGATE_PIECE_LARGE_JSON) return false;
    if (framing.kind == TOKGATE_PIECE_HEADER) return take_header(value, framing.layout);
    if (framing.kind == TOKGATE_PIECE_JSON) take_object(value, "", {}, 0);
    if (framing.kind != TOKGATE_PIECE_ROW) return framing.kind == TOKGATE_PIECE_JSON;
    // Tables in different syntaxes may interleave, so a row finds its own by its columns.
    add_record(shapes_[index_of(table_of(value))], mapped(value, [](const Value cell) {
                 return cell_of("", cell.key(), cell.text());
               }));
    return true;
  }

  void warn(std::uint64_t /*line*/, std::string /*message*/) override {}

  std::vector<Shape> finish() const {
    std::vector<Shape> all;
    for (const Shape& shape : shapes_) {
      all.push_back(shape);
      if (shape.kind == Shape::Kind::rows && shape.columns.size() > 1)
        all.push_back(transposed(shape, vocabulary_));
    }
    add_record(all.emplace_back(Shape{Shape::Kind::lines}), labelled_);
    return all;
  }

 private:
  struct Outer {
    Attribute cell;
    std::size_t depth;  ///< How many objects stand around its own.
  };

  struct Collection {
    Value members;
    std::string path;
    std::size_t depth;
  };

  bool is_known(std::uint64_t line) const {
    return std::ranges::any_of(
        known_, [&](const LineSpan& span) { return span.first <= line && line <= span.last; });
  }

  // Adds the shape if it is new.
  std::size_t index_of(const Shape& wanted) {
    const auto found = std::ranges::find_if(shapes_, [&](const Shape& shape) {
      return shape.kind == wanted.kind && shape.path == wanted.path &&
             shape.header == wanted.header;
    });
    if (found != shapes_.end()) return static_cast<std::size_t>(found - shapes_.begin());
    if (shapes_.size() == max_shapes)
      throw Error({name_}, "it has more than the limit of 100 kinds of table or object",
                  "draft from a part of it");
    shapes_.push_back(wanted);
    return shapes_.size() - 1;
  }

  bool take_header(Value columns, std::string_view layout) {
    const Shape shape = table_of(columns);
    // Any sentence with a comma is tried as a CSV's header.
    const auto is_telling = [&](const std::string& name) {
      return name.size() < 60 &&
             (sdk::equal_in_any_case(name, "metric") || vocabulary_.names_figure(words_of(name)));
    };
    if (layout == "csv" && std::ranges::none_of(shape.header, is_telling)) return false;
    index_of(shape);
    return true;
  }

  static Value example_in(Value member) { return member.is_array() ? *member.begin() : member; }

  // Whether its keys name cases: its members are alike, and not named for what they measure.
  bool is_keyed(Value object) const {
    Value first;
    std::size_t count = 0;
    for (const Value member : object) {
      const Value example = example_in(member);
      if (!example.is_object()) continue;
      if (!first) first = example;
      const std::string words = words_of(member.key());
      std::size_t shared = 0;
      for (const Value key : first) shared += example[key.key()].exists() ? 1U : 0U;
      const bool has_digit = words.find_first_of("0123456789") != npos;
      const bool is_figure = vocabulary_.names_figure(words) &&
                             (!has_digit || meaning_of(vocabulary_.statistics, words));
      if (is_figure || (count < 2 && 2 * shared <= first.size())) return false;
      count += has_digit && object.size() == 1 ? 2U : 1U;
    }
    return count >= 2;
  }

  static std::string wildcard_for(std::string_view key, const std::string& path) {
    std::string name(key.starts_with("by_") || key.starts_with("per_") ? sdk::after(key, "_")
                                                                       : "case");
    if (!std::ranges::all_of(name, sdk::is_alnum)) name = "case";
    const auto taken = std::ranges::count(path, '{');
    return "{" + name + (taken == 0 ? "" : std::to_string(taken + 1)) + "}";
  }

  void flatten(Value object, const std::string& groups, const std::string& path, std::size_t depth,
               std::vector<Attribute>& cells, std::vector<Collection>& collections) const {
    const bool keyed = is_keyed(object);
    const std::string wildcard = wildcard_for(object.key(), path);
    for (const Value member : object) {
      const std::string inner = joined(groups, keyed ? wildcard : member.key());
      if (example_in(member).is_object() && (keyed || member.is_array())) {
        collections.push_back({member, joined(path, inner), depth + 1});
      } else if (member.is_object()) {
        flatten(member, inner, path, depth + 1, cells, collections);
      } else {
        cells.push_back(cell_of(groups, member.key(), example_in(member).text()));
        cells.back().items = member.size();
      }
    }
  }

  void take_object(Value object, const std::string& path, std::vector<Outer> outer,
                   std::size_t depth) {
    const std::size_t index = index_of({Shape::Kind::json, path});
    if (shapes_[index].records == max_records) return;
    std::vector<Attribute> cells;
    std::vector<Collection> collections;
    flatten(object, "", path, depth, cells, collections);
    std::vector<Attribute> all = cells;
    for (const Outer& above : outer) {
      Attribute& cell = all.emplace_back(above.cell);
      cell.is_outer = true;
      for (std::size_t level = above.depth; level < depth; ++level) cell.source.insert(0, "../");
    }
    // The keys that stand for a wildcard tell records apart too.
    if (sdk::contains(path, "{")) all.push_back({"$key", "", "", {keys_}});
    add_record(shapes_[index], all);
    for (Attribute& cell : cells) outer.push_back({std::move(cell), depth});
    for (const Collection& collection : collections) {
      const std::string above = std::exchange(keys_, joined(keys_, collection.members.key()));
      if (collection.members.is_object())
        take_object(collection.members, collection.path, outer, collection.depth);
      for (const Value member : collection.members.is_array() ? collection.members : Value()) {
        if (member.is_object())
          take_object(member, collection.path + ".*", outer, collection.depth);
      }
      keys_ = above;
    }
  }

  std::string name_;
  const std::vector<LineSpan>& known_;
  const Vocabulary& vocabulary_;
  std::vector<Shape> shapes_;
  std::string keys_;
  std::vector<Attribute> labelled_;
};

}  // namespace

std::vector<Shape> survey(const std::string& path, const std::vector<LineSpan>& known,
                          const Vocabulary& vocabulary) {
  File file = File::open(path);
  Surveyor surveyor(file.name(), known, vocabulary);
  read_pieces(
      file.name(), [&](const BlockSink& sink) { read_blocks(file, sink); }, surveyor);
  return surveyor.finish();
}

}  // namespace tokgate
