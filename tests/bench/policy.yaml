# For `ci/test --bench`.
version: 1
# A change may take a benchmark out.
on_missing: warn
rules:
  - {name: own-speed, metric: real_time_ns, max_rise: 15%}
