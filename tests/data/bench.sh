#!/bin/sh
# usage: bench.sh SPEED...
#
# A benchmark that prints what it is told: the cases a, b, c and so on decode at these speeds.
labels=${LABELS:-a b c d}
separator=
printf '{"schema": 1, "results": ['
for speed; do
  printf '%s{"dimensions": {"label": "%s"}, "environment": {"gpu": "%s"}, "metrics": {"decode_tps": {"value": %s}}}' \
    "$separator" "${labels%% *}" "${GPU:-}" "$speed"
  labels=${labels#* }
  separator=,
done
printf ']}\n'
