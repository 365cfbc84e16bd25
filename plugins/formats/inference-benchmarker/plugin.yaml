tokgate_format: 1
id: inference-benchmarker
version: "@PROJECT_VERSION@"
summary: Hugging Face's inference-benchmarker, as JSON
programs: [inference-benchmarker]
records:
  # A sweep takes its rates from the speed that it measured, so they differ in every run.
  - json: results.*
    has: &has [executor_type, token_throughput_secs]
    only: {../config.benchmark_kind: Sweep}
    unless: &warm_up {id: warmup}
    dimensions:
      ../config.tokenizer: model
      ../config.model_name: model
      ../config.prompt_options.num_tokens: input_len
      ../config.decode_options.num_tokens: output_len
      config.max_vus: concurrency
      $position: position
    metrics: &metrics
      token_throughput_secs: output_tps
      request_rate: request_rps
      successful_requests: requests_ok
      failed_requests: requests_failed
      total_tokens_sent: input_tokens
      total_tokens: output_tokens
      duration_ms: {name: duration_s, scale: 0.001}
      time_to_first_token_ms.{}: ttft_ms
      # It is a mean for each request.
      inter_token_latency_ms.{}: tpot_ms
      e2e_latency_ms.{}: e2e_ms

  - json: results.*
    has: *has
    unless: *warm_up
    dimensions:
      ../config.tokenizer: model
      ../config.model_name: model
      ../config.prompt_options.num_tokens: input_len
      ../config.decode_options.num_tokens: output_len
      config.max_vus: concurrency
      config.rate: request_rate
    metrics: *metrics
