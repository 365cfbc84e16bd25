// The cache of revisions that were checked out and built. Several jobs may share it.
#pragma once

#include <memory>
#include <string>

#include "run/runner.hpp"

namespace tokgate {

/// A finished build. Nothing removes it while this lives.
struct Build {
  std::string directory;
  std::unique_ptr<File> lock;
};

/// From the cache, if this very command has built the commit for this checkout. Throws a
/// CommandError if it doesn't build.
Build build_revision(const std::string& commit, const std::string& command, Runner& runner);

bool is_built(const std::string& commit, const std::string& command, const std::string& root);

struct ClearedBuilds {
  std::string folder;
  std::size_t removed = 0;
  std::size_t in_use = 0;
};

ClearedBuilds clear_builds();

}  // namespace tokgate
