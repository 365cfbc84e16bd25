# For a shared CI runner, where an unchanged build can be 20% slower from one run to the next.
# It catches breakage and large regressions, and leaves small ones to a quieter machine.
#
# It is for a baseline that is still short. With ten records or more, tokgate knows the runner's
# noise, and `default` catches more. With no baseline at all, use `tokgate ab`.
version: 1
extends: default
rules:
  - name: token-rates
    metric: "*_tps"
    max_drop: 30%
    max_drift: 40%

  - name: latency
    metric: ["*_ms.mean", "*_ms.p50", "*_time_ns"]
    max_rise: 50%
    max_drift: 70%

  # These mostly measure the neighbours.
  - name: too-noisy
    metric: ["*_ms.p90", "*_ms.p95", "*_ms.p99", load_ms, decode_retention]
    severity: off

  # Validity, memory, perplexity and accuracy don't depend on the load, and keep their limits.
