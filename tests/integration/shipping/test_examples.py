"""The demo and the examples, against a real daemon."""

import itertools
import re
import unittest
import urllib.request
from pathlib import Path

from programs import EXAMPLES, PERCEPT, SOURCE, Case, run

DEMO = SOURCE / "tools/demo"


class Demo(Case):
    def test_the_vault_guard_catches_the_player(self) -> None:
        output = run(DEMO / "play.sh")
        self.assertRegex(output, r"(?s)guard 1: 100 is suspected.*guard 2: sight of 100 active"
                                 r".*guard 3: hearing of 100 instant.*guard 3: 100 is tracked")
        self.assertNotIn("guard 1: 100 is detected", output)
        self.assertRegex(output, r"meter +guard 1 +\[#+\.+\]")
        self.assertRegex(output, r"meter +guard 3 +\[#{20}\] 100% .*watching you")
        self.assertNotIn("\033", output)

    def test_it_finds_the_floors_of_another_level(self) -> None:
        demo = self.start(DEMO / "play.sh", "--seconds", "0", DEMO / "keep.obj")
        demo.await_output(lambda output: "watching you" in output)
        self.assertEqual(demo.stop(), 143)

    def test_nobody_is_put_on_a_wall_or_under_the_floor(self) -> None:
        scene = run(DEMO / "place.py", PERCEPT, DEMO / "keep.obj").splitlines()
        self.assertGreaterEqual(len(scene), 2)
        for line in scene:
            self.assertEqual([float(y) for y in line.split()[4::3]], [0, 0], line)

    def test_the_view_is_served_until_it_is_stopped(self) -> None:
        demo = self.start(DEMO / "play.sh", "--view")
        output = demo.await_output(lambda output: "Ctrl-C" in output)
        url = re.findall(r"http://127\.0\.0\.1:\S+", output)[0]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
            self.assertIn(b"<canvas", page.read())
        children = Path(f"/proc/{demo.child.pid}/task/{demo.child.pid}/children").read_text()
        self.assertEqual(demo.stop(), 143)
        programs = [Path("/proc", child, "exe").resolve().name for child in children.split()]
        self.assertFalse({"perceptd", "percept", "game", "player"} & set(programs))

    def test_bad_input_is_named(self) -> None:
        wall = self.write("wall.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        for words, complaint in [
            ([str(wall)], "wall.obj: found no floor"),
            ([str(self.folder / "absent.obj")], "absent.obj"),
            (["level.glb"], "only in an OBJ file"),
            (["--seconds", "soon"], "whole number"),
            (["--veiw"], "unknown option --veiw"),
        ]:
            self.assertIn(complaint, run(DEMO / "play.sh", *words, status=2))


class Examples(Case):
    def test_the_turret_scans_tracks_fires_and_gives_up(self) -> None:
        output = run(EXAMPLES / "turret", self.start_daemon()[1]["host"])
        times = {what: float(time) for time, what in re.findall(r"(\S+) s  (.*)", output)}
        steps = [what for what, _ in itertools.groupby(re.findall(r" s  (.*)", output))]
        self.assertEqual(steps, ["scanning", "tracking", "firing", "lost sight", "scanning"])
        self.assertAlmostEqual(times["scanning"] - times["lost sight"], 3, delta=0.05)

    def test_the_hound_keeps_to_the_trail(self) -> None:
        output = run(EXAMPLES / "hound", self.start_daemon()[1]["host"])
        path = [(float(x), float(z)) for x, z in re.findall(r"at (\S+), (\S+)", output)]
        self.assertTrue(output.endswith("The hound has found the fox.\n"), output)
        self.assertGreater(max(x for x, _ in path), 14)
        for x, z in path:
            self.assertLess(min(abs(z), abs(x - 15), abs(z - 15)), 1.5, output)


class Recovery(Case):
    def test_the_game_and_its_player_outlive_the_daemon(self) -> None:
        """The player walks to and fro behind a pillar, so sight keeps starting and ending."""
        scene = self.write("scene", "player 100 3  12 0 2  12 0 -2\nguard 1 0  8.5 0 0  12 0 0\n")
        run(PERCEPT, "cook", DEMO / "keep.obj", "-o", self.folder / "keep.plevel")
        secret = self.write("secret", "5f" * 32 + "\n")
        secret.chmod(0o600)
        config = self.write("config.yaml", f"levels: {self.folder}\nsecret_file: {secret}\n")
        daemon, at = self.start_daemon("--config", config)
        token = self.folder / "token"
        game = self.start(EXAMPLES / "game", at["host"], "match", "keep", scene, token, "0",
                          env={"PERCEPT_SECRET_FILE": secret})
        player = self.start(EXAMPLES / "player", at["client"], token, "100")

        # The library takes a checkpoint every five seconds of game time.
        game.await_output(lambda output: re.search(r"(?m)^ +[6-9]\..* sight of 100 active", output))
        daemon.child.kill()
        daemon.wait()
        self.start_daemon("--config", config, at=at)

        game.await_output(lambda output: re.search(r"(?s)restored(.* 100 active){2}", output))
        printed = len(player.output())
        player.await_output(lambda output: "watching you" in output[printed:])
        before, after = game.output().split("The world was lost")
        self.assertGreaterEqual(float(re.findall(r"restored from (\S+) s", after)[0]), 5)
        self.assertIn("100 is suspected", before)
        self.assertNotIn("100 is suspected", after, "the guard had to notice the player anew")
        self.assertIn("(occluded)", after, "the level did not come back")
        self.assertEqual(game.errors(), "")
        phases = re.findall(r"sight of 100 (\w+)", before + after)
        self.assertEqual(phases, (["active", "inactive"] * len(phases))[:len(phases)])


if __name__ == "__main__":
    unittest.main()
