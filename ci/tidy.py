#!/usr/bin/env python3
"""Runs clang-tidy on files, except those that were clean with the same content and settings.

It is for ci/lint, and runs in the checkout's root. Only clean results are cached.
"""
import argparse
import collections
import concurrent.futures
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

Commands = list[dict[str, str]]
Digest = Callable[[Path], str]

ROOT = Path.cwd()
SOURCE_SUFFIXES = (".c", ".cpp")
MAX_UNUSED_SECONDS = 30 * 24 * 3600
# Counts of the warnings in system headers, and of its progress.
CHATTER = re.compile(r"^(\d+ warnings? generated\.|\[.*\) Processing file .*)\n", re.MULTILINE)


@functools.cache
def resolved(path: str | Path) -> Path:
    return Path(path).resolve()


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


first_digest = functools.cache(digest)


def included_files(commands: Commands, options: argparse.Namespace) -> dict[Path, set[Path]]:
    """Maps each source to all that it reads. One that can't be preprocessed is left out."""
    scans = []
    for index, command in enumerate(commands):
        # The precompiled header's text is included too, and that is what counts.
        line = re.sub(r'-Xclang -include-pch -Xclang ("[^"]*"|\S+)', "", command["command"])
        words = shlex.split(line)
        words[words.index("-o") + 1] = str(index)
        scans.append({"directory": command["directory"], "file": command["file"], "arguments": words})
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        json.dump(scans, database)
        database.flush()
        scanner = f"clang-scan-deps{options.llvm_suffix}"
        scan = subprocess.run([scanner, f"--compilation-database={database.name}", "-j", str(options.jobs)],
                              capture_output=True, text=True)
    found = dict(re.findall(r"^(\d+):(.*)", scan.stdout.replace("\\\n", ""), re.MULTILINE))
    if not found:
        sys.exit(f"{scanner} listed no file's headers:\n{scan.stderr}")
    included: dict[Path, set[Path]] = collections.defaultdict(set)
    for index, command in enumerate(commands):
        words = re.findall(r"(?:\\.|\S)+", found.get(str(index), ""))
        included[resolved(command["file"])].update(resolved(re.sub(r"\\(.)", r"\1", word)) for word in words)
    failed = {resolved(command["file"]) for index, command in enumerate(commands) if str(index) not in found}
    return {source: files for source, files in included.items() if source not in failed}


def sources_for(files: set[Path], included: dict[Path, set[Path]]) -> set[Path]:
    """A header is checked through a source that includes it: its own, or else the smallest."""
    sources = {file for file in files if file.suffix in SOURCE_SUFFIXES}
    for header in sorted(files - sources):
        users = [source for source in included if header in included[source]]
        if not users:
            print(f"{header.relative_to(ROOT)} is left out: no source that compiles includes it")
        elif sources.isdisjoint(users):
            sources.add(min(users, key=lambda user: (user != header.with_suffix(".cpp"), user.stat().st_size)))
    return sources


def cache_key(source: Path, commands: Commands, included: set[Path], version: str, digest_of: Digest) -> str:
    settings = {folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)}
    inputs = included | {resolved(__file__)} | {path for path in settings if path.exists()}
    parts = [f"{path} {digest_of(path) if path.is_relative_to(ROOT) else first_digest(path)}" for path in inputs]
    parts += [command["command"] for command in commands if resolved(command["file"]) == source]
    text = "\n".join(sorted(part.replace(str(ROOT), ".") for part in parts))
    return hashlib.sha256((version + text).encode()).hexdigest()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llvm-suffix", required=True)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("files", type=resolved, nargs="+")
    options = parser.parse_args()

    tidy = f"clang-tidy{options.llvm_suffix}"
    version = re.sub(r".*Host CPU.*", "", subprocess.check_output([tidy, "--version"], text=True))
    commands = json.loads((options.build / "compile_commands.json").read_text())
    commands = [command for command in commands if not resolved(command["file"]).is_relative_to(resolved(options.build))]
    # Only a header needs the others scanned, to find who includes it.
    if all(file.suffix in SOURCE_SUFFIXES for file in options.files):
        commands = [command for command in commands if resolved(command["file"]) in options.files]
    included = included_files(commands, options)
    options.cache.mkdir(parents=True, exist_ok=True)
    # Huge pages make the path analysis faster.
    environment = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1", **os.environ}

    def entry_of(source: Path, digest_of: Digest) -> Path | None:
        if source not in included:
            return None
        return Path(options.cache, cache_key(source, commands, included[source], version, digest_of))

    def lint(source: Path) -> bool:
        done = subprocess.run([tidy, "-p", options.build, "--quiet", source], env=environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        output = CHATTER.sub("", done.stdout)
        entry = entries[source]
        if done.returncode != 0:
            output += f"{tidy} exited with {done.returncode} on {source.relative_to(ROOT)}\n"
        # A file may have been edited meanwhile.
        elif not output and entry and entry == entry_of(source, digest):
            entry.touch()
        print(output, end="", flush=True)
        return done.returncode == 0

    entries = {source: entry_of(source, first_digest) for source in sources_for(set(options.files), included)}
    changed = []
    for source, entry in entries.items():
        if entry and entry.exists():
            entry.touch()
        else:
            changed.append(source)
    for stored in options.cache.iterdir():
        if time.time() - stored.stat().st_mtime > MAX_UNUSED_SECONDS:
            stored.unlink(missing_ok=True)
    print(f"{tidy}: {len(changed)} to check, {len(entries) - len(changed)} unchanged and clean", flush=True)
    # The largest first, so that none is left to run alone at the end.
    changed.sort(key=lambda source: -source.stat().st_size)
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        return 0 if all(list(pool.map(lint, changed))) else 1


if __name__ == "__main__":
    sys.exit(main())
