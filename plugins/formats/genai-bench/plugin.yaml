tokgate_format: 1
id: genai-bench
version: "@PROJECT_VERSION@"
summary: genai-bench's JSON of one run
programs: [genai-bench benchmark]
records:
  - json: aggregated_metrics
    has: [num_concurrency, mean_output_throughput_tokens_per_s]
    dimensions: {scenario: scenario, num_concurrency: concurrency, batch_size: batch}
    metrics:
      mean_output_throughput_tokens_per_s: output_tps
      mean_input_throughput_tokens_per_s: input_tps
      mean_total_tokens_throughput_tokens_per_s: total_tps
      requests_per_second: request_rps
      run_duration: duration_s
      num_completed_requests: requests_ok
      num_error_requests: requests_failed
      stats.num_input_tokens.sum: input_tokens
      stats.num_output_tokens.sum: output_tokens
      # Before it had that key, it wrote seconds.
      stats.ttft.{}: {name: ttft_ms, unit_in: ../_time_unit, scale: &time {"": 1000, s: 1000, ms: 1}}
      stats.tpot.{}: {name: tpot_ms, unit_in: ../_time_unit, scale: *time}
      stats.e2e_latency.{}: {name: e2e_ms, unit_in: ../_time_unit, scale: *time}
