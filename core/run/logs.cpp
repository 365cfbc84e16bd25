#include "run/logs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <boost/algorithm/string/erase.hpp>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "context/secrets.hpp"
#include "disk/folder.hpp"
#include "disk/tree.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;
using boost::algorithm::erase_all;

std::string temporary_folder() {
  std::error_code error;
  std::string path = fs::temp_directory_path(error) / "tokgate-logs-XXXXXX";
  if (error || ::mkdtemp(path.data()) == nullptr) {
    throw Error("can't make a temporary folder: " +
                    (error ? error.message() : std::generic_category().message(errno)),
                "set TMPDIR to a folder that you can write, or add --keep DIR");
  }
  return path;
}

}  // namespace

Logs::Logs(const std::string& keep)
    : folder_(keep.empty() ? temporary_folder() : keep), is_kept_(!keep.empty()) {
  if (disk().has(folder_) && !is_empty_folder(folder_)) {
    throw Error({folder_}, "--keep would mix new logs with what is here",
                "name a new or an empty folder");
  }
  make_folder(folder_);
}

Logs::~Logs() {
  std::error_code ignored;
  if (!is_kept_) fs::remove_all(folder_, ignored);
}

void Logs::account_for(Report& report) {
  if (report.verdict >= Verdict::fail && !is_empty_folder(folder_)) {
    keep();
    report.notes.emplace_back(fmt::format("The logs are kept in {}.", folder_));
  }
  if (is_kept_) return;
  const std::string prefix = folder_ + "/";
  for (Finding& finding : report.findings) {
    erase_all(finding.source.file, prefix);
    erase_all(finding.baseline_source.file, prefix);
  }
  for (Overall& suite : report.overall) erase_all(suite.finding.source.file, prefix);
  for (Warning& warning : report.warnings) {
    erase_all(warning.source.file, prefix);
    erase_all(warning.message, prefix);
  }
}

bool is_empty_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored)) && fs::is_empty(path, ignored);
}

std::vector<std::string> last_lines(const std::string& log) {
  constexpr std::streamoff max_bytes = 2000;
  constexpr std::size_t max_lines = 10;
  std::ifstream file(log, std::ios::binary | std::ios::ate);
  if (!file) return {};
  const bool is_cut = file.tellg() > max_bytes;
  file.seekg(std::max<std::streamoff>(0, file.tellg() - max_bytes));
  const std::string end{std::istreambuf_iterator<char>(file), {}};
  std::vector<std::string_view> lines = sdk::split(end, "\n");
  // The start of a line says whether its end is a secret.
  if (is_cut && lines.size() > 2) lines.erase(lines.begin());
  std::erase(lines, "");
  return mapped(last_n(lines, max_lines),
                [&](const std::string_view line) { return without_secrets(line); });
}

}  // namespace tokgate
