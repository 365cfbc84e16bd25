# For `ci/test --bench`.
version: 1
# A change may take a benchmark out.
on_missing: warn
build: >-
  cmake -S . -B build/release -DTOKGATE_TESTS=ON &&
  cmake --build build/release --target tokgate_bench --parallel "$(getconf _NPROCESSORS_ONLN)"
benchmarks:
  - {name: own, run: build/release/tests/tokgate_bench --benchmark_format=json --benchmark_min_time=0.05 --benchmark_filter=-MB:500}
rules:
  - {name: own-speed, metric: real_time_ns, max_rise: 15%}
