tokgate_format: 1
id: inference-perf
version: "@PROJECT_VERSION@"
summary: inference-perf's reports of a stage or of all
programs: [inference-perf]
records:
  # A stage of fixed concurrency has its count of requests for a rate.
  - json: .
    has: &has [load_summary, successes.latency, failures.count]
    only: load_summary.concurrency
    dimensions: {load_summary.concurrency: concurrency}
    metrics: &metrics
      successes.count: requests_ok
      failures.count: requests_failed
      successes.throughput.output_tokens_per_sec: output_tps
      successes.throughput.input_tokens_per_sec: input_tps
      successes.throughput.total_tokens_per_sec: total_tps
      successes.throughput.requests_per_sec: request_rps
      successes.latency.time_to_first_token.{}: {name: ttft_ms, scale: 1000}
      successes.latency.time_per_output_token.{}: {name: tpot_ms, scale: 1000}
      successes.latency.inter_token_latency.{}: {name: itl_ms, scale: 1000}
      successes.latency.request_latency.{}: {name: e2e_ms, scale: 1000}
      successes.prompt_len.mean: prompt_tokens_per_request
      successes.prompt_tokens.mean: prompt_tokens_per_request
      successes.output_len.mean: tokens_per_request

  - json: .
    has: *has
    dimensions: {load_summary.requested_rate: request_rate}
    metrics: *metrics
