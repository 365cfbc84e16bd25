// A baseline on disk: a folder to which each record adds one file.
#pragma once

#include <string>
#include <vector>

#include "baseline/record.hpp"
#include "disk/tree.hpp"

namespace tokgate {

inline constexpr std::size_t max_record_mib = 512;

std::vector<std::string> record_files(const std::string& folder, const Tree& tree = disk());

/// Whether a file at `path` would be taken for a record of a baseline.
bool is_in_baseline(const std::string& path);

/// Every record, oldest first. Throws if there is none.
std::vector<Record> load_records(const std::string& folder, const Tree& tree = disk());

/// The same records, but runs come without their results.
std::vector<Record> load_heads(const std::string& folder, const Tree& tree);
Record read_record(const std::string& path, const Tree& tree);

struct Stored {
  std::string path{};
  std::size_t results = 0;  ///< Fewer than were given, if they were thinned out.
  bool is_repeat = false;   ///< That file already held the same results of the same commit.
  bool is_first = false;
  std::string duplicate{};  ///< An earlier record with the same figures, where no commit was given.
};

/// Gives the record its sequence number, digest and time, and adds its file on disk, atomically.
/// It comes after the records that the folder has in `earlier`.
Stored add_record(const std::string& folder, Record record, const Tree& earlier = disk());

}  // namespace tokgate
