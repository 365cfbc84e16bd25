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

class Loader {
 public:
  Loader(std::string shipped_folder, const Tree& tree)
      : shipped_folder_(std::move(shipped_folder)), tree_(tree) {}

  Policy load(const std::string& name, const Source& from) {
    // A shipped name comes first, so that a stray file can't stand in for `validity`.
    const bool bare = name.find_first_of("/.") == std::string::npos;
    const std::string shipped = fs::path(shipped_folder_) / (name + ".yaml");
    std::error_code ignored;
    const bool is_shipped = bare && fs::exists(shipped, ignored);
    const std::string path =
        is_shipped ? shipped : (fs::path(from.file).parent_path() / name).string();
    const Tree& tree = is_shipped ? disk() : tree_;
    if (!tree.has(path)) throw not_found(name, path, from, bare);
    if (std::ranges::any_of(chain_,
                            [&](const std::string& child) { return tree.is_same(child, path); })) {
      throw Error(from, fmt::format("extending '{}' leads back to this file", name),
                  "extend 'default', or 'none'");
    }
    chain_.push_back(path);

    const std::string text = tree.read(path, max_policy_mib);
    Policy policy = parse_policy(text, path, [&](const std::string& parent, const Source& source) {
      return load(parent, source);
    });
    for (Rule& rule : policy.rules) rule.shipped = rule.shipped || is_shipped;
    for (const std::string& plugin : policy.plugins) {
      if (!tree_.has(plugin))
        throw Error({path}, fmt::format("its plugin {} doesn't exist", plugin),
                    "give the path from this file's folder");
    }
    if (!is_shipped) policy.files.push_back(path);
    policy.name = name;
    policy.shipped = is_shipped;
    return policy;
  }

 private:
  Error not_found(const std::string& name, const std::string& path, const Source& from,
                  bool bare) const {
    if (!bare) {
      if (from.file.empty()) return {{path}, "this policy file doesn't exist", "check the path"};
      return {from, fmt::format("the policy {} doesn't exist", path),
              "give the path from this file's folder"};
    }
    std::vector<std::string> names =
        mapped(list_files(shipped_folder_, Depth::flat),
               [](const std::string& file) { return fs::path(file).stem().string(); });
    return {from, fmt::format("'{}' is neither a shipped policy nor a file", name),
            suggest(name, names)};
  }

  std::string shipped_folder_;
  const Tree& tree_;
  std::vector<std::string> chain_;
};

}  // namespace

Policy load_policy(const std::string& name, const std::string& shipped_folder, const Tree& tree) {
  try {
    return Loader(shipped_folder, tree).load(name, {});
  } catch (const Error& error) {
    const Source& at = error.source();
    if (at.file.empty() || at.file.starts_with(shipped_folder)) throw;
    throw Error({tree.name_of(at.file), at.line}, error.what(), error.advice());
  }
}

}  // namespace tokgate
