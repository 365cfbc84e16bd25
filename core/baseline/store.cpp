#include "baseline/store.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <array>
#include <charconv>
#include <ctime>
#include <filesystem>
#include <random>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "baseline/cleaning.hpp"
#include "baseline/thinning.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "disk/writing.hpp"
#include "git/sparse.hpp"

namespace tokgate {
namespace {

std::optional<std::uint64_t> sequence_in_name(const std::string& path) {
  const std::vector<std::string_view> parts = sdk::split(sdk::file_name(path), "-");
  std::uint64_t sequence = 0;
  const std::string digits(parts[0]);
  const char* end = digits.data() + digits.size();
  const bool usual = parts.size() == 3 && parts[0].size() == 6 && parts[1].size() == 8 &&
                     parts[2].size() == 13 &&
                     std::from_chars(digits.data(), end, sequence).ptr == end;
  return usual ? std::optional(sequence) : std::nullopt;
}

// A decision has one of these in its file's name, in place of the digest, so that decisions are
// found without opening every file.
constexpr std::array<std::string_view, 3> decision_tags{"accepted", "retiring", "renaming"};

std::string tag_of(const Record& record) {
  return is_decision(record) ? std::string(decision_tags.at(static_cast<std::size_t>(record.kind)))
                             : record.digest.substr(0, 8);
}

bool may_be_decision(const std::string& path) {
  return !sequence_in_name(path) || std::ranges::any_of(decision_tags, [&](std::string_view tag) {
    return sdk::contains(sdk::file_name(path), tag);
  });
}

// One record that is beyond a limit would make the whole baseline unreadable.
void require_readable(const std::string& content, const std::string& path) {
  constexpr std::size_t surely_within_limits = 16 << 20;
  if (content.size() <= surely_within_limits) return;
  try {
    require_at_most(max_record_mib, content.size(), path);
    parse_record(content, path);
  } catch (const Error& error) {
    throw Error(
        {path},
        fmt::format("nothing was recorded, since it couldn't be read again: {}", error.what()),
        "record it in parts, with --where");
  }
}

Error no_baseline_in(const std::string& folder, const Tree& tree) {
  const Source place{tree.name_of(folder)};
  if (!tree.is_folder(folder) && tree.has(folder)) {
    return {place, "this is a file, and a baseline is a folder",
            is_in_baseline(folder)
                ? "give the folder that holds this record"
                : fmt::format("to hold a run against it, use `tokgate compare {} RUN`",
                              shell_quoted(folder))};
  }
  return {place,
          tree.is_folder(folder) ? "there is no baseline record directly in this folder"
                                 : "there is no baseline folder here",
          fmt::format("check the path, or start it with `tokgate record RUN --baseline {}`",
                      shell_quoted(folder))};
}

}  // namespace

std::vector<std::string> record_files(const std::string& folder, const Tree& tree) {
  std::vector<std::string> files = tree.files_in(folder);
  std::erase_if(files, [](const std::string& file) { return !file.ends_with(".json"); });
  return files;
}

bool is_in_baseline(const std::string& path) {
  if (!path.ends_with(".json")) return false;
  const std::vector<std::string> files =
      record_files(std::filesystem::absolute(path).parent_path());
  return std::ranges::any_of(
      files, [](const std::string& file) { return sequence_in_name(file).has_value(); });
}

Record read_record(const std::string& path, const Tree& tree) {
  return parse_record(tree.read(path, max_record_mib), tree.name_of(path));
}

std::vector<Record> load_heads(const std::string& folder, const Tree& tree) {
  std::vector<Record> records;
  for (const std::string& file : record_files(folder, tree)) {
    records.push_back(parse_head(tree.read(file, max_record_mib), tree.name_of(file)));
    records.back().file = file;
  }
  if (records.empty()) throw no_baseline_in(folder, tree);
  put_in_order(records);
  return records;
}

std::vector<Record> load_records(const std::string& folder, const Tree& tree) {
  std::vector<Record> records = mapped(
      load_heads(folder, tree), [&](const Record& head) { return read_record(head.file, tree); });
  clean_records(records);
  return records;
}

Stored add_record(const std::string& folder, Record record, const Tree& earlier) {
  std::error_code ignored;
  if (std::filesystem::exists(folder, ignored) && !is_folder(folder)) {
    throw Error({folder}, "this is a file, and a baseline is a folder",
                "give --baseline a folder; it is made if need be");
  }
  require_checked_out(folder);
  record.digest = content_digest(record);
  if (record.kind == RecordKind::run) thin_out(record.results);
  record.recorded_at = fmt::format("{:%FT%T}Z", fmt::gmtime(std::time(nullptr)));
  std::vector<std::string> follows;
  std::string repeated;
  const std::vector<std::string> files = record_files(folder, earlier);
  Stored stored{.results = record.results.size(), .is_first = files.empty()};
  for (const std::string& path : files) {
    // From the name where it can, so that recording needn't read a long history.
    const std::string_view name = sdk::file_name(path);
    const bool looks_alike = sdk::contains(name, record.digest.substr(0, 8));
    if (looks_alike && record.commit.empty()) stored.duplicate = path;
    if (!may_be_decision(path) && (record.commit.empty() || !looks_alike)) {
      record.sequence = std::max(record.sequence, sequence_in_name(path).value_or(0));
      continue;
    }
    const Record other = read_record(path, earlier);
    record.sequence = std::max(record.sequence, other.sequence);
    if (is_decision(other)) follows.push_back(reference_to(other));
    if (other.kind == RecordKind::retire) repeated.clear();
    if (!record.commit.empty() && other.digest == record.digest) repeated = other.path;
  }
  if (!repeated.empty()) return {.path = repeated, .results = stored.results, .is_repeat = true};
  record.follows = std::move(follows);

  // The random part keeps parallel jobs and branches from ever choosing one name.
  const std::string name = fmt::format("{:06}-{}-{:08x}.json", ++record.sequence, tag_of(record),
                                       std::random_device()());
  stored.path = std::filesystem::path(folder) / name;
  const std::string content = to_json(record);
  require_readable(content, stored.path);
  replace_file(stored.path, content);
  return stored;
}

}  // namespace tokgate
