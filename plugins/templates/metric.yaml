tokgate_metric: 1
# Metrics for tokgate. They are derived from the results of every format, and of baselines too.
id: "@ID@"
version: "0.1"
summary: what a token costs

# Numbers for the formulas. A metric or a dimension of the same name goes first.
values:
  dollars_per_gpu_hour: 2.5
  tp_size: 1

# A formula may name metrics, dimensions, those values, and the formulas above it. A result that
# lacks one of them gets no such metric.
metrics:
  ms_per_token: {formula: 1000 / decode_tps, unit: ms, better: lower}
  dollars_per_million_tokens:
    formula: tp_size * dollars_per_gpu_hour / 3.6 * ms_per_token
    unit: USD
    better: lower
