#pragma once

#include <string>

#include "disk/file.hpp"

namespace tokgate {

/// Notices what plugins do to the process while it lives, and keeps their output off the screen.
class MannersWatch {
 public:
  MannersWatch();
  MannersWatch(const MannersWatch&) = delete;
  MannersWatch& operator=(const MannersWatch&) = delete;
  ~MannersWatch();

  /// "it printed ..."; empty if there is nothing to say.
  std::string complaint() const;

 private:
  File output_;
  File printed_;
  std::string locale_;
  std::string directory_;
};

}  // namespace tokgate
