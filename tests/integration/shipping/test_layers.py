"""The one-way flow of docs/architecture.md, checked on every #include and every struct tag."""

import posixpath
import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
STAGES = ["geometry", "walkable", "world", "senses", "beliefs", "summaries"]
# Each may include those before it.
LAYERS = ["base", "sim", "engine", "system", "files", "net", "daemon"]
# The outside libraries that each layer may use. The program's own main.c is part of the daemon.
LIBRARIES = {
    "sodium.h": {"engine", "files", "net", "daemon", "local"},
    "protobuf-c/protobuf-c.h": {"engine", "files", "net", "daemon", "local"},
    "uv.h": {"files", "net", "daemon"},
    "yaml.h": {"files"},
    "enet/enet.h": {"net"},
    "microhttpd.h": {"net"},
    "jansson.h": {"daemon"},
}
TAG = re.compile(r"\b(?:struct|union|enum)\s+(\w+)\s*\{")
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)

# No clock, thread or library. stdio.h is there for snprintf; test_calls.py looks at the calls.
PURE_HEADERS = {f"{name}.h" for name in (
    "assert ctype errno float inttypes limits math setjmp stdalign stdarg stdatomic stdbool "
    "stddef stdint stdio stdlib string immintrin emmintrin cpuid arm_neon").split()}
# Windows has sys/stat.h too, and libuv's file modes need it.
POSIX_HEADER = re.compile(
    r"sys/(?!stat\.h)|(netinet|arpa)/|(unistd|poll|netdb|pthread|dirent|dlfcn|spawn|termios)\.h$")
PLATFORM_FILES = {"client_lib/src/resolver.c", "server/net/client_link/segments.c",
                  "client_lib/src/host/platform.c", "server/daemon/platform.c",
                  "server/net/host_link/unix_socket.c", "server/system/thread.h"}


def resolve(source: str, header: str) -> str:
    """The header's path from the root. A generated one is only known by its name."""
    for base in (posixpath.dirname(source), "server", "", "client_lib/include", "tools", "tests"):
        path = posixpath.normpath(posixpath.join(base, header))
        if (ROOT / path).is_file():
            return path
    return header


def layer_of(source: str) -> str:
    """The layer of a file under server/, or nothing for any other file."""
    parts = source.split("/")
    if parts[0] != "server":
        return ""
    return parts[1] if len(parts) > 2 else "daemon"


def may_include(source: str) -> tuple[str, ...]:
    """The folders whose headers a file may include."""
    parts = source.split("/")
    if source.startswith("server/base/"):
        return ("server/base/",)
    if source.startswith("server/sim/"):
        if parts[2] not in STAGES:
            return ("server/base/", "server/sim/")
        earlier = STAGES[:STAGES.index(parts[2]) + 1]
        return ("server/base/", *(f"server/sim/{stage}/" for stage in earlier))
    if source.startswith("client_lib/include/"):
        return ("client_lib/include/",)
    if source.startswith("client_lib/examples/"):
        return ("client_lib/include/", "client_lib/examples/")
    if source.startswith("client_lib/bindings/"):
        return ("client_lib/include/", "client_lib/bindings/")
    if parts[0] == "client_lib":
        return ("client_lib/include/", "client_lib/src/", "proto/")
    if parts[0] == "proto":
        return ("proto/", "client_lib/include/")
    shared: tuple[str, ...] = ("proto/", "client_lib/include/")
    layer = layer_of(source)
    if layer == "local":  # It goes into a game's process, so it takes nothing of the daemon's.
        below = [*LAYERS[:LAYERS.index("system") + 1], "local"]
        shared += ("client_lib/src/",)
    else:
        below = LAYERS[:LAYERS.index(layer) + 1]
    return (*shared, *(f"server/{name}/" for name in below))


def faults(source: str, text: str) -> list[str]:
    found = []
    layer = layer_of(source)
    is_pure = source.startswith(("server/base/", "server/sim/", "client_lib/include/"))
    is_portable = source not in PLATFORM_FILES and not source.startswith("client_lib/examples/")
    for bracket, header in INCLUDE.findall(text):
        path = resolve(source, header)
        if header.endswith(".pb-c.h"):
            allowed = not is_pure
        elif bracket == '"' or header.startswith("percept/"):
            allowed = path.startswith(may_include(source))
        elif is_pure:
            allowed = header in PURE_HEADERS
        elif layer and header in LIBRARIES:
            allowed = layer in LIBRARIES[header]
        elif layer == "engine":
            allowed = header in PURE_HEADERS
        elif header in ("uv.h", "jansson.h", "yaml.h"):
            allowed = False
        else:
            allowed = not (is_portable and POSIX_HEADER.match(header))
        if not allowed:
            found.append(f"{source} must not include {header}")
    return found


class Layers(unittest.TestCase):
    maxDiff = None

    def test_every_include_keeps_to_its_layer(self) -> None:
        sources = [path for folder in ("server", "proto", "client_lib")
                   for path in (ROOT / folder).rglob("*.[ch]")]
        self.assertGreater(len(sources), 20)
        found = [fault for path in sources for fault in faults(
            path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8"))]
        self.assertEqual(found, [])

    def test_no_tag_is_defined_twice(self) -> None:
        places = defaultdict(list)
        for folder in ("server", "proto", "client_lib", "tools", "tests"):
            for path in (ROOT / folder).rglob("*.[ch]"):
                source = path.relative_to(ROOT).as_posix()
                if re.match(r"tests/compat/\d", source) or "node_modules" in path.parts:
                    continue
                for tag in TAG.findall(path.read_text(encoding="utf-8")):
                    places[tag].append(source)
        self.assertEqual(places["engine"], ["server/engine/state.h"])
        self.assertEqual({tag: files for tag, files in places.items() if len(files) > 1}, {})

    def test_each_kind_of_breach_is_found(self) -> None:
        for source, header in [
            ("server/sim/geometry/a.c", '"sim/world/frame.h"'),
            ("server/sim/geometry/a.c", '"../world/frame.h"'),
            ("server/sim/beliefs/a.c", '"sim/sim.h"'),
            ("server/sim/a.c", "<time.h>"),
            ("server/sim/a.c", '"proto/wire.pb-c.h"'),
            ("server/base/a.c", '"sim/sim.h"'),
            ("server/engine/a.c", "<uv.h>"),
            ("server/engine/a.c", "<jansson.h>"),
            ("server/engine/a.c", "<time.h>"),
            ("server/engine/a.c", '"system/thread.h"'),
            ("server/engine/a.c", '"files/level/file.h"'),
            ("server/files/a.c", '"net/http/http.h"'),
            ("server/net/a.c", '"daemon/log.h"'),
            ("server/local/a.c", '"files/level/file.h"'),
            ("server/local/a.c", "<uv.h>"),
            ("server/daemon/a.c", "<unistd.h>"),
            ("server/daemon/a.c", '"cli/command.h"'),
            ("client_lib/src/host/a.c", '"server/base/vec.h"'),
            ("client_lib/src/host/a.c", "<uv.h>"),
            ("client_lib/include/percept/a.h", "<enet/enet.h>"),
            ("client_lib/examples/a.c", '"../src/host/inspector.h"'),
            ("proto/a.c", '"base/vec.h"'),
        ]:
            with self.subTest(source=source, header=header):
                self.assertEqual(len(faults(source, f"#include {header}\n")), 1)


if __name__ == "__main__":
    unittest.main()
