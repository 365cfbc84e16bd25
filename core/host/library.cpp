#include <fmt/format.h>

#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <deque>
#include <filesystem>

#ifdef __ELF__
#include <link.h>
#endif

#include "base/text.hpp"
#include "disk/file.hpp"
#include "host/call.hpp"
#include "host/loading.hpp"
#include "host/plugins.hpp"

namespace tokgate {
namespace {

// dlopen accepts a truncated library, and then reads zeros or dies of SIGBUS.
void require_whole([[maybe_unused]] const std::string& path) {
#ifdef __ELF__
  ElfW(Ehdr) header{};
  File::open(path).read({reinterpret_cast<char*>(&header), sizeof header});
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ehsize != sizeof header) return;
  // Linkers put the table of sections last.
  const std::uintmax_t whole = header.e_shoff + std::uintmax_t{header.e_shnum} * header.e_shentsize;
  const std::uintmax_t size = std::filesystem::file_size(path);
  if (size >= whole) return;
  throw Error({path}, fmt::format("this plugin is cut short: it has {} of {} bytes", size, whole),
              "copy, download or build it again");
#endif
}

const boost::dll::shared_library& opened(const std::string& path) {
  // Unloading gains nothing, and would run a plugin's destructors after the verdict.
  static std::deque<boost::dll::shared_library> libraries;
  try {
    // With lazy binding, a missing symbol would end the process in the middle of a call.
    return libraries.emplace_back(
        path, boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
  } catch (const std::system_error& error) {
    // Boost wraps the loader's message, and adds an error code that means nothing.
    const std::string_view wrapped = sdk::after(error.what(), "dlerror: ");
    std::string_view cause = wrapped.substr(0, wrapped.rfind("): "));
    if (cause.starts_with(path + ": ")) cause.remove_prefix(path.size() + 2);
    throw Error(
        {path},
        fmt::format("it can't be loaded as a plugin: {}", cause.empty() ? error.what() : cause),
        "build it as a shared library for this machine, or take it out of its folder");
  }
}

}  // namespace

Plugin load_library(const std::string& path) {
  require_whole(path);
  std::error_code ignored;
  const std::filesystem::path directory = std::filesystem::current_path(ignored);
  Plugin plugin = run_foreign(path, {}, [&] {
    constexpr const char* entry = "tokgate_plugin_entry";
    const boost::dll::shared_library& library = opened(path);
    if (!library.has(entry)) {
      throw Error({path}, fmt::format("it is no plugin: it doesn't export {}", entry),
                  "define that function where plugin.h is included, or take the library out of "
                  "this folder");
    }
    return described_by(library.get<const tokgate_plugin*()>(entry)(), path);
  });
  if (std::filesystem::current_path(ignored) == directory) return plugin;
  // Relative paths, such as the policy's, still need the old directory.
  std::filesystem::current_path(directory, ignored);
  throw PluginFault(path, {}, "it changed the working directory");
}

std::string installation_prefix() {
  // Through links, so that one in ~/bin still finds its plugins.
  return std::filesystem::canonical(boost::dll::program_location().string())
      .parent_path()
      .parent_path();
}

}  // namespace tokgate
