# For a shared CI runner, where an unchanged build can be 20% slower from one run to the next.
# It catches breakage and large regressions, and leaves small ones to a quieter machine.
#
# Give `record` and `check` several runs each: the interval then comes from the spread between
# runs, which the deviation printed by one run understates.
version: 1
extends: default
rules:
  - name: token-rates
    metric: "*_tps"
    max_drop: 30%

  - name: latency
    metric: ["*_ms.mean", "*_ms.p50", "*_time_ns"]
    max_rise: 50%

  # These mostly measure the neighbours.
  - name: too-noisy
    metric: ["*_ms.p90", "*_ms.p95", "*_ms.p99", load_ms, decode_retention]
    severity: off

  # Validity, memory, perplexity and accuracy don't depend on the load, and keep their limits.
