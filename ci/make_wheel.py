#!/usr/bin/env python3
"""usage: ci/make_wheel.py TARBALL FOLDER

Repacks tokgate's .tar.gz as a wheel. pip unpacks it into an environment's prefix, where the
program finds its files as it does anywhere else, and starts with no Python in between.
"""

import base64
import hashlib
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path


def needed_glibc(files: list[Path]) -> int:
    """The minor version, from the symbols that the programs and libraries ask for."""
    binaries = [file for file in files if file.read_bytes().startswith(b"\x7fELF")]
    headers = subprocess.check_output(["objdump", "--private-headers", *binaries], text=True)
    # The oldest that tokgate is built against. Not every feature that it uses has a symbol.
    return max(28, *(int(minor) for minor in re.findall(r"\bGLIBC_2\.(\d+)", headers)))


def make_wheel(prefix: Path, folder: Path) -> Path:
    name, version, _, machine = prefix.name.split("-")
    files = sorted(path for path in prefix.rglob("*") if path.is_file())
    tag = f"py3-none-manylinux_2_{needed_glibc(files)}_{machine}"
    info = f"{name}-{version}.dist-info"
    wheel = folder / f"{name}-{version}-{tag}.whl"
    record: list[str] = []
    with zipfile.ZipFile(wheel, "w") as archive:

        def add(path: str, content: bytes, mode: int = 0o100644) -> None:
            entry = zipfile.ZipInfo(path)
            entry.external_attr = mode << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            record.append(f"{path},sha256={digest.decode()},{len(content)}\n")

        for file in files:
            inner = file.relative_to(prefix)
            place = f"scripts/{file.name}" if inner.parts[0] == "bin" else f"data/{inner}"
            add(f"{name}-{version}.data/{place}", file.read_bytes(), file.stat().st_mode)
        readme = (prefix / "share/doc/tokgate/README.md").read_bytes()
        add(
            f"{info}/METADATA",
            f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
            "Summary: A regression gate for LLM inference\n"
            "Description-Content-Type: text/markdown\n\n".encode() + readme,
        )
        add(
            f"{info}/WHEEL",
            f"Wheel-Version: 1.0\nGenerator: {name}\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        )
        add(f"{info}/RECORD", "".join([*record, f"{info}/RECORD,,\n"]).encode())
    return wheel


def main(tarball: str, folder: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(tarball) as archive:
        archive.extractall(scratch)
        (prefix,) = Path(scratch).iterdir()
        print(make_wheel(prefix, Path(folder)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
