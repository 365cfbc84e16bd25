name: tokgate
description: Gate LLM inference benchmarks against a stored baseline or the target branch, and keep that baseline current.

inputs:
  runs:
    description: The benchmark's logs. Files, folders or globs, one on each line. With mode report, the shards' reports. With mode run, the names of the benchmarks, if not all.
  mode:
    description: run, which runs the policy's benchmarks, and records on the default branch; ab, which runs a pull request in turns with its target; check, record or both, for logs; or report, which merges shards.
    default: check
  baseline:
    description: The baseline's folder. Default, the policy's.
  policy:
    description: A policy file, or a shipped one. Default, tokgate.yaml.
  args:
    description: More options for the commands of that mode, such as --where or --set. Quotes work as in a shell.
  from-ref:
    description: The revision whose policy and baseline hold. Default, the target branch. With none, the checkout's.
  label:
    description: The label by which a maintainer lets a pull request use its own policy and baseline. If empty, none does.
    default: tokgate-accept
  data-branch:
    description: A branch for the records of runs, where the default branch is protected.
  push:
    description: Whether to push what was recorded.
    default: "true"
  expect:
    description: With mode report, the number of shards.
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "false"
  token:
    description: For the comment.
    default: ${{ github.token }}
  name:
    description: Tells this gate's comment from another's.
    default: tokgate
  package:
    description: The path or URL of a tokgate .tar.gz or .deb. Default, build it from the action's own source.
  cache:
    description: Where to keep that build. actions, for the Actions cache; runner, for its tool cache; or auto.
    default: auto
  working-directory:
    description: Where to run.
    default: .

outputs:
  verdict:
    description: pass, warn, fail or error. Empty if it only recorded.
    value: ${{ steps.gate.outputs.verdict || (steps.gate.outcome != 'success' && 'error') || '' }}
  invalid:
    description: The number of findings with the status invalid.
    value: ${{ steps.gate.outputs.invalid }}
  fail:
    description: The number of findings with the status fail.
    value: ${{ steps.gate.outputs.fail }}
  missing:
    description: The number of findings with the status missing.
    value: ${{ steps.gate.outputs.missing }}
  warn:
    description: The number of findings with the status warn.
    value: ${{ steps.gate.outputs.warn }}
  inconclusive:
    description: The number of findings with the status inconclusive.
    value: ${{ steps.gate.outputs.inconclusive }}
  new:
    description: The number of findings with the status new.
    value: ${{ steps.gate.outputs.new }}
  improved:
    description: The number of findings with the status improved.
    value: ${{ steps.gate.outputs.improved }}
  pass:
    description: The number of findings with the status pass.
    value: ${{ steps.gate.outputs.pass }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.gate.outputs.warnings }}
  reports:
    description: The folder with report.html, report.json and the other reports.
    value: ${{ steps.gate.outputs.reports }}

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/obtain" plan
      env:
        GATE_PACKAGE: ${{ inputs.package }}
        GATE_CACHE: ${{ inputs.cache }}

    # A copy of ./cache. Naming actions/cache here would download it for every run, which fails
    # on a runner without a network, even where the step is skipped.
    - if: steps.plan.outputs.key != ''
      uses: ./.tokgate-cache
      continue-on-error: true
      with:
        operation: restore
        key: ${{ steps.plan.outputs.key }}
        path: ${{ steps.plan.outputs.prefix }}

    - id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/obtain" install
      env:
        GATE_PACKAGE: ${{ inputs.package }}
        GATE_PREFIX: ${{ steps.plan.outputs.prefix }}

    - if: steps.plan.outputs.key != '' && steps.install.outputs.built == 'true'
      uses: ./.tokgate-cache
      continue-on-error: true
      with:
        operation: save
        key: ${{ steps.plan.outputs.key }}
        path: ${{ steps.plan.outputs.prefix }}

    - id: gate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/step"
      env:
        GATE_BIN: ${{ steps.install.outputs.bin }}
        GATE_RUNS: ${{ inputs.runs }}
        GATE_MODE: ${{ inputs.mode }}
        GATE_BASELINE: ${{ inputs.baseline }}
        GATE_POLICY: ${{ inputs.policy }}
        GATE_ARGS: ${{ inputs.args }}
        GATE_FROM_REF: ${{ inputs.from-ref }}
        GATE_LABEL: ${{ inputs.label }}
        GATE_DATA_BRANCH: ${{ inputs.data-branch }}
        GATE_PUSH: ${{ inputs.push }}
        GATE_EXPECT: ${{ inputs.expect }}
        GATE_COMMENT: ${{ inputs.comment }}
        GATE_NAME: ${{ inputs.name }}
        GATE_DIRECTORY: ${{ inputs.working-directory }}
        GATE_REQUEST: ${{ github.event.pull_request.number }}
        GATE_HEAD: ${{ github.event.pull_request.head.sha }}
        GATE_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        GATE_APPROVED: ${{ inputs.label != '' && contains(github.event.pull_request.labels.*.name, inputs.label) }}
        TOKGATE_TOKEN: ${{ inputs.token }}
