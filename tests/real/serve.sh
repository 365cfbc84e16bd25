#!/usr/bin/env bash
# usage: serve.sh NAME WORDS...
#
# Starts llama-server on a free port of 127.0.0.1, sends it one prompt of each number of words, and
# ends it. Its log goes to NAME.log and its replies to NAME.json. SAMPLING replaces the request's settings.
set -euo pipefail
name=$1
shift

llama-server -m tiny.gguf -t 1 -c 1024 -np 1 --host 127.0.0.1 --port 0 --api-key not-to-be-kept >"$name.log" 2>&1 &
server=$!
trap 'kill "$server"; wait "$server" || true' EXIT

ask() { curl --silent --noproxy '*' --max-time 60 --header 'Authorization: Bearer not-to-be-kept' "$@"; }

for _ in $(seq 600); do
  url=$(grep -Eo -m 1 'http://127\.0\.0\.1:[1-9][0-9]*' "$name.log") && ask --fail "$url/health" >/dev/null && break
  kill -0 "$server"
  sleep 0.1
done

# Random weights would write bytes that aren't UTF-8, which the server refuses to send.
sampling=${SAMPLING:-'"grammar": "root ::= [a-z]{99}"'}
for words; do
  ask "$url/completion" --data "{\"prompt\": \"$RANDOM $(seq -s ' ' "$words")\", \"n_predict\": 24,
    \"cache_prompt\": false, $sampling}"
  echo
done >"$name.json"
