# shellcheck shell=bash
# Installing and building, for the scripts beside it. It writes to standard error only, reads no
# standard input, and exits 2 on failure, so that the gate's own output and exit code 1 keep their
# meaning. It runs on the bash 3.2 of macOS.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# What the tests and linters keep between runs, for every checkout.
cache=${XDG_CACHE_HOME:-~/.cache}/tokgate-ci

say() { printf 'tokgate set-up: %s\n' "$*" >&2; }

give_up() {
  say "$@"
  exit 2
}

# Prints the packages for some of these purposes: product, package, tests, sanitize, real, lint, ci.
debian_packages() {
  local purpose
  for purpose; do
    case $purpose in
      product)
        echo g++ cmake make ninja-build pkg-config libboost-dev libboost-program-options-dev \
          libyaml-cpp-dev libfmt-dev libsimdjson-dev libre2-dev libutf8proc-dev \
          zlib1g-dev libzstd-dev
        ;;
      tests) echo libgtest-dev libgmock-dev libbenchmark-dev librapidcheck-dev clang git procps ;;
      sanitize) echo libclang-rt-dev llvm ;;
      package) echo dpkg-dev file binutils python3 ;;
      real) echo curl jq python3 python3-jsonschema python3-yaml python3-venv rsync cmark-gfm libxml2-utils man-db zsh fish ;;
      browser) echo chromium fonts-dejavu-core ;;
      lint) echo clang-format shellcheck git python3 pyflakes3 mypy ;;
      ci) echo ccache "$(debian_packages lint)" ;;
      clang-tidy*) echo "$purpose" ;;
      node) echo nodejs npm ;;
    esac
  done
}

homebrew_packages() {
  local purpose
  for purpose; do
    case $purpose in
      product) echo cmake ninja pkgconf boost yaml-cpp fmt simdjson re2 utf8proc zstd ;;
      tests) echo googletest google-benchmark ;;
      lint) echo llvm shellcheck ;;
    esac
  done
}

install_with_apt() {
  local package missing=() as_root=(env)
  for package in $(debian_packages "$@"); do
    # pkgconf has taken over from pkg-config, and may be there under its own name.
    [ "$package" = pkg-config ] && command -v pkg-config >/dev/null && continue
    case $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) in
      installed*) ;;
      *) missing+=("$package") ;;
    esac
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "installing with apt-get: ${missing[*]}"
  if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null || give_up "that needs root, and there is no sudo. Install them, then run this again."
    as_root=(sudo env)
  fi
  # One broken source makes the update fail, although the others are enough.
  "${as_root[@]}" apt-get update -qq || say "apt-get update failed; trying with the lists that are there"
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null ||
    give_up "apt-get could not install them."
}

install_with_homebrew() {
  local package missing=() installed
  installed=$(brew list --formula -1)
  for package in $(homebrew_packages "$@"); do
    grep -qx "$package" <<<"$installed" || missing+=("$package")
  done
  CMAKE_PREFIX_PATH=$(brew --prefix)${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  export CMAKE_PREFIX_PATH
  [ ${#missing[@]} -gt 0 ] || return 0
  say "installing with Homebrew (this path is untested): ${missing[*]}"
  brew install "${missing[@]}" || give_up "Homebrew could not install them."
}

install_packages() {
  if [ -n "${TOKGATE_NO_INSTALL:-}" ]; then
    return 0
  elif [ "$(uname)" != Darwin ] && command -v apt-get >/dev/null; then
    install_with_apt "$@"
  elif command -v brew >/dev/null; then
    install_with_homebrew "$@"
  elif ! command -v cmake >/dev/null; then
    give_up "there is neither apt-get nor Homebrew. Install your system's equivalents of: $(debian_packages "$@" | xargs)"
  fi </dev/null >&2
}

# cached_folder NAME WORD...: a folder in the cache, and another one for other words.
cached_folder() { echo "$cache/$1-$(echo "$*" | cksum | cut -d ' ' -f 1)"; }

# from_conda_forge NAME PROGRAMS PACKAGE...: puts those programs on PATH, and sets conda_prefix.
# They are conda-forge's builds where micromamba exists, else your own.
from_conda_forge() {
  local prefix programs=$2 program
  prefix=$(cached_folder "$@")
  # shellcheck disable=SC2034 # It is for the caller.
  conda_prefix=$prefix
  shift 2
  if [ ! -d "$prefix/only" ] && command -v micromamba >/dev/null; then
    say "installing from conda-forge in $prefix: $*"
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "$@" </dev/null >&2 || give_up "micromamba could not install them."
    # Not the whole folder, whose other programs would hide the system's.
    mkdir "$prefix/only"
    for program in $programs; do ln -s "$prefix/bin/$program" "$prefix/only"; done
  fi
  PATH=$prefix/only:$PATH
  for program in $programs; do
    command -v "$program" >/dev/null || give_up "this needs micromamba, or $program on PATH."
  done
}

# from_npm NAME PACKAGE...: puts their programs on PATH, and sets npm_prefix to their folder.
from_npm() {
  npm_prefix=$(cached_folder "$@")
  shift
  if [ ! -f "$npm_prefix/installed" ]; then
    say "installing from npm in $npm_prefix: $*"
    mkdir -p "$npm_prefix"
    npm install --prefix "$npm_prefix" --ignore-scripts --no-audit --no-fund --loglevel=error "$@" </dev/null >&2 ||
      give_up "npm could not install them."
    touch "$npm_prefix/installed"
  fi
  PATH=$npm_prefix/node_modules/.bin:$PATH
}

# Sets llvm_suffix, which follows the names of clang-tidy and of the Clang programs that go with it.
provide_clang_tidy() {
  # Older ones also search the system's headers, which doubles the time.
  llvm_suffix=-22
  command -v clang-tidy$llvm_suffix >/dev/null && return 0
  (install_packages clang-tidy$llvm_suffix) && command -v clang-tidy$llvm_suffix >/dev/null && return 0
  say "there is no clang-tidy$llvm_suffix, so the system's own clang-tidy runs"
  install_packages clang-tidy
  llvm_suffix=-$(clang-tidy --version | sed -n 's/.*version \([0-9]*\).*/\1/p')
  command -v "clang-tidy$llvm_suffix" >/dev/null || llvm_suffix=
}

provide_real_programs() {
  install_packages package real
  command -v chromium >/dev/null || command -v google-chrome >/dev/null || install_packages browser
  from_conda_forge llama.cpp "llama-server llama-bench llama-batched-bench llama-completion llama-cli llama-perplexity" 'llama.cpp=*=cpu*'
  from_conda_forge runners "act actionlint node npm" act actionlint 'nodejs>=22'
  from_npm gitlab-ci-local gitlab-ci-local@4.75.1
}

cores() { getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2; }

# build FOLDER TARGET [CMAKE_OPTION...]. Quiet unless there is much to do, or it fails.
build() {
  local folder=$1 target=$2 log=$1/build.log
  shift 2
  mkdir -p "$folder" || give_up "can't make $folder."
  [ -f "$folder/CMakeCache.txt" ] || say "building in $folder; the first time takes a few minutes"
  {
    if [ ! -f "$folder/CMakeCache.txt" ] && command -v ninja; then set -- -G Ninja "$@"; fi
    { [ $# -eq 0 ] && [ -x "$folder/bin/tokgate" ]; } || cmake -S "$root" -B "$folder" "$@" &&
      cmake --build "$folder" --target "$target" --parallel "$(cores)"
  } </dev/null >"$log" 2>&1 && return 0
  tail -n 60 "$log" >&2
  give_up "the build failed. All of its output is in $log."
}
