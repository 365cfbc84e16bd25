#include "policy/load.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "disk/folder.hpp"
#include "policy/parse.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

bool is_bare(const std::string& name) { return name.find_first_of("/.") == std::string::npos; }

Error not_found(const std::string& name, const std::string& path, const Source& from,
                const std::string& shipped_folder) {
  if (!is_bare(name)) {
    if (from.file.empty()) return {{path}, "this policy file doesn't exist", "check the path"};
    return {from, fmt::format("the policy {} doesn't exist", path),
            "give the path from this file's folder"};
  }
  std::vector<std::string> names =
      mapped(list_files(shipped_folder, Depth::flat),
             [](const std::string& file) { return fs::path(file).stem().string(); });
  return {from, fmt::format("'{}' is neither a shipped policy nor a file", name),
          suggest(name, names)};
}

// `chain` has the files that extend this one.
Policy load_extended(const std::string& name, const Source& from, const std::string& shipped_folder,
                     const Tree& tree, std::vector<std::string> chain) {
  // A shipped name comes first, so that a stray file can't stand in for `validity`.
  const std::string shipped = fs::path(shipped_folder) / (name + ".yaml");
  std::error_code ignored;
  const bool is_shipped = is_bare(name) && fs::exists(shipped, ignored);
  const std::string path =
      is_shipped ? shipped : (fs::path(from.file).parent_path() / name).string();
  const Tree& home = is_shipped ? disk() : tree;
  if (!home.has(path)) throw not_found(name, path, from, shipped_folder);
  if (std::ranges::any_of(chain,
                          [&](const std::string& child) { return home.is_same(child, path); })) {
    throw Error(from, fmt::format("extending '{}' leads back to this file", name),
                "extend 'default', or 'none'");
  }
  chain.push_back(path);

  const std::string text = home.read(path, max_policy_mib);
  Policy policy = parse_policy(text, path, [&](const std::string& parent, const Source& source) {
    return load_extended(parent, source, shipped_folder, tree, chain);
  });
  for (Rule& rule : policy.rules) rule.shipped = rule.shipped || is_shipped;
  for (const std::string& plugin : policy.plugins) {
    if (!tree.has(plugin))
      throw Error({path}, fmt::format("its plugin {} doesn't exist", plugin),
                  "give the path from this file's folder");
  }
  if (!is_shipped) policy.files.push_back(path);
  policy.name = name;
  policy.shipped = is_shipped;
  return policy;
}

}  // namespace

Policy load_policy(const std::string& name, const std::string& shipped_folder, const Tree& tree) {
  try {
    return load_extended(name, {}, shipped_folder, tree, {});
  } catch (const Error& error) {
    const Source& at = error.source();
    if (at.file.empty() || at.file.starts_with(shipped_folder)) throw;
    throw Error({tree.name_of(at.file), at.line}, error.what(), error.advice());
  }
}

}  // namespace tokgate
