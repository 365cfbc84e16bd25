// Running the two commands of `ab`, and keeping what they give.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "process/signals.hpp"

namespace tokgate {

struct Variant {
  std::string name;  ///< "base" or "new".
  std::string command;
};

struct RunSettings {
  std::string keep{};    ///< The folder for the logs; a temporary one if empty.
  std::string output{};  ///< The file that the commands write; if empty, they print their results.
  std::optional<Clock::duration> timeout{};
  Clock::time_point budget_end = Clock::time_point::max();
};

class Runner {
 public:
  /// Throws if it would overwrite anything.
  explicit Runner(RunSettings settings);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  /// The path of the run's results. Nothing if Ctrl-C or the budget cut it short. Throws if the
  /// command fails. `occasion` is such as "round-03".
  std::optional<std::string> run(const Variant& variant, const std::string& occasion);

  bool interrupted() const { return signals_.interrupted(); }
  /// Without the temporary folder, which means nothing once it is gone.
  std::string shortened(std::string text) const;
  /// The last lines that the last run printed.
  std::vector<std::string> last_lines() const;

 private:
  std::string collect_output(const std::string& folder) const;

  Signals signals_;
  RunSettings settings_;
  std::string folder_;
  std::string last_log_;
  bool output_was_folder_ = false;  ///< The commands may expect to find it, empty.
};

}  // namespace tokgate
