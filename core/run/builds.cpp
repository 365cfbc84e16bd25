#include "run/builds.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <functional>

#include "base/digest.hpp"
#include "base/wording.hpp"
#include "disk/folder.hpp"
#include "disk/tree.hpp"
#include "disk/writing.hpp"
#include "git/checkout.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

// Enough for a bisection of a thousand commits to be repeated without building.
constexpr std::size_t max_builds = 12;

// An entry is the folder NAME, with `tree` and at last `done` in it, and the file NAME.lock.
constexpr std::string_view lock_suffix = ".lock";

fs::path cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return fs::absolute(cache) / "tokgate/builds";
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home != '\0') return fs::absolute(home) / ".cache/tokgate/builds";
  throw Error("there is no home folder to keep builds in",
              "set XDG_CACHE_HOME to a folder that you can write");
}

// A build may use files of the user's checkout, and its repositories borrow that one's objects.
fs::path entry_for(std::span<const CheckoutPart> parts, const std::string& command,
                   const std::string& root) {
  std::string recipe = command + '\0' + root;
  for (const CheckoutPart& part : parts) recipe += fmt::format("\n{} {}", part.commit, part.path);
  return cache_folder() /
         fmt::format("{}-{:016x}", short_commit(parts.front().commit), digest(recipe));
}

// Null if another job holds it. Whoever removes an entry unlinks its lock too.
std::unique_ptr<File> try_lock(const fs::path& entry, int kind) {
  const std::string path = entry.string().append(lock_suffix);
  auto lock =
      std::make_unique<File>(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), path);
  if (lock->descriptor() < 0) fail_on_file(path, "write it");
  if (::flock(lock->descriptor(), kind | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) fail_on_file(path, "lock it");
    return nullptr;
  }
  struct stat status {};
  if (::fstat(lock->descriptor(), &status) != 0 || status.st_nlink == 0) return nullptr;
  return lock;
}

void erase(const fs::path& entry) {
  remove_file(entry / "done");
  std::error_code error;
  fs::remove_all(entry, error);
  if (error)
    throw Error({entry}, "can't remove this build: " + error.message(), "remove it by hand");
}

// Removes all but the most recently used, as far as nobody uses them.
ClearedBuilds keep_newest(std::size_t count) {
  ClearedBuilds cleared{cache_folder()};
  if (!is_folder(cleared.folder)) return cleared;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> by_age;
  for (const std::string& lock : list_files(cleared.folder, Depth::flat)) {
    if (!lock.ends_with(lock_suffix)) continue;
    const fs::path entry = lock.substr(0, lock.size() - lock_suffix.size());
    std::error_code unfinished;
    by_age.emplace(fs::last_write_time(entry / "done", unfinished), entry);
  }
  std::size_t position = 0;
  for (const auto& [used, entry] : by_age) {
    if (++position <= count) continue;
    const std::unique_ptr<File> lock = try_lock(entry, LOCK_EX);
    ++(lock ? cleared.removed : cleared.in_use);
    if (!lock) continue;
    erase(entry);
    remove_file(lock->name());
  }
  return cleared;
}

void make(const fs::path& entry, std::span<const CheckoutPart> parts, const std::string& command,
          Runner& runner) {
  const std::string name = short_commit(parts.front().commit);
  keep_newest(max_builds - 1);
  erase(entry);
  try {
    runner.announce("checking out " + name, false);
    check_out(parts, entry / "tree");
    runner.build(command, entry / "tree", name);
    replace_file(entry / "done", "");
  } catch (const Error&) {
    erase(entry);
    remove_file(entry.string().append(lock_suffix));
    throw;
  }
}

}  // namespace

Build build_revision(const std::string& commit, const std::string& command, Runner& runner) {
  const std::vector<CheckoutPart> parts = checkout_parts(commit);
  const fs::path entry = entry_for(parts, command, runner.settings().root);
  make_folder(entry.parent_path());
  // A checkout's remote may have a token in its URL.
  std::error_code ignored;
  fs::permissions(entry.parent_path(), fs::perms::owner_all, ignored);
  for (bool has_waited = false;;) {
    if (auto lock = try_lock(entry, LOCK_SH); lock && disk().has(entry / "done")) {
      fs::last_write_time(entry / "done", fs::file_time_type::clock::now(), ignored);
      return {entry / "tree", std::move(lock)};
    }
    if (const auto lock = try_lock(entry, LOCK_EX)) {
      if (!disk().has(entry / "done")) make(entry, parts, command, runner);
      continue;
    }
    if (!std::exchange(has_waited, true))
      runner.announce("waiting for another job's build of " + short_commit(commit), true);
    runner.pause(std::chrono::milliseconds(100));
  }
}

bool is_built(const std::string& commit, const std::string& command, const std::string& root) {
  return disk().has(entry_for(checkout_parts(commit), command, root) / "done");
}

ClearedBuilds clear_builds() { return keep_newest(0); }

}  // namespace tokgate
