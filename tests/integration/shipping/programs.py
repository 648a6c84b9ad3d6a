"""Real programs for the tests of what we ship. Each dies with the test that started it."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping
from pathlib import Path

SOURCE = Path(os.environ["PERCEPT_SOURCE"])
BUILD = Path(os.environ["PERCEPT_BUILD"])
PERCEPT = Path(os.environ["PERCEPT"])
PERCEPTD = Path(os.environ["PERCEPTD"])
EXAMPLES = BUILD / "client_lib/examples"
PATIENCE_S = 240  # long, so that a loaded machine fails nothing
TETHER = ("setpriv", "--pdeathsig", "TERM")
FREE_PORTS = dict.fromkeys(("host", "client", "http"), "127.0.0.1:0")

Word = str | Path


def environment(added: Mapping[str, Word]) -> dict[str, str]:
    return {**os.environ, **{name: str(value) for name, value in added.items()}}


def run(*words: Word, status: int = 0, cwd: Path | None = None, feed: str = "",
        env: Mapping[str, Word] | None = None) -> str:
    """Its standard output; or its errors, if it is expected to fail."""
    done = subprocess.run([*TETHER, *words], input=feed, capture_output=True, encoding="utf-8",
                          cwd=cwd, env=environment(env or {}), timeout=PATIENCE_S,
                          check=False)
    if done.returncode != status or (status == 0 and "refused: " in done.stderr):
        raise AssertionError(f"{words} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stderr if status else done.stdout


class Process:
    """A program in the background, with its output in files."""

    def __init__(self, folder: Path, words: tuple[Word, ...], env: Mapping[str, Word]) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        with (self.folder / "out").open("wb") as out, (self.folder / "err").open("wb") as err:
            self.child = subprocess.Popen([*TETHER, *words], stdin=subprocess.DEVNULL, stdout=out,
                                          stderr=err, env=environment(env))

    def output(self) -> str:
        return (self.folder / "out").read_text(encoding="utf-8")

    def errors(self) -> str:
        return (self.folder / "err").read_text(encoding="utf-8")

    def await_output(self, holds: Callable[[str], object]) -> str:
        deadline = time.monotonic() + PATIENCE_S
        while True:
            ended = self.child.poll() is not None
            if holds(output := self.output()):
                return output
            if ended or time.monotonic() > deadline:
                raise AssertionError(f"{self.child.args!r} printed:\n{output}{self.errors()}")
            time.sleep(0.02)

    def wait(self) -> int:
        return self.child.wait(PATIENCE_S)

    def stop(self) -> int:
        self.child.terminate()
        return self.wait()


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path

    def start(self, *words: Word, env: Mapping[str, Word] | None = None) -> Process:
        process = Process(self.folder, words, env or {})
        self.addCleanup(process.stop)
        return process

    def start_daemon(self, *flags: Word, at: Mapping[str, str] = FREE_PORTS,
                     program: Path = PERCEPTD,
                     env: Mapping[str, Word] | None = None) -> tuple[Process, dict[str, str]]:
        """The daemon, and the addresses in its ready line."""
        listens = [word for link in FREE_PORTS for word in (f"--{link}-listen", at[link])]
        daemon = self.start(program, *flags, *listens, env=env)
        ready = json.loads(daemon.await_output(lambda output: output.endswith("\n")))
        # Unless the test killed it. Under a sanitizer, 0 also means that it leaked nothing.
        self.addCleanup(lambda: self.assertIn(daemon.stop(), (0, -9), daemon.errors()))
        return daemon, ready
