// The one place that both commands of `ab --output` write to.
#pragma once

#include <string>

namespace tokgate {

class OutputPath {
 public:
  /// Throws if anything is there that would be taken for results. `logs` is their folder.
  OutputPath(const std::string& path, const std::string& logs);

  /// Moves it into `folder`, so that no run can append to an earlier one's results, or pass them
  /// off as its own. Returns its new path; empty if nothing was written.
  std::string move_to(const std::string& folder) const;

 private:
  std::string path_;
  bool was_folder_ = false;  ///< The commands may expect to find it, empty.
};

}  // namespace tokgate
