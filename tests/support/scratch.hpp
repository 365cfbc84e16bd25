#pragma once

#include <string>
#include <string_view>

namespace tokgate::test {

/// A temporary folder that goes with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::string& folder() const { return folder_; }
  std::string path(std::string_view name) const { return folder_ + "/" + std::string(name); }
  /// Returns the path.
  std::string write(std::string_view name, std::string_view content) const;
  std::string read(std::string_view name) const;

 private:
  std::string folder_;
};

/// The content of a file in tests/data.
std::string data(std::string_view name);

std::string replaced(std::string text, std::string_view from, std::string_view to);

}  // namespace tokgate::test
