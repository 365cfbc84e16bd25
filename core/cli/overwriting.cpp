#include "cli/overwriting.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

// "PASS  2 passed (policy default)", an error, or the listing of `show`.
bool starts_text_report(std::string_view start) {
  const std::string_view first = start.substr(0, start.find('\n'));
  const std::size_t gap = first.find("  ");
  if (gap != npos && sdk::is_among(first.substr(0, gap), {"PASS", "WARN", "FAIL", "ERROR"}))
    return sdk::contains(start, "policy") || sdk::contains(start, " report");
  if (first.starts_with("error: ")) return sdk::contains(start, "\n  try: ");
  return (sdk::contains(first, " result (") || sdk::contains(first, " results (")) &&
         sdk::contains(start, "\nline  ");
}

bool may_be_replaced(std::string_view start, std::string_view command) {
  const std::string_view first = start.substr(0, start.find('\n'));
  if (start.starts_with("{\n  \"schema\": 1,\n  \"verdict\": ")) {
    // A shard's report is what `report` reads. Its own has a count of shards, or no policy.
    return command != "report" || sdk::contains(start, "\n  \"shards\": ") ||
           sdk::contains(start, "\n  \"policy\": null");
  }
  return sdk::is_among(sdk::trim(start), {"", "[]"}) || starts_text_report(start) ||
         (first.starts_with("## ") && sdk::contains(first, " tokgate: ")) ||
         first.starts_with("verdict,status,blocking,") ||
         (first.starts_with("<?xml") && sdk::contains(start, "<testsuites name=\"tokgate\"")) ||
         (first == "[" && sdk::contains(start, R"("check_name": "tokgate/)")) ||
         (first == "<!DOCTYPE html>" &&
          sdk::contains(sdk::before(sdk::after(start, "<title>"), "</title>"), "tokgate"));
}

}  // namespace

bool lies_in(const std::string& file, const std::string& folder) {
  std::error_code ignored;
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  const fs::path inner = resolved(file).lexically_relative(resolved(folder));
  return !folder.empty() && !inner.empty() && *inner.begin() != "..";
}

void require_no_input(const std::string& file, const std::vector<std::string>& inputs,
                      std::string_view command) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return;
  // By the listing, since a link in the folder may lead to it.
  const auto holds_it = [&](const std::string& input) {
    if (!is_folder(input)) return false;
    const std::vector<std::string> files = list_files(input, Depth::recursive);
    return std::ranges::any_of(files,
                               [&](const std::string& other) { return is_same_file(other, file); });
  };
  if (std::ranges::none_of(inputs, holds_it)) return;
  constexpr std::size_t start_bytes = 1 << 14;
  if (may_be_replaced(File::open(file).read_at(0, start_bytes), command)) return;
  throw Error({file}, "a report would overwrite this input", "give the report another name");
}

}  // namespace tokgate
