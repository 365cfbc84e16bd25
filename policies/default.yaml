# What applies with no --policy and no ./tokgate.yaml. To build on it: `extends: default`.
version: 1
extends: validity
on_missing: fail
on_inconclusive: warn
rules:
  # max_drift is measured from the last accepted level, so that small losses can't add up.
  - name: token-rates
    metric: "*_tps"
    max_drop: 5%
    max_drift: 7.5%

  - name: latency
    metric: ["*_ms.mean", "*_ms.p50", "*_time_ns"]
    max_rise: 10%
    max_drift: 10%

  - name: memory
    metric: [vram_mib, ram_mib]
    max_rise: 5%
    max_drift: 7.5%

  # The same text gives nearly the same perplexity every time, so a small rise is real.
  - name: perplexity
    metric: perplexity
    max_rise: 1%
    max_drift: 1.5%

  - name: accuracy
    metric: [accuracy, top_token_agreement]
    max_drop: {absolute: 0.02}
    max_drift: {absolute: 0.03}

  - name: score
    metric: score
    max_drop: 5%
    max_drift: 7.5%

  # It starts near zero, where a share of the baseline would be no limit at all.
  - name: divergence
    metric: kl_divergence
    max_rise: {absolute: 0.01}
    max_drift: {absolute: 0.015}

  # MLPerf's headline where there are no tokens. Other tools round this rate too coarsely.
  - name: sample-rate
    metric: request_rps
    where: {format: mlperf}
    max_drop: 5%
    max_drift: 7.5%

  # Where there is a capacity_tps, token-rates tells of the same loss.
  - name: capacity
    metric: capacity_rps
    unless_measured: capacity_tps
    max_drop: 5%
    max_drift: 7.5%

  # It moves in steps, as requests cross their targets.
  - name: goodput
    metric: goodput_rps
    max_drop: 10%
    max_drift: 15%

  # Tails are noisy, so they fail only at about four times their level. A rule below warns sooner.
  - name: tail-latency
    metric: ["*_ms.p90", "*_ms.p95", "*_ms.p99"]
    max_rise: 290%
    max_drift: 290%

  # Both rates can stay as they were while the whole request takes twice as long.
  - name: overhead
    metric: overhead_ratio
    max_rise: {absolute: 0.1}
    max_drift: {absolute: 0.15}
    explain: More time goes into sampling, or other work outside prefill and decode.

  - name: prompt-cache
    metric: cache_hit_rate
    max_drop: {absolute: 0.2}
    max_drift: {absolute: 0.2}
    explain: Prompts that came from the cache are now processed again, whatever their rate says.

  - name: speculation
    metric: accept_length
    max_drop: 5%
    max_drift: 7.5%

  # About half or double the work in a serving run makes its speed another benchmark's.
  - name: same-workload
    metric: &work [requests_ok, prompt_tokens_per_request, tokens_per_request]
    if_measured: requests_ok
    max_drop: 45%
    max_drift: 45%
    explain: &other-work The two sides did different work, so their speeds may not be comparable.

  - name: same-workload
    metric: *work
    if_measured: requests_ok
    max_rise: 90%
    max_drift: 90%
    explain: *other-work

  # With no count of successes, validity can't tell what share of the requests failed.
  - name: requests-failed
    metric: requests_failed
    unless_measured: [requests_ok, success_ratio]
    max_rise: {absolute: 0}
    max_drift: {absolute: 0}

  # Each must also be too large to be chance, for that number of answers.
  - name: text-quality
    metric: [text_blank, text_nan, text_stuck, text_salad, text_empty, text_looping, text_undecodable]
    max_rise: {absolute: 0.03}
    max_drift: {absolute: 0.03}
    min_count: 3
    explain: More answers are broken in this way than chance explains. Read some of them.

  # Loops lower it, and damaged weights mostly raise it.
  - name: text-repetition
    metric: text_novelty
    max_drop: {absolute: 0.08}
    max_drift: {absolute: 0.08}
    explain: The answers repeat themselves clearly more than the base's do.

  - name: text-repetition
    metric: text_novelty
    max_rise: {absolute: 0.08}
    max_drift: {absolute: 0.08}
    explain: The answers repeat words clearly less than the base's do, as those of a damaged model would.

  # These only warn: the figures are too noisy, or too ambiguous, to stop a merge.
  - name: tail-latency
    metric: ["*_ms.p90", "*_ms.p95", "*_ms.p99"]
    max_rise: 25%
    severity: warn

  - name: same-answers
    metric: output_agreement
    max_drop: {absolute: 0.3}
    severity: warn
    explain: The model's output changed by more than it does from run to run.

  - name: load-time
    metric: load_ms
    max_rise: 50%
    severity: warn

  - name: context-decay
    metric: decode_retention
    max_drop: 10%
    severity: warn
    explain: Decoding slows down more than it did as the context fills.

  - name: same-workload
    metric: [input_tokens, tokens_per_request, requests_ok]
    max_drop: 10%
    max_rise: 10%
    severity: warn
    explain: *other-work

  - name: too-good
    metric: "*_tps"
    max_rise: 100%
    severity: warn
    explain: &too-good A gain this large often means that work was skipped. Check the model's output.

  - name: too-good
    metric: ["*_ms.mean", "*_ms.p50", "*_time_ns"]
    max_drop: 50%
    severity: warn
    explain: *too-good

  # Where a tool prints no count of failures, they show only as fewer successes.
  - name: requests-completed
    metric: requests_ok
    unless_measured: requests_failed
    max_drop: 1%
    max_drift: 1.5%
    explain: Unless fewer requests were sent on purpose, the others failed.
