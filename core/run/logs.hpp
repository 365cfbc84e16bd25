// The folder for what commands print and write.
#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"

namespace tokgate {

class Logs {
 public:
  /// In a temporary folder, unless `keep` names one. Throws if that has anything in it.
  explicit Logs(const std::string& keep);
  Logs(const Logs&) = delete;
  Logs& operator=(const Logs&) = delete;
  ~Logs();

  const std::string& folder() const { return folder_; }
  /// They outlive this object.
  void keep() { is_kept_ = true; }
  /// Keeps them for a report that isn't a pass, and says where. For a pass, its paths lose the
  /// temporary folder, which means nothing once it is gone.
  void account_for(Report& report);

 private:
  std::string folder_;
  bool is_kept_;
};

bool is_empty_folder(const std::string& path);

/// The end of a log, without secrets.
std::vector<std::string> last_lines(const std::string& log);

}  // namespace tokgate
