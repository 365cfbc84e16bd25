#include "cli/places.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/text.hpp"
#include "cli/options.hpp"
#include "policy/load.hpp"

namespace tokgate {

std::vector<PluginPlace> plugin_places(const Arguments& arguments) {
  constexpr const char* path = "TOKGATE_PLUGIN_PATH";
  std::vector<PluginPlace> places{{installation_prefix() + "/" TOKGATE_PLUGIN_DIR, bundled_origin}};
  // An empty entry does not mean the working directory, as it does in PATH.
  for (const std::string_view folder : sdk::split(variable(path), ":")) {
    if (!folder.empty()) places.push_back({std::string(folder), path});
  }
  for (const std::string& folder : arguments.values(option::plugin_dir))
    places.push_back({folder, "--plugin-dir"});
  return places;
}

Policy policy_for(const Arguments& arguments, const Tree& tree) {
  std::string name = arguments.value(option::policy);
  if (name.empty()) name = tree.has(local_policy) ? local_policy : "default";
  Policy policy = load_policy(name, installation_prefix() + "/" TOKGATE_POLICY_DIR, tree);
  if (arguments.has(option::files))
    policy.dimensions.files =
        static_cast<Files>(choice_of(arguments, option::files, {"repeats", "cases"}));
  return policy;
}

std::vector<Warning> overlooked_policies(const Arguments& arguments, const Tree& tree) {
  constexpr const char* misnamed = "tokgate.yml";
  if (arguments.has(option::policy) || tree.has(local_policy) || !tree.has(misnamed)) return {};
  return {{fmt::format("this policy is not used. Rename it to {}, or add --policy {}", local_policy,
                       misnamed),
           {misnamed}}};
}

std::string how_to_name_a_baseline(const Arguments& arguments) {
  if (disk().has(local_policy)) {
    return arguments.has(option::policy)
               ? fmt::format(
                     "add `--baseline DIR`: --policy takes the place of {}, and of the baseline "
                     "that it names",
                     local_policy)
               : fmt::format("add `--baseline DIR`, or `baseline: DIR` to {}", local_policy);
  }
  std::error_code ignored;
  std::filesystem::path up = "..";
  for (auto here = std::filesystem::current_path(ignored); here.has_relative_path();
       here = here.parent_path(), up /= "..") {
    if (disk().has(up / local_policy))
      return fmt::format("add `--policy {}`, or `--baseline DIR`", (up / local_policy).string());
  }
  return "add `--baseline DIR`, or set up a gate here with `tokgate init RUN...`";
}

}  // namespace tokgate
