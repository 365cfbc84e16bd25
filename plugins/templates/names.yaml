# What `tokgate plugin new --from` makes of a key or a column. Each text is an RE2 pattern for whole
# words of its name, which is in lower case, with "per" for / and "pct" for %.

# Statistics other than these, and figures that only sound like a metric.
statistics:
  .mean: mean|avg|average
  .p50: p ?50|median|med|50 ?(th|pct|percentile)
  .p90: p ?90|90 ?(th|pct|percentile)
  .p95: p ?95|95 ?(th|pct|percentile)
  .p99: p ?99|99 ?(th|pct|percentile)
no_metric: "min|max|minimum|maximum|peak|best|worst|sum|std|stdev|stddev|sd|sem|stderr|var|variance|cv|ci\\d*|iqr|\
  p\\d\\d \\d|p\\d{3}|p\\d|p[1-4678]\\d|p9[1-46-8]|(10|25|75)th|norm|normalized|normalised|rank|speedup|delta|diff|change|gain|improvement|vs|\
  target|slo|sla|limit|timeout|budget|expected|theoretical|offered|requested|warm ?up|\
  per (gpu|device|core|node|watt|w|dollar|usd|joule|gb)"

# The factor that gives a metric's own unit.
units:
  token_rate:
    (tok|toks|token|tokens|tk|tkn|t) (per )?(s|sec|secs|second)|tps|tokps: 1
  request_rate:
    (req|reqs|request|requests|queries) (per )?(s|sec|second)|rps|qps: 1
  ms:
    ms|msecs?|millis|milliseconds?: 1
    us|usecs?|microseconds?: 0.001
    ns|nanoseconds?: 0.000001
    s|secs?|seconds?: 1000
  mib: {mib: 1, gib: 1024, mb: 0.95367431640625, gb: 953.67431640625}
  # Without a unit, a share must be between 0 and 1.
  share: {pct|percent: 0.01}

# The first that fits counts. One without a `unit` takes only bare numbers.
metrics:
  - {name: ttft_ms, words: ttft|ftl|first token, unit: ms, latency: true, unless: &rate "per (s|sec|second)|tps"}
  - {name: itl_ms, words: "itl|tbt|inter ?token|between tokens", unit: ms, latency: true, unless: *rate}
  - {name: tpot_ms, words: "tpot|per (output |generated )?(tok|token)", unit: ms, latency: true, unless: "per (s|sec|second)|prompt|prefill"}
  - {name: prefill_tps, words: 'prefill|prompt|pp\d*', unit: token_rate}
  - {name: input_tps, words: input|in, unit: token_rate, unless: output|out}
  - {name: decode_tps, words: 'decode|decoding|eval|tg\d*|gen|generation|per (user|session|request|req|stream)', unit: token_rate}
  - {name: total_tps, words: total, unit: token_rate, unless: output|out|completion|generated}
  - {name: output_tps, unit: token_rate}
  - {name: goodput_rps, words: goodput, unit: request_rate}
  - {name: request_rps, unit: request_rate}
  - {name: load_ms, words: load|loading, unit: ms, unless: *rate}
  - name: e2e_ms
    words: e2e|e2el|end to end|latency|latencies|lat|(response|request) time
    unit: ms
    latency: true
    unless: &part "per|prefill|prompt|decode|eval|token|queue|network|ttf\\w"
  - {name: duration_s, words: duration|wall|elapsed|runtime|total time|time taken, unit: ms, scale: 0.001, unless: *part}
  - {name: vram_mib, words: vram|gpu (mem|memory), unit: mib, allows: peak|max, unless: &size total|free|available|capacity}
  - {name: ram_mib, words: ram|rss, unit: mib, allows: peak|max, unless: *size}
  - {name: success_ratio, words: success (rate|ratio|pct), unit: share}
  - {name: success_ratio, words: (error|failure|fail) (rate|ratio|pct), unit: share, complement: true}
  - {name: requests_ok, words: successful|succeeded|completed|successes|success|ok, whole: true, unless: tokens}
  - {name: requests_failed, words: failed|failures|errors|errored, whole: true, unless: tokens}
  - {name: output_tokens, words: (output|generated|completion) tokens, whole: true, unless: &mean mean|avg|per}
  - {name: input_tokens, words: (input|prompt) tokens, whole: true, unless: *mean}
  - {name: accuracy, words: accuracy|acc|exact match, unit: share}
  - {name: perplexity, words: perplexity|ppl}

# Numbers that are settings, and so tell cases apart.
settings: "concurrency|concurrent|conc|parallel|parallelism|batch|bs|ubatch|threads|users|clients|workers|streams|slots|replicas|\
  (num|n) (gpus?|nodes|prompt|gen|ctx|predict)|gpus|gpu count|tp|pp|tg|dp|ep|ngl|gpu layers|ctx|context|depth|isl|osl|\
  (input|output|prompt|prefix|seq|sequence|gen) (len|length|size)|max( \\w+)? (tokens|seqs|len)|request rate|\
  (target|offered|requested) (qps|rps|rate)|bits|top [kp]"
# So are these, where all their values are round.
round_settings: (input|prompt|output|gen|new) tokens
small_settings: ^ ?(qps|rps|rate|c|n|k) ?$
# All below a key of these names is a setting.
setting_groups: config|configuration|params|parameters|args|arguments|settings|options|workload
measured: mean|avg|average|median|p\d+|peak|actual|achieved|measured|observed|effective|used|total|time|latency|throughput|speed|ms|s|sec|seconds|pct|per|score|usage|util

hardware: {gpu: "^ ?gpu( name| model| type)? ?$", cpu: "^ ?cpu( name| model| type)? ?$"}
environment: version|commit|sha|revision|branch|build|driver|host|hostname|os|kernel
# What differs from run to run, or tells how it went.
incidental: "id|uuid|date|datetime|time|timestamp|ts|at|start|started|end|finished|url|link|dir|file|filename|log|notes?|comments?|\
  description|message|reason|status|state|verdict|winner|best|result|rating|grade|bottleneck|analysis|observations?|passed|pass|valid|correct|ok|success|errors?|failed|\
  seed|port|pid|hash|preview|text|response|answer|content|completion|speedup|delta|diff|change|gain|improvement|vs|rank|unit|units"
repeat: ^ ?(run|repeat|rep|repetition|trial|iter|iteration|round|attempt)( (id|index|idx|no|num|number))? ?$
sent: ^ ?((total|num|n) (requests|prompts)|requests( total| sent)?) ?$
answer: ^ ?((generated|output|response) (text|texts)|response|completion|answer) ?$
# By the name of a key, the values that mean a failure. With none, any value does.
failures:
  ^ ?(error|exception)( (code|msg|message))? ?$:
  ^ ?(success|ok|succeeded) ?$: (?i)false|no|0
  ^ ?(status|state) ?$: (?i).*(fail|error|oom|crash|timeout|abort).*|[45]\d\d
