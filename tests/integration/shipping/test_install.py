"""What a user gets from `meson install`, or from packages unpacked in $PERCEPT_INSTALLED."""

import configparser
import json
import os
import re
import shlex
import socket
import unittest
from pathlib import Path

import yaml
from programs import BUILD, FREE_PORTS, PATIENCE_S, PERCEPT, PERCEPTD, SOURCE, TETHER, Case, run

GUIDE = (SOURCE / "docs/integration.md").read_text(encoding="utf-8")
GUIDE_LOG = "the thief is suspected\nthe thief is detected\nthe thief is tracked\n"
UNIT = configparser.ConfigParser(strict=False, interpolation=None)
UNIT.read(SOURCE / "deploy/systemd/perceptd.service")
LIBRARIES = ("libpercept", "libpercept-local")


def code_blocks(language: str) -> list[str]:
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", GUIDE)


def defined_symbols(*words: str | Path) -> set[str]:
    lines = run("nm", "--defined-only", "--extern-only", *words)
    return set(re.findall(r"(?m)^\w+ [^A] ([^@\s]+)", lines))


class Installed(Case):
    def setUp(self) -> None:
        super().setUp()
        self.root = Path(os.environ.get("PERCEPT_INSTALLED", self.folder / "root"))
        if not self.root.exists():
            run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", self.root)
        self.env = {"PKG_CONFIG_SYSROOT_DIR": self.root,
                    "PKG_CONFIG_PATH": self.find("percept.pc").parent,
                    "LD_LIBRARY_PATH": self.find("libpercept.so").parent}

    def find(self, pattern: str) -> Path:
        [path] = self.root.rglob(pattern)
        return path

    def shell(self, script: str) -> str:
        return run("bash", "-ec", script, cwd=self.folder, env=self.env)

    def test_it_runs_a_scenario(self) -> None:
        scenario = self.write("seen.yaml", """
            duration_s: 1
            profiles: {guard: {}}
            entities: [{id: 1, team: 1, profile: guard}, {id: 2, team: 2, at: [1, 0, 0]}]
            expect: [{match: {event: state}, last: {state: tracked}}]""")
        output = run("env", "-i", self.find("bin/percept"), "run", scenario, cwd=self.folder)
        self.assertIn("tracked", output)

    def test_the_example_game_builds_with_pkg_config_alone(self) -> None:
        game = shlex.quote(str(SOURCE / "client_lib/examples/game.c"))
        self.shell(f"cc {game} -o game $(pkg-config --cflags --libs percept)")
        self.assertIn("[libpercept.so.1]", run("readelf", "-d", self.folder / "game"))
        self.assertIn("Usage", run(self.folder / "game", status=2, env=self.env))

    def test_the_guide_is_short_and_fills_a_meter(self) -> None:
        game, player = code_blocks("c")
        self.assertLess(game.count("\n"), 60)
        self.assertLess(player.count("\n"), 25)
        self.write("game.c", game)
        self.write("player.c", player)
        self.shell(code_blocks("sh")[0].replace("cc ", "cc -Wall -Wextra -Werror "))
        _, at = self.start_daemon(program=self.find("bin/perceptd"))
        tether = " ".join(TETHER)
        output = self.shell(f"{tether} ./game {at['host']} 2>log | "
                            f"{tether} ./player {at['client']}")
        self.assertRegex(output, r"(?s)\[#+ +\].*\[#{20}\] Spotted!")
        self.assertEqual((self.folder / "log").read_text(), GUIDE_LOG)

    def test_the_guides_game_runs_in_process_with_no_daemon(self) -> None:
        self.write("game.c", code_blocks("c")[0])
        page = (SOURCE / "docs/in-process.md").read_text(encoding="utf-8")
        output = self.shell("exec 2>log\n" + re.findall(r"(?ms)^```sh\n(.*?)^```", page)[0])
        self.assertRegex(output, r"\A\S+\n\Z")  # the game's token, and nothing of the library's
        self.assertEqual((self.folder / "log").read_text(), GUIDE_LOG)

        self.shell("flags=$(pkg-config --static --cflags --libs percept-local); "
                   "cc game.c -o game ${flags/-lpercept-local/-l:libpercept-local.a}")
        self.assertNotIn("libpercept", run("readelf", "-d", self.folder / "game"))
        self.assertIn("nothing after", run(self.folder / "game", "local:x", status=1))

        self.shell("cc game.c -o game $(pkg-config --cflags --libs percept)")
        self.assertIn("link libpercept-local",
                      run(self.folder / "game", "local:", status=1, env=self.env))

    def test_the_static_library_links(self) -> None:
        self.write("player.c", code_blocks("c")[1])
        self.shell("flags=$(pkg-config --static --cflags --libs percept); "
                   "cc player.c -o player ${flags/-lpercept/-l:libpercept.a}")
        self.assertNotIn("libpercept", run("readelf", "-d", self.folder / "player"))
        run(self.folder / "player", status=1, feed="not-a-token")

    def test_each_header_compiles_alone_as_c11_and_cpp(self) -> None:
        for header in self.find("include/percept").iterdir():
            self.write("use.c", f"#include <percept/{header.name}>\n"
                                "int main(void) { return *percept_version() == 0; }\n")
            for compiler in ("cc -std=c11", "c++ -x c++ -std=c++11", "c++ -x c++ -std=c++20"):
                self.shell(f"{compiler} -Wall -Wextra -Wpedantic -Werror use.c -o use "
                           "$(pkg-config --cflags --libs percept); ./use")

    def test_the_libraries_export_the_headers_functions_and_no_more(self) -> None:
        headers = "".join(path.read_text() for path in self.find("include/percept").iterdir())
        declared = set(re.findall(r"PERCEPT_API [^(;#]*\b(percept_\w+)\(", headers))
        self.assertIn("percept_host_submit", declared)
        for name in LIBRARIES:
            self.assertEqual(defined_symbols("--dynamic", self.find(name + ".so")), declared)
            self.assertEqual(defined_symbols(self.find(name + ".a")), declared)

    def test_nothing_links_what_it_should_not(self) -> None:
        for name in LIBRARIES:
            listing = run("readelf", "-d", self.find(name + ".so"))
            needed = set(re.findall(r"NEEDED.*\[lib(.*?)\.so", listing))
            self.assertEqual(needed - {"c", "m"}, {"enet", "protobuf-c", "sodium"})
        local = run("nm", "--dynamic", "--undefined-only", self.find("libpercept-local.so"))
        self.assertNotRegex(local, r" (stdout|exit|signal|sigaction|setlocale|strtod|atof)@")
        library = self.find("libpercept.so")
        self.assertNotRegex(run("nm", "--dynamic", "--undefined-only", library),
                            r" (_*(v?f?printf|puts|perror|exit|abort)(_chk)?|signal|sigaction"
                            r"|strtod)@")
        linked = run("ldd", self.find("bin/perceptd"))
        self.assertIn("libuv", linked)
        self.assertNotRegex(linked, "embree|assimp")

    def test_the_manual_and_completion_know_the_commands(self) -> None:
        def page(name: str) -> str:
            return run("zcat", "--force", self.find(name + "*")).replace("\\-", "-")

        def complete(line: str) -> list[str]:
            return run("bash", "-c", 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                       '_percept "$1"; echo "${COMPREPLY[@]}"', self.find("completions/perceptd"),
                       self.find("bin/" + line.split()[0]), *line.split()[1:]).split()

        self.assertRegex(page("man1/percept.1"), r"(?s)percept run SCENARIO.*--tick-hz")
        self.assertIn("--host-listen", page("man1/perceptd.1"))
        self.assertIn("percept_host_submit", page("man3/libpercept.3"))
        self.assertEqual(complete("percept r"), ["run", "replay"])
        self.assertEqual(complete("percept run --ti"), ["--tick-hz"])
        self.assertEqual(complete("perceptd --ht"), ["--http-listen"])


class BuiltAlone(Case):
    """With no dependency in sight but the library's three."""

    def build(self, source: Path, *options: str) -> Path:
        for name in ("libenet", "libprotobuf-c", "libsodium"):
            folder = run("pkg-config", "--variable=pcfiledir", name).strip()
            (self.folder / f"{name}.pc").symlink_to(f"{folder}/{name}.pc")
        build = self.folder / "build"
        run("meson", "setup", "-Dbuildtype=plain", *options, build, source,
            env={"PKG_CONFIG_LIBDIR": self.folder, "PKG_CONFIG_PATH": ""})
        run("ninja", "-C", build)
        return build

    def test_the_library_builds_alone(self) -> None:
        build = self.build(SOURCE, "-Dprograms=false", "-Dlocal=false")
        self.assertIn("percept_host_create", defined_symbols(build / "client_lib/libpercept.so"))
        self.assertFalse((build / "server").exists())

    def test_the_library_builds_as_a_subproject(self) -> None:
        (self.folder / "subprojects").mkdir()
        (self.folder / "subprojects/percept").symlink_to(SOURCE)
        self.write("game.c", code_blocks("c")[0])
        self.write("meson.build", "project('game', 'c')\nexecutable('game', 'game.c', "
                                  "dependencies: dependency('percept', fallback: 'percept'))\n"
                                  "executable('solo', 'game.c', "
                                  "dependencies: dependency('percept-local'))\n")
        build = self.build(self.folder)
        self.assertIn("nowhere", run(build / "game", "nowhere", status=1))
        self.assertIn("nothing after", run(build / "solo", "local:x", status=1))


class Service(Case):
    def setUp(self) -> None:
        super().setUp()
        self.secret = self.write("secret", run(PERCEPT, "token", "--new-secret"))

    def with_our_secret(self, words: list[str]) -> list[str]:
        return [re.sub("/run/.*", str(self.secret), word) for word in words]

    def test_the_containers_arguments_are_accepted(self) -> None:
        text = (SOURCE / "deploy/Containerfile").read_text().replace("\\\n", "")
        run(PERCEPTD, "--check", *self.with_our_secret(json.loads(text.split("CMD")[1])))

    def test_the_fleets_arguments_are_accepted_and_its_probe_needs_no_world(self) -> None:
        fleet = yaml.safe_load((SOURCE / "deploy/agones/fleet.yaml").read_text())
        [sidecar] = fleet["spec"]["template"]["spec"]["template"]["spec"]["initContainers"]
        run(PERCEPTD, "--check", *self.with_our_secret(sidecar["args"]))
        _, at = self.start_daemon("--secret-file", self.secret)
        probe = self.with_our_secret(sidecar["startupProbe"]["exec"]["command"])
        run(PERCEPT, *probe[1:], "--connect", at["host"])

    def test_the_unit_tries_a_busy_port_again_but_not_a_bad_config(self) -> None:
        final = UNIT["Service"]["RestartPreventExitStatus"].split()
        _, at = self.start_daemon()
        for link in FREE_PORTS:
            wanted = {**FREE_PORTS, link: at[link]}
            busy = self.start(PERCEPTD, *(f"--{name}-listen={wanted[name]}" for name in wanted))
            self.assertNotIn(str(busy.wait()), ["0", *final], busy.errors())
        bad = self.start(PERCEPTD, "--config", self.write("bad.yaml", "threads: 0"))
        self.assertIn(str(bad.wait()), final)
        self.assertEqual(UNIT["Unit"]["StartLimitIntervalSec"], "0")

    def test_the_units_group_and_nobody_else_may_open_its_socket(self) -> None:
        path = self.folder / "host"
        self.addCleanup(os.umask, os.umask(int(UNIT["Service"]["UMask"], 8)))
        self.start_daemon(at={**FREE_PORTS, "host": f"unix:{path}"})
        self.assertEqual(path.stat().st_mode & 0o066, 0o060)
        self.assertEqual(int(UNIT["Service"]["RuntimeDirectoryMode"], 8) & 0o011, 0o010)
        self.assertIn(f"\ng {UNIT['Service']['Group']} ",
                      (SOURCE / "deploy/systemd/percept.sysusers").read_text())

    def test_the_units_command_and_config_reach_readiness(self) -> None:
        command = UNIT["Service"]["ExecStart"].replace("${CREDENTIALS_DIRECTORY}", str(self.folder))
        flags = [flag.replace("/etc/percept", str(SOURCE / "deploy/systemd"))
                 for flag in command.split()[1:]]
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.bind(str(self.folder / "notify"))
            manager.settimeout(PATIENCE_S)
            daemon, _ = self.start_daemon(*flags, "--log-format", "json",
                                          env={"NOTIFY_SOCKET": self.folder / "notify"})
            self.assertIn(b"READY=1", manager.recv(4096))
        self.assertEqual(daemon.stop(), 0)
        self.assertTrue([json.loads(line) for line in daemon.errors().splitlines()])


if __name__ == "__main__":
    unittest.main()
