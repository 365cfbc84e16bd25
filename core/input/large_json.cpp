#include "input/large_json.hpp"

#include <utility>

#include "base/charset.hpp"
#include "input/json_scan.hpp"
#include "input/limits.hpp"

namespace tokgate {
namespace {

constexpr std::size_t slice_bytes = 1 << 18;

}  // namespace

LargeJson::LargeJson(Source start)
    : start_(std::move(start)), file_(File::temporary()), end_{0, start_.line} {}

void LargeJson::append(std::string_view text) {
  static constexpr Charset structure("\"{}[],\n");
  if (end_.offset + text.size() > std::uint64_t{max_large_json_mib} << 20)
    throw too_large(start_, max_large_json_mib);
  if (end_.offset == 0) head_ = text.substr(0, slice_bytes);
  file_.write(text);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (!structure.has(c)) continue;
    const Place at{end_.offset + i, end_.line};
    if (c == '"') {
      i += std::min(string_length(text.substr(i)), text.size()) - 1;
    } else if (c == '\n') {
      ++end_.line;
    } else if (c == ',') {
      take_comma(at);
    } else if (c == '{' || c == '[') {
      open_.push_back({at, c == '['});
    } else {
      close_bracket(at);
    }
  }
  end_.offset += text.size();
}

void LargeJson::take_comma(Place at) {
  Open& open = open_.back();
  const Place& last = open.cuts.empty() ? open.start : open.cuts.back();
  if (open.is_array && at.offset - last.offset >= slice_bytes) open.cuts.push_back(at);
}

void LargeJson::close_bracket(Place at) {
  Open& open = open_.back();
  if (!open.cuts.empty()) {
    open.cuts.insert(open.cuts.begin(), open.start);
    open.cuts.push_back(at);
    long_arrays_.emplace(open.start.offset, std::move(open.cuts));
  }
  open_.pop_back();
}

void LargeJson::add_text(JsonText& json, std::uint64_t from, std::uint64_t to) const {
  if (json.text.size() + (to - from) > max_json_mib << 20) throw too_large(start_, max_json_mib);
  json.text += file_.read_at(from, to - from);
}

JsonText LargeJson::load(Place first, std::uint64_t end) const {
  JsonText json{.first_line = first.line};
  std::uint64_t from = first.offset;
  for (auto inner = long_arrays_.upper_bound(from);
       inner != long_arrays_.end() && inner->first < end; inner = long_arrays_.upper_bound(from)) {
    add_text(json, from, inner->first + 1);
    json.gaps.push_back({json.text.size() - 1, inner->second.back().line, inner->first});
    from = inner->second.back().offset;
  }
  add_text(json, from, end);
  return json;
}

JsonText LargeJson::outline() const { return load({0, start_.line}, end_.offset); }

JsonText LargeJson::whole() const {
  JsonText json{.first_line = start_.line};
  add_text(json, 0, end_.offset);
  return json;
}

const tokgate_value* LargeJson::batch(const tokgate_value& array, std::size_t index) {
  if (array.kind != TOKGATE_VALUE_LONG_ARRAY) return nullptr;
  const auto handle = static_cast<std::uint64_t>(array.number);
  const Cuts& cuts = long_arrays_.at(handle);
  if (index >= cuts.size() - 1) {
    batches_.erase(handle);
    return nullptr;
  }
  auto& [json, parser] = batches_.try_emplace(handle, start_.file).first->second;
  json = load(cuts[index], cuts[index + 1].offset + 1);
  json.text.front() = '[';
  json.text.back() = ']';
  const ParsedJson parsed = parser.parse(json);
  if (parsed.root != nullptr) return parsed.root;
  throw Error({start_.file, parsed.line}, "its JSON is malformed: " + parsed.problem,
              "save the benchmark's output again");
}

}  // namespace tokgate
