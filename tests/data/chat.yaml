version: 1
extends: default
capacity:
  - {name: chat, over: concurrency, within: {ttft_ms.p99: 800, tpot_ms.mean: 100}}
