CREATE TABLE IF NOT EXISTS llama_bench (
  build_commit TEXT,
  cpu_info TEXT,
  gpu_info TEXT,
  backends TEXT,
  model_filename TEXT,
  model_type TEXT,
  model_size TEXT,
  n_threads TEXT,
  n_gpu_layers TEXT,
  flash_attn TEXT,
  tensor_split TEXT,
  n_prompt TEXT,
  n_gen TEXT,
  n_depth TEXT,
  test_time TEXT,
  avg_ns TEXT,
  avg_ts TEXT,
  stddev_ts TEXT
);

<<<
INSERT INTO llama_bench (build_commit, cpu_info, gpu_info, backends, model_filename, model_type, model_size, n_threads, n_gpu_layers, flash_attn, tensor_split, n_prompt, n_gen, n_depth, test_time, avg_ns, avg_ts, stddev_ts) VALUES ('1a2b3c4', 'Chip Y, 8 cores', 'Card X', 'CUDA', '/m/a.gguf', '${'model}', '2147483648', '${@threads}', '${@ngl}', '1', '0.00', '0', '${@test=tg#}', '${@depth}', '2026-01-02T03:04:05Z', '123456789', '${decode_tps}', '${?}');
>>>
