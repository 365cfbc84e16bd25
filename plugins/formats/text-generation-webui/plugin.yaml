tokgate_format: 1
id: text-generation-webui
version: "@PROJECT_VERSION@"
summary: text-generation-webui's line for each reply
dimensions: [model]
metrics:
  # It covers the prompt's time too.
  output_tps:
  output_tokens: {whole: true}
  input_tokens: {whole: true}
lines:
  - marker: 'Loaded "'
    pattern: 'INFO\s+Loaded "(?P<model>[^"]+)"'
  - marker: Output generated in
    pattern: '\(0\.00 tokens/s, 0 tokens'
    invalid: a request generated no token
  # Its console wraps the line, but only behind the rate.
  - marker: Output generated in
    pattern: 'seconds \((?P<output_tps>\S+) tokens/s(?:, (?P<output_tokens>\d+) tokens, context (?P<input_tokens>\d+)[,)])?'
