#include "read/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <iterator>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "input/limits.hpp"
#include "input/whole_json.hpp"
#include "read/dispatcher.hpp"
#include "read/duplicate_runs.hpp"
#include "read/supplements.hpp"

namespace tokgate {
namespace {

constexpr std::uint64_t worth_a_thread = 1 << 20;

struct NearTheLimit : std::exception {};

Error no_result(const Reading& reading, const Source& end, const Plugins& plugins, bool explains) {
  const char* ran =
      "check that the benchmark ran to its end, and that both its standard output and error were "
      "saved (2>&1)";
  if (!reading.warnings.empty()) {
    const auto damage = std::ranges::find_if(reading.warnings, [&](const Warning& warning) {
      return warning.source.line >= reading.unowned_damage;
    });
    const Warning& first = damage == reading.warnings.end() ? reading.warnings.front() : *damage;
    return {first.source, "no benchmark result could be read: " + first.message, ran};
  }
  if (end.line == 0) return {{end.file}, "it is empty", ran};
  const std::string cause = "the file ends here, and no plugin recognises a benchmark result in it";

  const std::string advice = fmt::format(
      "{}. {}For a format of your own, `tokgate plugin new mine --from {}` drafts a plugin, which "
      "`--plugin-dir mine` loads",
      ran, explains ? "" : "`tokgate show --explain` tells what became of its lines. ",
      shell_quoted(end.file));

  if (plugins.skipped.empty()) return {end, cause, advice};
  const Warning& skipped = plugins.skipped.front();
  return {end, cause,
          fmt::format("look at {}. Also {}", placed(skipped.source, skipped.message), advice)};
}

template <typename T>
void move_to(std::vector<T>& to, std::vector<T>& from) {
  if (to.empty()) return to.swap(from);
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

/// Offers all of `file`, and returns the number of its lines. `offset` follows the reading.
std::uint64_t offer_file(File& file, Dispatcher& dispatcher, const ReadOptions& options,
                         std::atomic<std::uint64_t>& offset) {
  // An explanation quotes lines, so it needs them.
  if (options.explanations == nullptr) {
    if (const std::uint64_t lines = read_whole_json(file, dispatcher)) return lines;
  }
  const std::uint64_t size = file.size().value_or(0);
  const BlockSource source = [&](const BlockSink& sink) {
    read_blocks(file, [&](std::string_view block) {
      offset = file.bytes_read();
      if (options.progress) options.progress(file.name(), file.bytes_read(), size);
      sink(block);
    });
  };
  return read_pieces(file.name(), source, dispatcher,
                     size >= worth_a_thread ? Pace::ahead : Pace::in_step);
}

Reading read_run(const RunFile& run, const Formats& formats, const Plugins& plugins,
                 const ReadOptions& options) {
  File file = File::open(run.path);
  std::optional<Trace> trace;
  if (options.explanations != nullptr)
    trace.emplace(options.explanations->emplace_back(Explanation{file.name()}));
  auto dispatcher = std::make_unique<Dispatcher>(run, formats, trace ? &*trace : nullptr);
  std::atomic<std::uint64_t> offset = 0;
  // Counting results is much cheaper than keeping them. So where the first fifth of a file has a
  // tenth of the limit, the whole is counted first.
  dispatcher->collector().after(max_results / 10, [&] {
    if (!trace && offset > 0 && offset < file.size().value_or(0) / 5) throw NearTheLimit();
  });
  const auto start_again = [&] {
    file.rewind();
    dispatcher = std::make_unique<Dispatcher>(run, formats, nullptr);
  };
  Reading reading;
  try {
    try {
      reading = dispatcher->finish(offer_file(file, *dispatcher, options, offset));
    } catch (const NearTheLimit&) {
      start_again();
      dispatcher->collector().count_only();
      offer_file(file, *dispatcher, options, offset);
      start_again();
      reading = dispatcher->finish(offer_file(file, *dispatcher, options, offset));
    }
  } catch (const std::bad_alloc&) {
    const Source place{file.name(), dispatcher->last_line()};
    const std::size_t results = dispatcher->collector().results();
    dispatcher.reset();
    throw Error(place,
                fmt::format("memory ran out here, with {} read, short of the limit of {}",
                            counted(results, "result"), max_results),
                "split the file, or raise the limit on memory");
  }
  // A folder may hold other files, but its healthy runs must not cover for one that died.
  const bool is_due = run.folder.empty() || reading.unowned_damage != 0;
  if (is_due && reading.results.empty() && !reading.has_muted_results)
    throw no_result(reading, {file.name(), dispatcher->last_line()}, plugins, trace.has_value());
  return reading;
}

void explain_duplicates(const std::vector<Source>& duplicates,
                        std::vector<Explanation>& explanations) {
  for (Explanation& explanation : explanations) {
    Trace trace(explanation);
    for (const Source& duplicate : duplicates) {
      if (duplicate.file == explanation.file)
        trace.drop(duplicate.line, nullptr,
                   "this run was also read in another layout, and counts once");
    }
  }
}

}  // namespace

std::uint64_t fatal_line_in(const std::string& log, const Plugins& plugins) {
  const Formats formats = formats_of(plugins, {}, Unchosen::muted);
  File file = File::open(log);
  Dispatcher dispatcher({log, log, ""}, formats, nullptr);
  std::atomic<std::uint64_t> offset = 0;
  dispatcher.finish(offer_file(file, dispatcher, {}, offset));
  const std::vector<Crashes::Sign>& signs = dispatcher.collector().crashes().signs();
  const auto fatal = std::ranges::find_if(signs, &Crashes::Sign::is_fatal);
  return fatal == signs.end() ? 0 : fatal->line;
}

Reading read_runs(const std::vector<std::string>& runs, const Formats& formats,
                  const Plugins& plugins, const ReadOptions& options) {
  struct Folder {
    bool has_results = false;
    std::vector<std::string> barren;
  };
  Reading all;
  std::map<std::string, Folder> folders;
  for (const RunFile& file : run_files(runs)) {
    Reading reading = read_run(file, formats, plugins, options);
    if (reading.results.empty() && !reading.has_muted_results) {
      if (file.path != options.side_log) folders[file.folder].barren.push_back(file.name);
    } else {
      folders[file.folder].has_results = true;
    }
    all.sets_formats = all.sets_formats || reading.sets_formats;
    move_to(all.results, reading.results);
    move_to(all.warnings, reading.warnings);
  }
  for (const auto& [path, folder] : folders) {
    if (folder.barren.empty()) continue;
    const std::string message =
        fmt::format("no benchmark result in {}: {}", counted(folder.barren.size(), "file"),
                    some_of(folder.barren, 5));
    if (!folder.has_results) throw Error({path}, message, "name one of the files to see why");
    all.warnings.push_back({message, {path}});
  }
  if (all.results.empty() && !options.formats.empty()) {
    throw Error({display_name(runs.front())},
                fmt::format("--format {} finds no result{}", sdk::join(options.formats, ", "),
                            runs.size() > 1 ? ", here or in the other runs" : " here"),
                "leave --format out, and `tokgate show` tells which plugins read it");
  }
  const std::vector<Source> duplicates = merge_duplicate_runs(all.results);
  join_supplements(all.results);
  if (options.explanations != nullptr) explain_duplicates(duplicates, *options.explanations);
  return all;
}

}  // namespace tokgate
