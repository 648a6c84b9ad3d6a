"""Starts the real programs for the viewer's tests, and ends them with the test."""

import ctypes
import http.client
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeVar
from urllib.parse import urlencode, urlsplit

PERCEPT = os.environ["PERCEPT"]
PERCEPTD = os.environ["PERCEPTD"]
CELL = Path(__file__).with_name("cell.yaml")
PATIENCE_S = 60
PR_SET_PDEATHSIG = 1
MESON_SKIP = 77

T = TypeVar("T")


def lacks(what: str) -> NoReturn:
    """Skips on a developer's machine, and fails in CI."""
    print(f"{what} is not installed", file=sys.stderr)
    sys.exit(1 if os.environ.get("CI") else MESON_SKIP)


def need_program(name: str) -> str:
    return shutil.which(name) or lacks(name)


def eventually(probe: Callable[[], T], what: str) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return value


def get(url: str, headers: dict[str, str] | None = None,
        method: str = "GET") -> tuple[int, bytes, http.client.HTTPMessage]:
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE_S)
    try:
        connection.request(method, f"{parts.path}?{parts.query}", headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read(), response.headers
    finally:
        connection.close()


def ask_bytes(url: str, request: dict[str, Any], frame: int = 1) -> tuple[int, bytes]:
    query = urlencode({"request": json.dumps(request), "frame": frame})
    while (answer := get(f"{url}ask?{query}"))[0] == http.HTTPStatus.ACCEPTED:
        pass
    return answer[0], answer[1]


def ask(url: str, request: dict[str, Any], frame: int = 1) -> Any:
    status, body = ask_bytes(url, request, frame)
    assert status == 200, body
    return json.loads(body)


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)

    def start(self, *words: str | Path) -> "subprocess.Popen[str]":
        process = subprocess.Popen(words, stdout=subprocess.PIPE, text=True,
                                   env={**os.environ, "TMPDIR": str(self.scratch)},
                                   preexec_fn=die_with_parent)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def stop(self, process: "subprocess.Popen[str]") -> None:
        process.terminate()
        self.assertEqual(process.wait(PATIENCE_S), 0)

    def first_line(self, process: "subprocess.Popen[str]") -> str:
        assert process.stdout
        self.addCleanup(self.stop, process)
        return process.stdout.readline().strip()

    def view(self, *words: str | Path) -> str:
        """The page's address."""
        self.viewer = self.start(PERCEPT, "view", *words)
        return self.first_line(self.viewer)

    def daemon(self) -> dict[str, str]:
        """Its ready line."""
        free = "127.0.0.1:0"
        process = self.start(PERCEPTD, "--host-listen", free, "--client-listen", free,
                             "--http-listen", free)
        ready: dict[str, str] = json.loads(self.first_line(process))
        return ready

    def live_cell(self, world: str) -> dict[str, str]:
        """A daemon in which the cell's door stays shut, for longer than any test takes."""
        scenario = self.scratch / "live.yaml"
        text = CELL.read_text().split("script:")[0].replace("duration_s: 4", "duration_s: 600")
        scenario.write_text(text.replace("cell.obj", str(CELL.with_suffix(".obj"))))
        ready = self.daemon()
        self.game = self.start(PERCEPT, "run", scenario, "--realtime", "--connect", ready["host"],
                               "--world", world)
        eventually(lambda: any(line.startswith(b"percept_entities") and line.endswith(b" 3")
                               for line in get(f"http://{ready['http']}/metrics")[1].splitlines()),
                   "the world's first frame")
        return ready
