tokgate_format: 1
id: llmperf
version: "@PROJECT_VERSION@"
summary: LLMPerf's summary, and its individual responses
programs: [token_benchmark_ray.py]
# Its inter-token latency and its rate for each request include the first token's wait, so they say
# nothing that e2e_ms doesn't.
records:
  - json: .
    has: [results_num_completed_requests, num_concurrent_requests]
    dimensions:
      model:
      num_concurrent_requests: concurrency
      mean_input_tokens: input_len
      stddev_input_tokens: input_stddev
      mean_output_tokens: output_len
      stddev_output_tokens: output_stddev
      results_num_requests_started: num_prompts
    metrics:
      results_mean_output_throughput_token_per_s: output_tps
      results_num_completed_requests_per_min: {name: request_rps, scale: 0.016666666666666666}
      results_num_completed_requests: requests_ok
      results_number_errors: requests_failed
      results_ttft_s_mean: {name: ttft_ms.mean, scale: 1000}
      results_ttft_s_quantiles_{}: {name: ttft_ms, scale: 1000}
      results_end_to_end_latency_s_mean: {name: e2e_ms.mean, scale: 1000}
      results_end_to_end_latency_s_quantiles_{}: {name: e2e_ms, scale: 1000}
      results_number_input_tokens_mean: prompt_tokens_per_request
      results_number_output_tokens_mean: tokens_per_request

  - json: .
    has: [error_code, inter_token_latency_s, number_total_tokens]
    per_request: true
    failed: error_code
    metrics:
      ttft_s: {name: ttft_ms, scale: 1000, percentiles: true}
      end_to_end_latency_s: {name: e2e_ms, scale: 1000, percentiles: true}
      number_input_tokens: prompt_tokens_per_request
      number_output_tokens: tokens_per_request
