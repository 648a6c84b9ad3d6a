"""Builds for other systems, and the SDK's archives, in $PERCEPT_PORT. Each is held to what this
machine's own build prints. .ci/test_port.sh runs these."""

import json
import os
import re
import shutil
import subprocess
import unittest
import urllib.request
from pathlib import Path

from programs import FREE_PORTS, PATIENCE_S, PERCEPT, SOURCE, TETHER, Case, Word, run

PORT = Path(os.environ["PERCEPT_PORT"])
SCENARIOS = sorted(SOURCE.glob("tests/scenarios/*/*.yaml"))
# Only a build with Recast can play these. Their recordings hold the surface, and replay anywhere.
BAKED = [path for path in SCENARIOS if re.search(rb"(?m)^walkable:", path.read_bytes())]
STORED = sorted([*SOURCE.glob("tests/compat/*/recording"), *SOURCE.glob("tests/**/*.prec")])
GUIDE = re.findall(r"(?ms)^```c\n(.*?)^```", (SOURCE / "docs/integration.md").read_text("utf-8"))
GUIDE_LOG = "the thief is suspected\nthe thief is detected\nthe thief is tracked\n"
DECLARED = {name for header in SOURCE.glob("client_lib/include/percept/*.h")
            for name in re.findall(r"PERCEPT_API [^(;#]*\b(percept_\w+)\(", header.read_text())}
OWN_ENET = Path(__file__).with_name("own_enet.c")
MINGW = "x86_64-w64-mingw32-"
WINDOWS_OWN = {"advapi32", "dbghelp", "iphlpapi", "kernel32", "msvcrt", "ole32", "psapi", "shell32",
               "user32", "userenv", "winmm", "ws2_32"}


def outcome(*words: Word) -> tuple[int, bytes, bytes]:
    done = subprocess.run([*TETHER, *words], stdin=subprocess.DEVNULL, capture_output=True,
                          timeout=PATIENCE_S, check=False)
    return done.returncode, done.stdout, done.stderr


class Port(Case):
    def assert_same(self, percept: list[Word], *words: Word) -> tuple[int, bytes, bytes]:
        here = outcome(PERCEPT, *words)
        self.assertEqual(outcome(*percept, *words), here, words)
        return here

    def check_recordings(self, percept: list[Word]) -> None:
        self.assertGreater(len(STORED), 2)
        for recording in STORED:
            _, lines, _ = self.assert_same(percept, "replay", recording, "--json", "--threat")
            self.assertIn(b'"event"', lines)
        self.assertGreater(len(SCENARIOS), 50)
        for scenario in SCENARIOS:
            recording = self.folder / f"{scenario.parent.name}-{scenario.stem}.prec"
            run(PERCEPT, "run", scenario, "--connect", "local:", "--record", recording)
            _, _, verdict = self.assert_same(percept, "replay", recording, "--json", "--threat")
            self.assertIn(b"replayed identically", verdict)

    def check_meter(self, player: list[Word], env: dict[str, Word]) -> None:
        """The guide's game, on this machine's library and daemon, must fill the player's meter."""
        _, at = self.start_daemon()
        libraries = PERCEPT.parents[1] / "client_lib"
        run("ninja", "-C", libraries.parent, "client_lib/libpercept.a")
        run("cc", self.write("game.c", GUIDE[0]), "-o", self.folder / "game", "-I",
            SOURCE / "client_lib/include", libraries / "libpercept.a",
            *run("pkg-config", "--libs", "libenet", "libprotobuf-c", "libsodium").split(), "-lm")
        # The game lasts five seconds, so the player is started first, in case that is slow.
        output = run("bash", "-c", '{ sleep 1; "$0" "$1" 2>/dev/null; } | "${@:2}"',
                     self.folder / "game", at["host"], *player, at["client"], env=env)
        self.assertIn("Spotted!", output)


class Arm64(Port):
    def test_recordings_replay_identically(self) -> None:
        self.check_recordings(["qemu-aarch64", PORT / "tools/percept"])


class Windows(Port):
    percept: list[Word] = ["wine", PORT / "tools/percept.exe"]

    def test_scenarios_give_linuxs_lines_in_process_and_through_the_daemon(self) -> None:
        self.assertGreater(len(SCENARIOS) - len(BAKED), 50)
        for scenario in sorted(set(SCENARIOS) - set(BAKED)):
            lines = run(PERCEPT, "run", scenario, "--json", "--connect", "local:")
            for place in ((), ("--connect", "local:")):
                status, got, errors = outcome(*self.percept, "run", scenario, "--json", *place)
                self.assertEqual((status, got), (0, lines.encode()), (scenario, place, errors))

    def test_a_scenario_that_bakes_a_surface_is_refused_with_the_cause(self) -> None:
        for scenario in BAKED:
            self.assertIn("needs Recast", run(*self.percept, "run", scenario, status=2))

    def test_recordings_replay_identically(self) -> None:
        self.check_recordings(self.percept)

    def test_avx2_is_compiled_in_and_never_needs_an_aligned_stack(self) -> None:
        code = run(MINGW + "objdump", "--disassemble", "--no-show-raw-insn",
                   PORT / "server/libsim.a")
        self.assertRegex(code, r"vmulps.*%ymm")
        self.assertIsNone(re.search(r"vmov(aps|apd|dqa) .*%ymm.*", "\n".join(
            line for line in code.splitlines() if "(" in line)))

    def test_paths_and_files_in_any_script(self) -> None:
        folder = self.folder / "уровень 関 é"
        folder.mkdir()
        shutil.copy(SOURCE / "tests/scenarios/sight/wall.obj", folder / "壁.obj")
        run(*self.percept, "cook", folder / "壁.obj", "-o", folder / "стена.plevel")
        run(PERCEPT, "cook", folder / "壁.obj", "-o", folder / "here.plevel")
        self.assertEqual((folder / "стена.plevel").read_bytes(),
                         (folder / "here.plevel").read_bytes())
        (folder / "秘密").write_text(run(*self.percept, "token", "--new-secret"))
        text = ("duration_s: 0.5\nprofiles: {guard: {}}\nentities:\n"
                "- {id: 1, team: 1, profile: guard, name: NAME}\n"
                "- {id: 2, team: 2, at: [3, 0, 0]}\n")
        for encoding, name in (("utf-8-sig", "衛兵😀"), ("utf-16", "衛兵😀"), ("utf-16-be", "страж"),
                               ("cp1252", "é€")):
            (folder / "сцена.yaml").write_text(text.replace("NAME", name), encoding, newline="\r\n")
            self.assertIn(name, run(*self.percept, "run", folder / "сцена.yaml", "--secret-file",
                                    folder / "秘密", "--record", folder / "記録.prec"))
            self.assertIn(name, run(*self.percept, "replay", folder / "記録.prec"))

    def test_the_daemon_serves_a_linux_host_and_records_it(self) -> None:
        config = self.write("настройки.yaml", "threads: 2\nrecord: записи\n")
        daemon = self.start("wine", PORT / "server/perceptd.exe", "--config", config,
                            *(f"--{link}-listen={address}" for link, address in FREE_PORTS.items()))
        at = json.loads(daemon.await_output(lambda output: output.endswith("\n")))
        scenario = SOURCE / "tests/scenarios/summaries/disclosure.yaml"
        self.assertEqual(run(PERCEPT, "run", scenario, "--json", "--connect", at["host"]),
                         run(PERCEPT, "run", scenario, "--json"))
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{at['http']}/metrics", timeout=PATIENCE_S) as reply:
            self.assertIn(b"percept_", reply.read())
        [recording] = self.folder.glob("записи/*.prec")
        self.assertIn(b"replayed identically", outcome(PERCEPT, "replay", recording)[2])
        self.assertIn("use 127.0.0.1:PORT",
                      run(*self.percept, "ping", "--connect", "unix:x", status=2))


class Sdk(Port):
    def unpack(self, pattern: str) -> Path:
        [archive] = PORT.glob(pattern)
        shutil.unpack_archive(archive, self.folder / "sdk")
        [sdk] = (self.folder / "sdk").iterdir()
        for name in ("csharp/Percept.cs", "licences/enet.txt", "licences/libmicrohttpd.txt",
                     "godot/addons/percept/bin/libpercept_godot.so",
                     "godot/addons/percept/bin/percept_godot.dll", "godot/demo/project.godot",
                     "godot/demo/addons/percept/bin/percept_godot.dll",
                     *re.findall(r"`(docs/.*?)`", (sdk / "README.md").read_text())):
            self.assertGreater((sdk / name).stat().st_size, 0, name)
        return sdk

    def test_linuxs_needs_only_the_c_library_and_exports_only_ours(self) -> None:
        sdk = self.unpack("*linux*")
        for path in (*sdk.glob("bin/*"), *sdk.rglob("*.so")):
            needed = set(re.findall(r"NEEDED.*\[(.*?)\.so", run("readelf", "-d", path)))
            self.assertLessEqual(needed - {"ld-linux-x86-64"}, {"libc", "libm"}, path)
        for name in ("libpercept.so", "libpercept-local.so"):
            listing = run("nm", "--dynamic", "--defined-only", sdk / "lib" / name)
            self.assertEqual(set(re.findall(r"(?m)^\w+ [^A] ([^@\s]+)", listing)), DECLARED)
        self.assertIn("held", run("env", "-i", sdk / "bin/percept", "run", SCENARIOS[0]))

    def test_a_linux_game_with_its_own_enet_gets_its_meter(self) -> None:
        sdk = self.unpack("*linux*")
        for name in ("percept", "percept-local"):
            flags = run("pkg-config", "--cflags", "--libs", name,
                        env={"PKG_CONFIG_PATH": sdk / "lib/pkgconfig"}).split()
            run("cc", "-rdynamic", self.write("player.c", GUIDE[1]), OWN_ENET, "-o",
                self.folder / "player", *flags)
            self.check_meter([self.folder / "player"], {"LD_LIBRARY_PATH": sdk / "lib"})

    def test_windows_needs_only_the_system_and_exports_only_ours(self) -> None:
        sdk = self.unpack("*windows*")
        for path in (*sdk.glob("bin/*"), *sdk.glob("godot/**/*.dll")):
            listing = run(MINGW + "objdump", "--private-headers", path)
            needed = set(re.findall(r"dll name: (\S+)\.dll", listing.lower()))
            self.assertIn("kernel32", needed)
            self.assertLessEqual(needed, WINDOWS_OWN, path)
            exported = set(re.findall(r"(?m)^\t\[ *\d+\] (\w+)$", listing))
            if path.match("bin/percept.dll") or path.match("bin/percept-local.dll"):
                self.assertEqual(exported, DECLARED)
            self.assertEqual({name for name in exported if not name.startswith("percept_")}, set())
        self.assertIn("held", run("wine", sdk / "bin/percept.exe", "run", SCENARIOS[0]))

    def build_for_windows(self, sdk: Path, code: str, library: str) -> Path:
        program = sdk / "bin/guide.exe"
        run(MINGW + "gcc", self.write("guide.c", code), OWN_ENET, "-o", program, "-I",
            sdk / "include", sdk / f"lib/{library}.lib")
        return program

    def test_a_windows_game_with_its_own_enet_gets_its_meter(self) -> None:
        player = self.build_for_windows(self.unpack("*windows*"), GUIDE[1], "percept")
        self.check_meter(["wine", player], {})

    def test_a_windows_game_records_in_process_to_a_path_outside_its_code_page(self) -> None:
        connect = "    if (percept_host_connect"
        record = 'percept_set_text(percept_host_options(host), "record_file", "記録.prec");\n'
        game = self.build_for_windows(self.unpack("*windows*"),
                                      GUIDE[0].replace(connect, record + connect), "percept-local")
        _, _, log = outcome("env", "--chdir", self.folder, "wine", game, "local:")
        self.assertEqual(log.decode().replace("\r", ""), GUIDE_LOG)
        self.assertIn(b"150 frames replayed identically",
                      outcome(PERCEPT, "replay", self.folder / "記録.prec")[2])


if __name__ == "__main__":
    unittest.main()
