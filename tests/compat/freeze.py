#!/usr/bin/python3 -B
"""Stores this release's set in tests/compat/RELEASE, from the programs in $PERCEPT_BUILD or build/.

The program, scenario and config start as copies of the latest release's: extend them with what is
new, run this again, and add the folder to meson.build. Never change a set once it has shipped.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("PERCEPT_BUILD", HERE.parents[1] / "build")).resolve()
os.environ.update(PERCEPT_SOURCE=str(HERE.parents[1]), PERCEPT_BUILD=str(BUILD),
                  PERCEPT=str(BUILD / "tools/percept"), PERCEPTD=str(BUILD / "server/perceptd"))
sys.path.append(str(HERE.parent / "integration/shipping"))

import wire  # noqa: E402
from programs import PERCEPT, SOURCE, Case, run  # noqa: E402


def copy_sources(release: Path) -> None:
    if not release.exists():
        latest = max(HERE.glob("[0-9]*"), key=lambda path: list(map(int, path.name.split("."))))
        release.mkdir()
        for name in ("program.c", "scenario.yaml", "config.yaml"):
            shutil.copy(latest / name, release)
    shutil.copytree(SOURCE / "client_lib/include", release / "include", dirs_exist_ok=True)
    shutil.copy(SOURCE / "proto/host_link/host_link.proto", release)


def capture_match(release: Path, case: Case) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program, library = Path(folder, "program"), BUILD / "client_lib"
        run("cc", "program.c", "-Iinclude", f"-L{library}", f"-Wl,-rpath,{library}", "-lpercept",
            "-o", program, cwd=release)
        _, at = case.start_daemon()
        listener, address = wire.listen()
        game = case.start("env", "-C", release, program, "play", address, release)
        with listener, listener.accept()[0] as host, wire.connect(at["host"]) as daemon:
            requests, responses = wire.capture(host, daemon)
        case.assertEqual(game.wait(), 0, game.errors())
    (release / "host_requests").write_bytes(requests)
    (release / "host_responses").write_bytes(responses)


def main() -> None:
    release = HERE / run(PERCEPT, "--version").split()[1]
    copy_sources(release)
    run(PERCEPT, "cook", "keep.obj", "-o", release / "level.plevel", cwd=SOURCE / "tools/demo")
    (release / "recording").unlink(missing_ok=True)
    run(PERCEPT, "run", "scenario.yaml", "--record", "recording", cwd=release)
    case = Case()
    case.setUp()
    try:
        capture_match(release, case)
    finally:
        case.doCleanups()
    subprocess.run([HERE / "abi.sh", "dump", release / "libpercept.abi"], check=True)
    print(f"Stored {release}")


if __name__ == "__main__":
    main()
