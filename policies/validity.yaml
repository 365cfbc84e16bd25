# Can the run be believed at all? Every policy extends this one unless it says otherwise.
# A run that its own tool calls invalid is invalid under any policy.
#
# Only a later rule of the same name replaces one of these. With dummy weights, for instance:
#   - {name: text-came-back, metric: retokenized_ratio, severity: off}
version: 1
extends: none
rules:
  # A request that comes back empty is still credited its whole length, so throughput soars.
  # Healthy public runs go down to 0.45, and a floor of 0.90 would reject one in five of them.
  # The drop from the baseline catches what so low a floor lets through.
  - name: text-came-back
    metric: retokenized_ratio
    min: 0.40
    max: 1.25
    max_drop: {absolute: 0.10}
    severity: invalid
    explain: >
      The benchmark counted {output_tokens} tokens, but the text that came back holds
      {retokenized_tokens}. Its speed rests on that count, so it means nothing.

  - name: requests-succeeded
    metric: success_ratio
    min: 0.99
    severity: invalid
    explain: >
      {requests_failed} of the requests failed. Only the others were timed, so a server that sheds
      load looks faster than it is.

  - name: some-output
    metric: [output_tokens, requests_ok]
    min: 0.001
    severity: invalid
    explain: Nothing came back, so there was no work to time.

  # Healthy output is often ugly, above all on random prompts. So each of these bounds is well above
  # the most that a healthy public run has shown, which docs/validity.md gives.
  - name: text-is-there
    metric: text_blank
    max: 0.5
    min_count: 3
    severity: invalid
    explain: These answers count tokens, but have next to no text.

  - name: text-is-no-nan
    metric: text_nan
    max: 0.02
    min_count: 3
    severity: invalid
    explain: &nan These answers end in a row of !, G or a control byte, which is what NaN logits decode to.

  # No healthy answer does, so a run of one or two needn't wait for a third.
  - name: text-is-not-all-nan
    metric: text_nan
    max: 0.99
    severity: invalid
    explain: *nan

  - name: text-is-not-stuck
    metric: text_stuck
    max: 0.6
    min_count: 3
    severity: invalid
    explain: These answers all end by repeating the same few characters.

  - name: text-is-no-salad
    metric: text_salad
    max: 0.2
    min_count: 3
    severity: invalid
    explain: These answers jump between scripts, as tokens drawn at random do.
