#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "host/plugin.hpp"
#include "input/pieces.hpp"
#include "model/explanation.hpp"

namespace tokgate {

/// Writes down what becomes of each line of one input, for `show --explain`.
class Trace {
 public:
  explicit Trace(Explanation& explanation) : explanation_(explanation) {}

  /// Every line, before it is framed.
  void see(const Line& line);
  void claim(const Plugin& plugin, const tokgate_piece& piece, bool is_muted);
  void count_result(const Plugin& plugin);
  void caption(std::uint64_t line, const char* dimension, std::string_view text);
  /// `plugin` may be null.
  void drop(std::uint64_t line, const Plugin* plugin, std::string_view reason);

  /// For what no plugin claimed. Only what looks like a result is noted.
  void unclaimed(const Line& line, std::span<const Plugin* const> offered_to);
  void unclaimed(const Framing& framing, const tokgate_value& value);
  /// For a line that no plugin was offered.
  void withheld(const Line& line, std::string_view reason);

  /// Each shape of object or row is tried a few times, until one gives a result.
  bool wants_keys(const Plugin& plugin, const std::string& shape);
  void unread(const Plugin& plugin, const std::string& shape, std::span<const std::string> keys);

  /// When all results are counted.
  void finish();

 private:
  std::string text_at(std::uint64_t line) const;
  void drop(LineSpan lines, const Plugin* plugin, std::string_view reason);

  Explanation& explanation_;
  std::deque<HeldLine> recent_;
  std::map<std::pair<std::string, std::string>, std::size_t> drop_of_;
  /// By plugin, its claimed lines with figures, in case it makes nothing of them.
  std::map<std::string, Drop> in_vain_;
  std::map<std::pair<std::string, std::string>, int> tries_left_;
  std::uint64_t unclaimed_header_ = 0;
};

}  // namespace tokgate
