tokgate_format: 1
id: optimum-benchmark
version: "@PROJECT_VERSION@"
summary: optimum-benchmark's benchmark.json
programs: [optimum-benchmark]
# The unit of its prefill throughput has changed, so the prefill's latency stands for it.
records:
  - json: report
    has: [../config.backend.name, ../config.launcher, "*.efficiency"]
    dimensions:
      ../config.name: name
      ../config.backend.model: model
      ../config.backend.name: backend
      ../config.backend.task: task
      ../config.backend.device: device
      ../config.backend.torch_dtype: dtype
      ../config.backend.quantization_scheme: quantization
      ../config.backend.attn_implementation: attention
      ../config.backend.torch_compile: compile
      ../config.scenario.input_shapes.batch_size: batch
      ../config.scenario.input_shapes.sequence_length: input_len
      ../config.scenario.new_tokens: output_len
      ../config.scenario.generate_kwargs.max_new_tokens: output_len
    environment:
      ../config.environment.cpu: cpu
      ../config.environment.gpu.0: gpu
      ../config.backend.version: build
    metrics:
      decode.throughput.value: decode_tps
      prefill.latency.{}: {name: ttft_ms, scale: 1000}
      per_token.latency.{}: {name: itl_ms, scale: 1000}
      generate.latency.{}: {name: e2e_ms, scale: 1000}
      forward.latency.{}: {name: e2e_ms, scale: 1000}
      call.latency.{}: {name: e2e_ms, scale: 1000}
      load.latency.mean: {name: load_ms, scale: 1000}
      load_model.latency.mean: {name: load_ms, scale: 1000}
      decode.memory.max_allocated: {name: vram_mib, scale: &megabyte 0.95367431640625}
      forward.memory.max_allocated: {name: vram_mib, scale: *megabyte}
      decode.memory.max_ram: {name: ram_mib, scale: *megabyte}
      forward.memory.max_ram: {name: ram_mib, scale: *megabyte}
