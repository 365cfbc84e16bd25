#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/charset.hpp"
#include "input/large_json.hpp"
#include "input/pieces.hpp"

namespace tokgate {

/// Finds JSON objects among other lines. A top-level array is passed on element by element, so
/// its size doesn't matter, and neither does a missing end.
class JsonFramer {
 public:
  JsonFramer(const std::string& name, PieceSink& sink) : name_(name), sink_(sink), parser_(name) {}

  bool may_take(std::string_view text) const {
    static constexpr Charset first_characters("{[],de");
    return is_open() || (!text.empty() && first_characters.has(text.front()) && may_begin(text));
  }
  /// Returns what is no JSON: the whole line, another stream's text behind an object, or nothing.
  std::optional<std::string_view> take(const Line& line);
  void finish();

 private:
  bool is_open() const { return !brackets_.empty(); }
  bool may_begin(std::string_view text) const;
  bool interrupts(std::string_view text) const;
  bool between_objects(char c, std::uint64_t line);
  /// Scans on in the open object. Returns the length used, or npos at what can't be JSON.
  std::size_t scan(std::string_view text);
  void move_to(std::uint64_t line);
  const std::string& head() const { return large_ ? large_->head() : object_.text; }
  void mend_decimal_commas();
  void spool();
  void emit();
  /// Parses the object and offers it. False only if it is valid and no plugin claims it.
  bool offer(std::uint32_t kind);
  void reset();
  void abandon(std::uint64_t line);
  void report_broken();
  void end_array();

  std::string name_;
  PieceSink& sink_;
  JsonParser parser_;
  JsonText object_;  ///< Of a large one, the end that isn't spooled yet.
  std::unique_ptr<LargeJson> large_;
  std::string brackets_;
  /// Offsets into the object.
  std::vector<std::size_t> decimal_commas_;
  std::size_t commas_ = 0;
  char last_ = 0;
  std::uint64_t first_line_ = 0;
  std::uint64_t last_line_ = 0;
  bool has_key_ = false;
  bool began_inline_ = false;
  std::uint64_t array_line_ = 0;
  bool array_claimed_ = false;
};

}  // namespace tokgate
