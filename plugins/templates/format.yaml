tokgate_format: 1
# A format for tokgate. `tokgate show LOG --plugin-dir . --explain` tells what it makes of a log.
id: "@ID@"
version: "0.1"
summary: decode speed, as @ID@ prints it

# Each named group of a pattern is listed once, here or under `metrics` or `environment`.
# Dimensions tell cases apart, and hold until a pattern with that group matches again.
dimensions: [model]

# `tokgate plugin list` shows the metrics that policies know. A group can also be converted to one,
#   first_token_s: {name: ttft_ms.mean, scale: 1000}
# or be a new one:
#   joules: {unit: J, better: lower}
metrics:
  decode_tps:
  output_tokens: {whole: true}

# The first RE2 pattern that fits a line reads it. A line that has the marker and fits none gives a
# warning. End a pattern with the unit: a figure with nothing behind it may have been cut in half.
lines:
  - marker: "@ID@: model="
    pattern: 'model=(?P<model>\S+) decoded (?P<output_tokens>\S+) tokens at (?P<decode_tps>\S+) tok/s'
