#include "model/selector.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace tokgate {
namespace {

// Backtracks only to the latest star, so the time is at most glob times text. `mark` is told
// where in the text each position of the glob begins.
template <typename Mark>
bool walk(std::string_view glob, std::string_view text, Mark mark) {
  std::size_t g = 0;
  std::size_t t = 0;
  std::size_t star = npos;
  std::size_t resume = 0;
  while (true) {
    mark(g, t);
    if (g < glob.size() && glob[g] == '*') {
      star = g++;
      resume = t;
    } else if (t == text.size()) {
      return g == glob.size();
    } else if (g < glob.size() && (glob[g] == '?' || glob[g] == text[t])) {
      t += glob[g++] == '?' ? first_character(text.substr(t)).size() : 1;
    } else if (star != npos) {
      g = star + 1;
      resume += first_character(text.substr(resume)).size();
      t = resume;
    } else {
      return false;
    }
  }
}

}  // namespace

bool glob_matches(std::string_view glob, std::string_view text) {
  // Every rule is tried on every metric of every case, and most differ at one end.
  const auto differs = [](char wanted, char given) {
    return wanted != given && wanted != '*' && wanted != '?';
  };
  if (!glob.empty() && !text.empty() &&
      (differs(glob.front(), text.front()) || differs(glob.back(), text.back())))
    return false;
  return walk(glob, text, [](std::size_t, std::size_t) {});
}

std::optional<std::vector<std::string>> glob_captures(std::string_view glob,
                                                      std::string_view text) {
  std::vector<std::size_t> starts(glob.size() + 1);
  if (!walk(glob, text, [&](std::size_t g, std::size_t t) { starts[g] = t; })) return std::nullopt;
  std::vector<std::string> captures;
  for (std::size_t g = 0; g < glob.size(); ++g) {
    if (glob[g] == '*' || glob[g] == '?') {
      captures.emplace_back(text.substr(starts[g], starts[g + 1] - starts[g]));
    }
  }
  return captures;
}

bool matches_any(std::span<const std::string> globs, std::string_view text) {
  return std::ranges::any_of(globs,
                             [&](const std::string& glob) { return glob_matches(glob, text); });
}

std::string_view selected_value(const Case& id, std::string_view key) {
  return key == "format" && !id.dimensions.contains(key) ? std::string_view(id.format)
                                                         : field(id.dimensions, key);
}

bool selects(std::span<const Selector> selectors, const Case& id) {
  return std::ranges::all_of(selectors, [&](const Selector& selector) {
    const std::string_view value = selected_value(id, selector.key);
    return std::ranges::any_of(selector.globs, [&](const std::string& glob) {
      return value.empty() ? glob.empty() : glob_matches(glob, value);
    });
  });
}

std::string to_text(std::span<const Selector> selectors) {
  std::vector<std::string> parts;
  for (const Selector& selector : selectors) {
    parts.push_back(selector.key + "=" + sdk::join(selector.globs, " or "));
  }
  return sdk::join(parts, ", ");
}

}  // namespace tokgate
