spec:
  inputs:
    runs:
      description: The benchmark's logs, from an earlier job's artifacts. Files, folders or globs, one on each line. With mode report, tokgate-reports. With mode run, the names of the benchmarks, if not all.
      default: ""
    mode:
      description: run, which runs the policy's benchmarks, and records on the default branch; ab, which runs a merge request in turns with its target; check, record or both, for logs; or report, which merges shards.
      options: [check, record, both, report, run, ab]
      default: check
    baseline:
      description: The baseline's folder. Default, the policy's.
      default: ""
    policy:
      description: A policy file, or a shipped one. Default, tokgate.yaml.
      default: ""
    args:
      description: More options for the commands of that mode, such as --where or --set. Quotes work as in a shell.
      default: ""
    from-ref:
      description: The revision whose policy and baseline hold. Default, the target branch. With none, the checkout's.
      regex: ^[^\s$]*$
      default: ""
    label:
      description: The label by which a maintainer lets a merge request use its own policy and baseline. If empty, none does.
      regex: ^[^,$]*$
      default: tokgate-accept
    data-branch:
      description: A branch for the records of runs, where the default branch is protected.
      regex: ^[^\s$]*$
      default: ""
    push:
      description: Whether to push what was recorded.
      type: boolean
      default: true
    expect:
      description: With mode report, the number of shards.
      type: number
      default: 0
    comment:
      description: Whether to keep a comment on the merge request up to date. It needs the variable TOKGATE_TOKEN.
      type: boolean
      default: false
    yellow:
      description: Whether a pass with warnings shows as a warning.
      type: boolean
      default: true
    package:
      description: The path or URL of a tokgate .tar.gz or .deb. Not needed if the image has tokgate.
      default: ""
    source:
      description: Instead of a package, a git URL of tokgate to build and cache. A tag or a branch may follow a hash sign.
      default: ""
    working-directory:
      description: Where to run.
      default: "."
    image:
      description: It needs bash, git and curl, and to build tokgate, apt-get. With mode run or ab, also all that the benchmarks need.
      default: buildpack-deps:bookworm-scm
    job-name:
      description: Also tells this gate's comment from another's.
      regex: ^[\w .:/-]+$
      default: tokgate
    stage:
      description: One after the benchmark's.
      default: .post
    rules:
      description: When the job runs.
      type: array
      default:
        - when: on_success
---
"$[[ inputs.job-name ]]":
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  rules: $[[ inputs.rules ]]
  variables:
    GATE_RUNS: "$[[ inputs.runs ]]"
    GATE_MODE: "$[[ inputs.mode ]]"
    GATE_BASELINE: "$[[ inputs.baseline ]]"
    GATE_POLICY: "$[[ inputs.policy ]]"
    GATE_ARGS: "$[[ inputs.args ]]"
    GATE_FROM_REF: "$[[ inputs.from-ref ]]"
    GATE_LABEL: "$[[ inputs.label ]]"
    GATE_DATA_BRANCH: "$[[ inputs.data-branch ]]"
    GATE_PACKAGE: "$[[ inputs.package ]]"
    GATE_SOURCE: "$[[ inputs.source ]]"
    GATE_DIRECTORY: "$[[ inputs.working-directory ]]"
    GATE_NAME: "$[[ inputs.job-name ]]"
    # An input that stands alone keeps its type, and a variable must be a string.
    GATE_SWITCHES: "$[[ inputs.push ]] $[[ inputs.comment ]] $[[ inputs.yellow ]] $[[ inputs.expect ]]"
  inherit:
    # The project's own before_script is for its own image.
    default: [tags, interruptible, retry, timeout]
  cache:
    key: tokgate-build
    paths: [.tokgate-build]
    when: always
  script:
    - |
      # Find, unpack or build tokgate, and run the gate
      fail() { echo "error: $*" >&2; exit 2; }
      work=$(mktemp -d)
      if [ -n "$GATE_PACKAGE" ]; then
        case $GATE_PACKAGE in
          "$CI_API_V4_URL"/*) curl -fsSL --retry 3 -H "JOB-TOKEN: $CI_JOB_TOKEN" -o "$work/package.deb" -- "$GATE_PACKAGE" ;;
          http*://*) curl -fsSL --retry 3 -o "$work/package.deb" -- "$GATE_PACKAGE" ;;
          *) cp -- "$GATE_PACKAGE" "$work/package.deb" ;;
        esac || fail "can't get the input package. Give the path or URL of a .tar.gz or .deb. Another project's needs this one on its job token allowlist."
        prefix=$work
        if ! tar -xzf "$work/package.deb" -C "$work" --strip-components=1 2>/dev/null; then
          dpkg-deb --extract "$work/package.deb" "$work" || fail "the input package is neither a .tar.gz nor a .deb."
          prefix=$work/usr
          "$prefix/bin/tokgate" --version >/dev/null 2>&1 ||
            { apt-get update -qq && apt-get satisfy -qq -y "$(dpkg-deb --field "$work/package.deb" Depends)"; } ||
            fail "can't install what the .deb depends on. The .tar.gz needs nothing."
        fi
      elif [ -n "$GATE_SOURCE" ]; then
        case $GATE_SOURCE in *"#"*) ref=${GATE_SOURCE##*#} ;; *) ref= ;; esac
        git -c advice.detachedHead=false \
          -c "url.$CI_SERVER_PROTOCOL://gitlab-ci-token:$CI_JOB_TOKEN@${CI_SERVER_URL#*://}/.insteadOf=$CI_SERVER_URL/" \
          clone --quiet --depth=1 ${ref:+"--branch=$ref"} -- "${GATE_SOURCE%#*}" "$work/source" ||
          fail "can't clone the input source. Give a git URL, perhaps with #TAG. A private project needs this one on its job token allowlist."
        key=$({ git -C "$work/source" rev-parse HEAD; uname -m; cat /etc/os-release; } | git hash-object --stdin)
        prefix=$PWD/.tokgate-build/$key
        [ -z "$(git ls-files .tokgate-build)" ] || fail ".tokgate-build is committed, and would stand in for the gate. Remove it."
        if [ -d "$prefix" ]; then
          echo "Using the cached build."
        else
          bash "$work/source/ci/install" "$work/prefix" || fail "can't build tokgate. Give the input package instead."
          rm -rf .tokgate-build && mkdir .tokgate-build && mv "$work/prefix" "$prefix"
        fi
      else
        program=$(command -v tokgate) || fail "this image has no tokgate. Give the input package or source."
        prefix=$(dirname "$(dirname "$(readlink -f "$program")")")
      fi
      "$prefix/bin/tokgate" --version || fail "tokgate doesn't run here. A package needs an image as new as the system that built it."
      code=0
      PATH=$prefix/bin:$PATH bash "$prefix/share/tokgate/ci/gitlab/job" || code=$?
      rm -rf "$work"
      exit "$code"
  allow_failure:
    exit_codes: [113]
  artifacts:
    when: always
    paths: [tokgate-reports/]
    reports:
      junit: tokgate-reports/$CI_JOB_NAME_SLUG/junit.xml
      codequality: tokgate-reports/$CI_JOB_NAME_SLUG/codequality.json
