# shellcheck shell=bash
# What the GitHub action and the GitLab template both do. Their inputs arrive as GATE_* variables.
# The caller defines `warn` and `run_tokgate`, sets the variables below, and calls `gate`.

: "${GATE_MODE:=check}" "${GATE_RUNS:=}" "${GATE_ARGS:=}" "${GATE_BASELINE:=}" "${GATE_POLICY:=}"
: "${GATE_FROM_REF:=}" "${GATE_LABEL:=}" "${GATE_DATA_BRANCH:=}" "${GATE_PUSH:=true}"
: "${GATE_EXPECT:=}" "${GATE_COMMENT:=false}" "${GATE_NAME:=tokgate}"

platform=      # github or gitlab
reports=       # The folder for them.
request=       # The number of the pull or merge request, if this is one.
target=        # The branch or commit whose gate holds for a change. Empty if this is no change.
approved=false # Whether it has the label.
branch=        # What is being built, unless that is a request or a tag.
commit=
event=          # What started the pipeline. Both platforms call a push `push`.
other_approval= # How to approve where there is no request.
warn_exit_code=0

flags=()
runs=()

refuse() {
  echo "error: $*" >&2
  return 2
}

# One path or glob on each line. A line that names nothing is taken as several, between spaces.
read_runs() {
  local line word found=() words=()
  while read -r line; do
    line=${line%$'\r'}
    words=("$line")
    [ -e "$line" ] || compgen -G "$line" >/dev/null || read -ra words <<<"$line"
    for word in ${words[@]+"${words[@]}"}; do
      found=("$word")
      # A glob that matches nothing stays, so that tokgate names it in its error.
      # shellcheck disable=SC2206
      [ -e "$word" ] || { local IFS=$'\n' && found=($word) && IFS=$' \t\n'; }
      runs+=("${found[@]}")
    done
  done <<<"$GATE_RUNS"
}

# Quotes work as in a shell, and nothing is expanded or run.
read_flags() {
  local word listed
  listed=$(printf '%s' "$GATE_ARGS" | xargs sh -c '[ $# = 0 ] || printf "+%s\n" "$@"' sh) ||
    refuse "the input args has a quote that isn't closed." || return
  while IFS= read -r word; do
    [ -z "$word" ] || flags+=("${word#+}")
  done <<<"$listed"
  [ -z "$GATE_BASELINE" ] || flags+=("--baseline=$GATE_BASELINE")
  [ -z "$GATE_POLICY" ] || flags+=("--policy=$GATE_POLICY")
}

# In a container the checkout often belongs to another user, and git then refuses to read it. This
# holds only for the gate's own commands.
trust_checkout() {
  local settings
  ! git rev-parse --git-dir >/dev/null 2>&1 || return 0
  settings=$(mktemp)
  git config --file "$settings" include.path "${GIT_CONFIG_GLOBAL:-${HOME:-}/.gitconfig}"
  git config --file "$settings" safe.directory '*'
  export GIT_CONFIG_GLOBAL=$settings
}

has_commit() { git rev-parse --verify --quiet --end-of-options "$1^{commit}" >/dev/null 2>&1; }

# --depth would make a full clone shallow, and cut a deep one short if it has the commit already.
fetch() {
  local depth=--no-tags
  if [ "$(git rev-parse --is-shallow-repository)" = true ]; then depth=--depth=1; fi
  git fetch --quiet --no-tags "$depth" origin "$1"
}

# Prints a name for the newest commit of a branch of origin, or for any other revision, after
# fetching it. If that fails the name stays unknown to git, and tokgate says what to fetch.
fetched() {
  local name=${1#origin/} tip
  # As when a pipeline is tried out locally.
  if ! git remote get-url origin >/dev/null 2>&1; then
    echo "$1"
    return
  fi
  tip=$(git ls-remote origin "refs/heads/$name" | awk -v ref="refs/heads/$name" '$2 == ref { print $1 }') ||
    warn "can't reach origin, so $name is used as this clone has it, if it does." >&2
  if [ -n "$tip" ] && has_commit "$tip"; then
    git update-ref "refs/remotes/origin/$name" "$tip"
  elif [ -n "$tip" ]; then
    fetch "+refs/heads/$name:refs/remotes/origin/$name" ||
      git update-ref -d "refs/remotes/origin/$name"
  elif ! has_commit "refs/remotes/origin/$name"; then
    if [[ $name =~ ^[0-9a-f]{40,}$ ]]; then
      has_commit "$name" || fetch "$name" || true
      echo "$name"
      return
    elif [ "${2:-}" != branch ]; then
      has_commit "$1" || fetch "refs/tags/$1:refs/tags/$1" || true
      echo "$1"
      return
    fi
  fi
  echo "refs/remotes/origin/$name"
}

# The first record makes the data branch. If origin can't be asked, tokgate is left to complain.
find_data() {
  local status=0
  [ -n "$GATE_DATA_BRANCH" ] || return 0
  git ls-remote --exit-code origin "refs/heads/$GATE_DATA_BRANCH" >/dev/null || status=$?
  if [ "$status" -eq 2 ]; then
    warn "origin has no branch $GATE_DATA_BRANCH yet, so only the records in the tree are used."
  else
    flags+=("--baseline-ref=$(fetched "$GATE_DATA_BRANCH" branch)")
  fi
}

# `ab` builds the target with its own commits of the submodules. If one can't be had, tokgate says so.
fetch_submodules() {
  local path wanted
  # shellcheck disable=SC2016 # Git sets that variable.
  git submodule --quiet foreach 'echo "$displaypath"' | while IFS= read -r path; do
    wanted=$(git rev-parse --verify --quiet "$target:./$path") || continue
    (cd "./$path" && { has_commit "$wanted" || fetch "$wanted"; }) </dev/null
  done || true
}

# Fetches what the gate may be read from, and has tokgate decide what to check and record.
check_and_record() {
  local pair facts=()
  [[ -z $GATE_FROM_REF || $GATE_FROM_REF == none ]] || GATE_FROM_REF=$(fetched "$GATE_FROM_REF")
  [[ -z $target || (-n $GATE_FROM_REF && $GATE_MODE != ab) ]] || target=$(fetched "$target" branch)
  [[ -z $target || $GATE_MODE != ab ]] || fetch_submodules
  for pair in "mode=$GATE_MODE" "from-ref=$GATE_FROM_REF" "target=$target" "request=$request" "label=$GATE_LABEL" \
    "branch=$branch" "commit=$commit" "subject=$(git log -1 --format=%s 2>/dev/null)" "event=$event" \
    "data-branch=$GATE_DATA_BRANCH" "warn-exit-code=$warn_exit_code" "path-file=$1"; do
    [ -z "${pair#*=}" ] || facts+=("--$pair")
  done
  [ "$approved" != true ] || facts+=(--approved)
  for pair in json=report.json markdown=report.md html=report.html csv=report.csv junit=junit.xml \
    codequality=codequality.json; do
    rm -f "$reports/${pair#*=}"
    facts+=(--report "${pair%=*}=$reports/${pair#*=}")
  done
  run_tokgate ci "${facts[@]}" -- ${flags[@]+"${flags[@]}"} -- ${runs[@]+"${runs[@]}"}
}

comment() {
  local problem
  [[ $GATE_COMMENT == true && -n $request && -s $reports/report.md ]] || return 0
  if problem=$(tokgate-comment "$platform" "$request" "$reports/report.md" "$GATE_NAME" 2>&1); then
    echo "$problem"
  else
    warn "$problem The verdict stands."
  fi
}

# Returns the step's exit code. Whatever else goes wrong is 2, never a pass or a warning.
gate() {
  local code=0 input path_file
  for input in "comment=$GATE_COMMENT" "push=$GATE_PUSH"; do
    [[ $input == *=true || $input == *=false ]] || refuse "the input ${input%%=*} must be true or false." || return
  done
  case $GATE_MODE in
    run) while read -r input; do [ -z "${input%$'\r'}" ] || runs+=("${input%$'\r'}"); done <<<"$GATE_RUNS" ;;
    ab) [ -z "$GATE_RUNS" ] || refuse "mode ab takes no input runs. Choose with args: --where benchmark=NAME." || return ;;
    *) read_runs ;;
  esac
  read_flags || return
  export GIT_TERMINAL_PROMPT=0
  if [ "$GATE_MODE" = report ]; then
    flags=(${GATE_EXPECT:+"--expect=$GATE_EXPECT"}) target='' GATE_FROM_REF=''
  elif [ "$GATE_MODE" != ab ]; then
    find_data
  fi
  path_file=$(mktemp) || return 2
  check_and_record "$path_file" || code=$?
  if [[ -n $target && $GATE_FROM_REF != none && -z $request && $approved != true && $code == [12] ]]; then
    warn "This pipeline is no request's, so it has no labels. To approve a deliberate change, $other_approval"
  fi
  if [[ -s $path_file && $GATE_PUSH == true ]]; then
    tokgate-push "${GATE_DATA_BRANCH:-$branch}" "$(<"$path_file")" || code=2
  fi
  rm -f "$path_file"
  comment
  [[ $code -le 1 || $code -eq $warn_exit_code ]] || code=2
  return "$code"
}
