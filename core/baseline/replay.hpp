// From a baseline's records to the runs that they stand for.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "baseline/record.hpp"
#include "disk/tree.hpp"

namespace tokgate {

/// No repeats, no retired results, and today's names.
std::vector<Record> replay(std::vector<Record> records);

/// The same for a folder, a few runs at a time and oldest first, so that a long history need not
/// be held whole. Before the `recent` newest records, it reads only the first few runs of each
/// level. Throws if there is no record.
void replay_baseline(const std::string& folder, const Tree& tree,
                     const std::function<void(Record)>& take, std::size_t recent = SIZE_MAX);

std::vector<Record> load_baseline(const std::string& folder, const Tree& tree = disk());

}  // namespace tokgate
