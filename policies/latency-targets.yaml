# Fixed targets for an interactive service. Copy this file and put in your own figures.
#
# `min` and `max` need no baseline:   tokgate check run.log --policy latency-targets --no-baseline
# With a baseline, the limits of `default` apply as well.
version: 1
extends: default
rules:
  # How long someone waits before anything appears.
  - name: first-token
    metric: ttft_ms.p50
    max: 500

  - name: first-token-tail
    metric: ttft_ms.p99
    max: 2000

  # 50 ms a token is 20 tokens a second: faster than people read.
  - name: reading-speed
    metric: tpot_ms.mean
    max: 50

  # A stream that stalls feels broken, even when its mean is good.
  - name: stalls
    metric: itl_ms.p99
    max: 250
    severity: warn

  # A target can hold for some loads only:
  # - {name: first-token-alone, metric: ttft_ms.p99, where: {concurrency: "1"}, max: 300}
