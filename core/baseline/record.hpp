// One file of a baseline. docs/baselines.md describes the format, which releases must keep reading.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/date.hpp"
#include "model/origin.hpp"
#include "model/result.hpp"

namespace tokgate {

enum class RecordKind { run, retire, rename };

/// In the order of RecordKind.
inline constexpr std::array<std::string_view, 3> record_kinds{"run", "retire", "rename"};

constexpr std::string_view to_text(RecordKind kind) {
  return record_kinds.at(static_cast<std::size_t>(kind));
}

struct Record {
  RecordKind kind = RecordKind::run;
  std::uint64_t sequence = 0;
  std::string digest{};
  std::string recorded_at{};
  std::string date{};  ///< From --date.
  std::string commit{};
  std::string accept{};
  /// As they were read. In other kinds of record, just cases, with hardware, a file name and
  /// token counts where only those are meant.
  std::vector<Result> results{};
  std::vector<Case> new_names{};  ///< In a `rename` record: one for each of `results`.
  /// The decisions that its folder held when it was made. Older files don't say.
  std::optional<std::vector<std::string>> follows{};
  std::string path{};  ///< Where it was loaded from, as messages name it.
  std::string file{};  ///< The path that its Tree reads. Only load_heads sets it.
};

/// Whether it accepts, retires or renames.
inline bool is_decision(const Record& record) {
  return record.kind != RecordKind::run || !record.accept.empty();
}

/// How later records name it in `follows`.
inline std::string reference_to(const Record& record) {
  return std::to_string(record.sequence) + "-" + record.digest.substr(0, 8);
}

inline Origin origin_of(const Record& record) {
  std::string measured;
  for (const Result& result : record.results)
    measured = std::max(measured, day_in(field(result.environment, "date")));
  if (measured.empty()) measured = day_in(record.recorded_at);
  return {record.sequence,    record.commit, record.accept,
          record.recorded_at, record.path,   record.date.empty() ? measured : record.date};
}

/// Oldest first: by sequence number, then by content. But a decision that was made on a branch
/// takes effect where the branch was merged: after the records that were made without it.
void put_in_order(std::vector<Record>& records);

/// Equal for the same figures of the same cases under the same commit, in any order.
std::string content_digest(const Record& record);

std::string to_json(const Record& record);

/// Throws, naming `path`, if the content is damaged or comes from a newer tokgate.
Record parse_record(std::string_view content, const std::string& path);
/// The same, but without the results of a run, whose damage it may not notice.
Record parse_head(std::string_view content, const std::string& path);

}  // namespace tokgate
