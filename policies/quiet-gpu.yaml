# For a machine that runs nothing but the benchmark, ideally with locked clocks.
# Small changes are real there, so the limits are tight.
#
# Try it on two runs of one unchanged build first. If that fails, the machine isn't this quiet.
version: 1
extends: default
# On a quiet machine a doubtful result is itself a fault worth a look.
on_inconclusive: fail
rules:
  - name: token-rates
    metric: "*_tps"
    max_drop: 2%
    max_drift: 3%

  - name: latency
    metric: ["*_ms.mean", "*_ms.p50", "*_time_ns"]
    max_rise: 4%
    max_drift: 6%

  # Tails are steady enough to gate, with more room than the middle.
  - name: tail-latency
    metric: ["*_ms.p90", "*_ms.p95", "*_ms.p99"]
    max_rise: 15%

  - name: memory
    metric: vram_mib
    max_rise: 2%
    max_drift: 3%

  - name: context-decay
    metric: decode_retention
    max_drop: 5%
