// One file of a baseline. docs/baselines.md describes the format, which releases must keep reading.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"

namespace tokgate {

enum class RecordKind { run, retire };

struct Record {
  RecordKind kind = RecordKind::run;
  std::uint64_t sequence = 0;
  std::string digest{};
  std::string recorded_at{};
  std::string commit{};
  std::string accept{};
  /// As they were read. In a `retire` record, just cases, with hardware and a file name where
  /// only those are meant.
  std::vector<Result> results{};
};

/// Equal for the same figures of the same cases under the same commit, in any order.
std::string content_digest(const Record& record);

std::string to_json(const Record& record);

/// Throws, naming `path`, if the content is damaged or comes from a newer tokgate.
Record parse_record(std::string_view content, const std::string& path);

}  // namespace tokgate
