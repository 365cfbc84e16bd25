// What every use case is told: its plugins, its policy, its baseline, and which cases it is about.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "disk/tree.hpp"
#include "host/plugins.hpp"
#include "policy/policy.hpp"

namespace tokgate {

inline constexpr const char* local_policy = "tokgate.yaml";

/// `size` is 0 where it isn't known.
using ReadProgress =
    std::function<void(const std::string& file, std::uint64_t done, std::uint64_t size)>;

/// An empty field means what leaving out the flag of that name means.
struct SessionOptions {
  std::string policy{};
  std::string baseline{};
  std::string baseline_ref{};
  std::string hardware{};
  std::string machine{};
  std::vector<Selector> where{};
  std::vector<Selector> set{};
  std::optional<Files> files{};
  bool same_output = false;
  std::vector<std::string> formats{};
  std::vector<std::string> plugin_dirs{};
  std::vector<PluginPlace> plugin_places{};  ///< All of them, `plugin_dirs` included.
  std::string shipped_policies{};            ///< Their folder.
  /// Called before each read. What it returns is destroyed when that read ends.
  std::function<ReadProgress()> start_progress{};
};

/// The flags with these names, as words for a command that the user is advised to run.
std::vector<std::string> flags_of(const SessionOptions& options,
                                  std::initializer_list<std::string_view> names);

/// What to try where there is no local policy. `operands` are those that `init` would get.
std::string how_to_get_a_policy(std::string_view operands);

/// What to try when nothing names a baseline.
std::string how_to_name_a_baseline(const SessionOptions& options);

}  // namespace tokgate
