// Small extensions of the SDK that several formats use.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "tokgate/block.hpp"
#include "tokgate/requests.hpp"

namespace tokgate::sdk {

using Texts = std::initializer_list<std::string_view>;

inline bool contains_any(std::string_view text, Texts parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](std::string_view part) { return contains(text, part); });
}

/// scan() with the first of `patterns` that matches.
template <std::size_t N>
std::optional<std::array<std::string_view, N>> scan_any(std::string_view text, Texts patterns) {
  for (const std::string_view pattern : patterns) {
    if (const auto figures = scan<N>(text, pattern)) return figures;
  }
  return std::nullopt;
}

/// The cell of the first of `labels` that the block has, for a label that a tool has renamed.
inline Cell first_cell(const Block& block, Texts labels) {
  for (const std::string_view label : labels) {
    if (const Cell found = block[label]) return found;
  }
  return {};
}

inline void mark_unprinted(const Result& result, Texts metric_globs) {
  for (const std::string_view glob : metric_globs) result.unprinted(glob);
}

/// Counts a failure of `model`. Unlike RequestLog::fail, it begins a result if there is none yet.
inline void fail_request(RequestLog& requests, std::uint64_t line, std::string_view model,
                         std::string_view message = "this request failed") {
  requests.result(line, model);
  requests.fail(line, message);
}

}  // namespace tokgate::sdk
