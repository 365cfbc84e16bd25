// Pieces of messages that every layer needs.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/ranges.hpp"

namespace tokgate {

/// "did you mean 'x'?" for a likely typo; else the choices, or some of them.
std::string suggest(std::string_view word, std::span<const std::string> choices);

/// The first few, and how many more there are.
std::string some_of(std::span<const std::string> items, std::size_t max_items);
inline std::string some_of(const std::set<std::string>& items, std::size_t max_items) {
  return some_of(std::vector(items.begin(), items.end()), max_items);
}

inline void add_sentence(std::string& text, std::string_view sentence) {
  text.append(text.empty() || sentence.empty() ? "" : " ").append(sentence);
}

/// "1 case", "2 cases".
std::string counted(std::size_t count, std::string_view noun);

/// A figure for people: as many digits as logs print, and no trailing zeros.
std::string figure_text(double value);

/// "13.06 tok/s"; a count or a ratio has no unit to show.
std::string quantity_text(double value, std::string_view unit);

/// A change such as -0.092, as "-9.2%".
std::string percent_text(double change);

/// Both values in quotes; long ones cut down to the words in which they differ.
std::pair<std::string, std::string> contrasted(std::string_view from, std::string_view to);

/// "fa from '0' to '1'".
std::string transition_text(std::string_view key, std::string_view from, std::string_view to);

/// One word for a POSIX shell, whatever it holds.
std::string shell_quoted(std::string_view word);

/// Those words as one line for a shell, and back.
std::string shell_line(std::span<const std::string> words);
std::vector<std::string> shell_words(std::string_view line);

/// A hash cut short as git does, or any other name as it is.
inline std::string short_commit(const std::string& commit) {
  const bool is_hash =
      commit.size() >= 40 && commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? commit.substr(0, 12) : commit;
}

std::vector<std::string> keys_of(const auto& map) {
  return mapped(map, [](const auto& entry) { return std::string(entry.first); });
}

}  // namespace tokgate
