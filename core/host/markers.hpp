#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tokgate {

/// Finds, in one pass over a line, which of several lists has a string in it.
class Markers {
 public:
  explicit Markers(const std::vector<std::vector<std::string>>& lists);
  ~Markers();

  /// One flag for each list, valid until the next call.
  const std::vector<bool>& find(std::string_view line);

 private:
  struct Patterns;
  std::unique_ptr<Patterns> patterns_;
  std::vector<std::size_t> list_of_pattern_;
  std::vector<int> matched_;
  std::vector<bool> found_;
};

}  // namespace tokgate
