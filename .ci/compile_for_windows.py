#!/usr/bin/env python3
"""Compiles libpercept and perceptd with mingw-w64.

It cannot link, since Debian has no Windows builds of the dependencies. Their headers are portable,
so it borrows those alone: a POSIX header stays an error.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PORTABLE = ("server", "proto", "client_lib/src")
BORROWED = ("uv.h", "uv", "enet", "sodium.h", "sodium", "protobuf-c", "yaml.h", "jansson.h",
            "jansson_config.h", "microhttpd.h")


def is_portable(source: Path, build: Path) -> bool:
    return any(source.is_relative_to(base / part) for base in (ROOT, build) for part in PORTABLE)


def native_flags(build: Path) -> dict[Path, list[str]]:
    """The flags of each portable source, without those that name the system's headers."""
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source = (build / entry["file"]).resolve()
        if is_portable(source, build) and source not in flags:
            flags[source] = [
                word for word in shlex.split(entry["command"])
                if word.startswith(("-I", "-D", "-W", "-m", "-std"))
                and not word.startswith("-I/usr")]
    return flags


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    flags = native_flags(build)
    with tempfile.TemporaryDirectory() as headers:
        for name in BORROWED:
            Path(headers, name).symlink_to(Path("/usr/include", name))

        def compiles(source: Path) -> bool:
            command = ["x86_64-w64-mingw32-gcc", *flags[source], "-Werror", "-isystem", headers,
                       "-c", str(source), "-o", os.devnull]
            return subprocess.run(command, cwd=build, check=False).returncode == 0

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = list(pool.map(compiles, flags))
    print(f"{sum(results)} of {len(results)} files compile for Windows")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
