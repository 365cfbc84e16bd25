#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/plugins.hpp"
#include "read/collector.hpp"

namespace tokgate {

struct Formats;

struct ReadOptions {
  std::vector<std::string> formats{};  ///< The ids that were chosen, for the error if none reads.
  /// Gets one for each file, also when reading ends with an error.
  std::vector<Explanation>* explanations = nullptr;
  /// Told of each block, perhaps on another thread. `size` is 0 where it isn't known.
  std::function<void(const std::string& file, std::uint64_t done, std::uint64_t size)> progress{};
  /// A file of a folder that is expected to hold no result, and gets no warning for that.
  std::string side_log{};
};

/// Reads RUN arguments. A named file, or a whole folder, that holds no result is an error.
/// So is a folder's file that holds no result, but a crash or the start of a broken JSON object.
Reading read_runs(const std::vector<std::string>& runs, const Formats& formats,
                  const Plugins& plugins, const ReadOptions& options = {});

/// The line of the first sign in a log that a program died, or 0. Its results don't matter.
std::uint64_t fatal_line_in(const std::string& log, const Plugins& plugins);

}  // namespace tokgate
