"""Who calls whom, read from the symbols of the compiled objects: no files call one another in a
ring, and the engine calls nothing that reaches outside its world."""

import graphlib
import json
import re
import subprocess
import sys
import unittest
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CHECKED = ("server/", "client_lib/src/", "proto/")
PURE = ("server/base/", "server/sim/", "server/engine/")

# All that pure code may call outside the project. Fortified builds add __ and _chk.
PURE_CALLS = re.compile(r"""(__)?(
    mem(chr|cmp|cpy|move|set) | bcmp | str(n?cmp|n?len|r?chr|c?spn|str|pbrk|n?cpy|n?cat) | stpcpy
    | (isoc23_)?strto(l|ul|ull) | v?snprintf | qsort | bsearch | ctype_\w+ | to(low|upp)er
    | errno_location | _?(sig)?(set|long)jmp
    | (sqrt|fabs|floor|ceil|trunc|l?l?round|l?l?rint|nearbyint|fmin|fmax|fmod|remainder|ldexp
       |frexp|nextafter|copysign)f?
    | protobuf_c_\w+ | \w+__\w+ | crypto_\w+ | sodium_(mem\w+|hex2bin|bin2hex)
    )(_chk)?""", re.VERBOSE)
# What compilers add: helpers, sanitizers and coverage.
COMPILER_CALLS = re.compile(
    r"_GLOBAL_OFFSET_TABLE_|__(stack_chk|tls_get|cpu_|popcount|aarch64_|[a-z]*san_|sanitizer_"
    r"|sancov|gcov|llvm_|(start|stop)_|\w+[tdsx][if][23]$)")
FATAL = {"abort", "fprintf", "fputs", "fwrite", "stderr"}
# The files that may do more, and what.
EXCEPTIONS = {
    "server/base/memory.c": {"malloc", "calloc", "realloc", "free", *FATAL},
    "server/base/assert.c": FATAL,
    # It only draws a picture, so it need not give the same bits everywhere.
    "server/engine/inspect/fan.c": {"atan2", "sin", "cos", "sincos"},
    "server/engine/wire/handshake.c": {"randombytes_buf"},
}


@dataclass
class Symbols:
    functions: set[str] = field(default_factory=set)
    data: set[str] = field(default_factory=set)
    needs: set[str] = field(default_factory=set)


def read_symbols(build: Path) -> dict[str, Symbols]:
    """The symbols of each source file, by its path from the root."""
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        path = (build / entry["file"]).resolve()
        if path.is_relative_to(ROOT) and not path.is_relative_to(build):
            sources[entry["output"]] = path.relative_to(ROOT).as_posix()
    objects = [name for name, source in sources.items() if source.startswith(CHECKED)]
    listing = subprocess.check_output(["nm", "-APg", *objects], cwd=build, text=True)
    files: dict[str, Symbols] = {}
    for line in listing.splitlines():
        name, symbol, kind = line.split()[:3]
        symbols = files.setdefault(sources[name.rstrip(":")], Symbols())
        {"T": symbols.functions, "U": symbols.needs}.get(kind, symbols.data).add(symbol)
    return files


def find_ring(files: dict[str, Symbols]) -> list[str]:
    """One ring of files, each of which calls the one before it; or nothing."""
    callees = {caller: [callee for callee, theirs in files.items()
                        if callee != caller and own.needs & theirs.functions]
               for caller, own in files.items()}
    try:
        graphlib.TopologicalSorter(callees).prepare()
    except graphlib.CycleError as error:
        return list(error.args[1])
    return []


def impure_calls(files: dict[str, Symbols]) -> list[str]:
    ours = {symbol for source, symbols in files.items() if source.startswith((*PURE, "proto/"))
            for symbol in symbols.functions | symbols.data}
    return [f"{source} must not use {symbol}"
            for source, symbols in files.items() if source.startswith(PURE)
            for symbol in sorted(symbols.needs - ours)
            if not PURE_CALLS.fullmatch(symbol) and not COMPILER_CALLS.match(symbol)
            and symbol.removeprefix("__").removesuffix("_chk") not in EXCEPTIONS.get(source, ())]


class Calls(unittest.TestCase):
    maxDiff = None
    files: dict[str, Symbols]

    @classmethod
    def setUpClass(cls) -> None:
        cls.files = read_symbols(Path(sys.argv[1]).resolve())

    def test_the_objects_were_read(self) -> None:
        self.assertIn("sim_create", self.files["server/sim/sim.c"].functions)
        self.assertIn("sim_step", self.files["server/engine/frames.c"].needs)

    def test_no_files_call_one_another_in_a_ring(self) -> None:
        self.assertEqual(find_ring(self.files), [])

    def test_the_engine_has_no_socket_thread_clock_or_file(self) -> None:
        self.assertEqual(impure_calls(self.files), [])

    def test_a_ring_is_found(self) -> None:
        calls = {"a": "b", "b": "c", "c": "a", "d": "a"}
        files = {name: Symbols({name}, needs={callee}) for name, callee in calls.items()}
        self.assertEqual(set(find_ring(files)), set("abc"))

    def test_each_kind_of_impure_call_is_found(self) -> None:
        for symbol in ("time", "fopen", "__printf_chk", "pthread_create", "uv_hrtime", "malloc",
                       "socket", "json_object", "strtod", "exp", "log_write"):
            with self.subTest(symbol=symbol):
                files = {"server/engine/a.c": Symbols(needs={symbol}),
                         "server/daemon/log.c": Symbols({"log_write"})}
                self.assertEqual(len(impure_calls(files)), 1)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
