#!/bin/sh
# usage: sweep.sh WAIT [SPEED [CONCURRENCY...]]
#
# A load sweep that prints what it is told: each client adds WAIT ms to the tail of the time to the
# first token, and SPEED scales the throughput.
wait=$1 speed=${2:-1}
shift
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- 1 2 4 8 16 32 64
printf '%s\n' "$@" | awk -v wait="$wait" -v speed="$speed" -v version="${VERSION:-1.0}" -v model="${MODEL:-pebble}" '
  BEGIN { print "{\"schema\": 1, \"results\": [" }
  {
    rate = 100 * speed * sqrt($1)
    printf "%s{\"dimensions\": {\"model\": \"%s\", \"concurrency\": \"%s\", \"num_prompts\": \"%d\"}, ", (NR > 1 ? "," : ""), model, $1, 10 * $1
    printf "\"environment\": {\"engine_version\": \"%s\"}, \"metrics\": {", version
    printf "\"output_tps\": {\"value\": %.2f}, \"total_tps\": {\"value\": %.2f}, ", rate, 3 * rate
    printf "\"tpot_ms.mean\": {\"value\": %.2f}, \"ttft_ms.p99\": {\"value\": %.2f}}}\n", 1000 * $1 / rate, wait * $1
  }
  END { print "]}" }'
