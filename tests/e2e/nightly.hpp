#pragma once

namespace tokgate::test {

/// Fills the baseline `nightly`. A loss at n5 recovers at n9, and one at n13 stays.
inline constexpr const char* nightly_records = R"(set -e; day=0
for speed in 1 1 1 1 0.92 0.92 0.92 0.92 1 1 1 1 0.96 0.96 0.96 0.96; do
  day=$((day + 1))
  VERSION=0.$((day / 13 + 7)).0 ./sweep.sh 20 $speed 1 4 16 |
    tokgate record - --baseline nightly --commit n$day --date 2026-10-$((day + 10))
done >/dev/null)";

}  // namespace tokgate::test
