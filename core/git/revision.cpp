#include "git/revision.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "git/program.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

std::string short_name(std::string_view ref) {
  for (const std::string_view prefix : {"refs/remotes/", "refs/heads/"}) {
    if (ref.starts_with(prefix)) ref.remove_prefix(prefix.size());
  }
  return short_commit(std::string(ref));
}

Error not_fetched(const std::string& ref) {
  const std::string name = short_name(ref);
  const bool is_shallow = is_shallow_clone();
  std::string wanted = name + ":" + name;
  if (ref.find_first_not_of("0123456789abcdef") == npos) wanted = ref;
  if (name.starts_with("origin/"))
    wanted = name.substr(name.find('/') + 1) + ":refs/remotes/" + name;
  if (ref.find_first_of("~^") != npos || sdk::contains(ref, "..")) wanted.clear();
  const char* depth = !is_shallow ? "" : wanted.empty() ? " --unshallow" : " --depth=1";
  return {fmt::format("this {}clone has no commit '{}'", is_shallow ? "shallow " : "", name),
          fmt::format("check the name, or fetch it: git "
                      "fetch{} origin{}",
                      depth, wanted.empty() ? "" : " " + shell_quoted(wanted))};
}

}  // namespace

Revision::Revision(const std::string& ref)
    : name_(short_name(ref)),
      top_(git_line({"rev-parse", "--show-toplevel"})),
      prefix_(git_line({"rev-parse", "--show-prefix"})) {
  if (ref.starts_with('-'))
    throw Error(fmt::format("'{}' is no revision", ref), "name a branch, a tag or a commit");
  const Captured found = capture({"git", "rev-parse", "--verify", "--quiet", ref + "^{commit}"});
  if (!found.succeeded) throw not_fetched(ref);
  commit_ = first_line(found.out);
}

std::optional<std::string> Revision::inside(const std::string& path) const {
  // By the words of the path alone: a change could turn any part of it into a link.
  const fs::path whole = (top_ / prefix_ / path).lexically_normal();
  fs::path start;
  for (const fs::path& part : whole) {
    start /= part;
    if (!is_same_file(start, top_)) continue;
    std::string inner = whole.lexically_relative(start);
    if (inner.ends_with('/')) inner.pop_back();
    return inner == "." ? "" : inner;
  }
  return std::nullopt;
}

void Revision::load(std::span<const std::string> inner_paths) const {
  std::string requests;
  for (const std::string& inner : inner_paths) {
    if (sdk::contains(inner, "\n"))
      throw Error({inner}, "git can't be asked for a name with a line break", "rename it");
    requests += fmt::format("{}:{}\n", commit_, inner);
  }
  const std::string replies = git({"cat-file", "--batch", "--follow-symlinks"}, requests);
  std::string_view rest = replies;
  for (const std::string& inner : inner_paths) {
    // "ID TYPE SIZE", or "PROBLEM SIZE" for a link, each with that many bytes; or "NAME missing".
    const std::string header = first_line(rest);
    rest.remove_prefix(std::min(rest.size(), header.size() + 1));
    const std::vector<std::string_view> words = sdk::split(header, " ");
    Object& object = objects_[inner] = {"missing"};
    if (words.size() < 2 || words.back().empty() || !sdk::is_digit(words.back().front())) continue;
    const std::size_t size = std::stoull(std::string(words.back()));
    object = {std::string(words[words.size() - 2]), std::string(words.front()),
              std::string(rest.substr(0, size))};
    rest.remove_prefix(std::min(rest.size(), size + 1));
  }
}

const Revision::Object& Revision::object_at(const std::string& inner) const {
  if (!objects_.contains(inner)) load({&inner, 1});
  const Object& object = objects_.at(inner);
  if (object.type == "symlink") {
    throw Error(fmt::format("in {}, {} is a link that leads out of the repository", name_, inner),
                "name the place that it leads to: " + object.content);
  }
  return object;
}

bool Revision::has(const std::string& path) const {
  const std::optional<std::string> inner = inside(path);
  return inner ? !sdk::is_among(object_at(*inner).type, {"missing", "notdir"}) : Tree::has(path);
}

bool Revision::is_folder(const std::string& path) const {
  const std::optional<std::string> inner = inside(path);
  return inner ? object_at(*inner).type == "tree" : Tree::is_folder(path);
}

bool Revision::is_same(const std::string& a, const std::string& b) const {
  return covers(a) || covers(b) ? inside(a) == inside(b) : Tree::is_same(a, b);
}

std::vector<std::string> Revision::files_in(const std::string& folder) const {
  const std::optional<std::string> inner = inside(folder);
  if (!inner) return Tree::files_in(folder);
  if (!is_folder(folder)) return {};
  const std::string listing = git({"ls-tree", "-z", "--full-tree", object_at(*inner).id});
  std::vector<std::string> files;
  std::vector<std::string> unread;
  for (const std::string_view entry : sdk::split(listing, {"\0", 1})) {
    const std::string_view name = entry.substr(entry.find('\t') + 1);
    if (!sdk::contains(entry.substr(0, entry.find('\t')), " blob ") || name.starts_with('.'))
      continue;
    files.push_back(fs::path(folder) / name);
    std::string path = fs::path(*inner) / name;
    if (name.ends_with(".json") && !objects_.contains(path)) unread.push_back(std::move(path));
  }
  // Records come by the thousand, and each start of git takes milliseconds.
  if (!unread.empty()) load(unread);
  std::sort(files.begin(), files.end());
  return files;
}

std::string Revision::read(const std::string& path, std::size_t max_mib) const {
  const std::optional<std::string> inner = inside(path);
  if (!inner) return Tree::read(path, max_mib);
  const Object& object = object_at(*inner);
  if (object.type != "blob")
    throw Error({path}, fmt::format("in {} this is no file that can be read", name_),
                "check the path");
  require_at_most(max_mib, object.content.size(), path);
  return object.content;
}

std::string Revision::name_of(const std::string& path) const {
  const std::optional<std::string> inner = inside(path);
  return inner ? name_ + ":" + *inner : path;
}

}  // namespace tokgate
