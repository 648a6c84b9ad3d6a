"""`percept view` over HTTP: what it answers, and whom it refuses."""

import json
import struct
import subprocess
import unittest
from urllib.parse import urlsplit

from harness import CELL, PERCEPT, ProgramTest, ask, ask_bytes, eventually, get

EXPLAIN = {"ask": "explain", "observer": "1", "target": "2"}
LAST_FRAME = 121


class Guards(ProgramTest):
    def test_only_its_own_page_with_the_key_is_served(self) -> None:
        url = self.view(CELL)
        host, key = urlsplit(url).netloc, urlsplit(url).path.strip("/")
        self.assertRegex(url, r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
        for headers in [{"Host": host}, {"Origin": f"http://{host}"}, {"Host": "localhost:9000"}]:
            self.assertEqual(get(url, headers)[0], 200, headers)
        for headers in [{"Host": "example.com"}, {"Host": "127.0.0.1.example.com"},
                        {"Host": "localhost:80@example.com"}, {"Origin": "null"},
                        {"Origin": "http://example.com"}, {"Origin": "http://127.0.0.1:1"}]:
            for path in ["", "info"]:
                self.assertEqual(get(url + path, headers)[0], 403, headers)
        for path in ["", "info", f"{key[:-1]}/", f"{key[:-1]}x/info", f"{key}0/info"]:
            self.assertEqual(get(f"http://{host}/{path}")[0], 403, path)
        self.assertEqual(get(url + "../index.html")[0], 404)
        self.assertEqual(get(url, method="POST")[0], 405)
        self.assertIn("default-src 'none'", get(url)[2]["Content-Security-Policy"])
        self.assertNotIn(key, self.view(CELL))

    def test_a_bad_request_is_named(self) -> None:
        url = self.view(CELL)
        cases: list[tuple[dict[str, object], int, bytes]] = [
            ({"ask": "snapshot"}, 0, b"1 to 121"),
            ({"ask": "snapshot"}, LAST_FRAME + 1, b"1 to 121"),
            ({"ask": "snapshot", "focus": "-1"}, 1, b"focus must be an id"),
            ({"ask": "snapshot", "fans": ["1"] * 33}, 1, b"at most 32"),
            ({"ask": "snapshot", "pad": "x" * 4096}, 1, b"may have 4096"),
            ({"ask": "mesh", "hash": "0" * 64}, 1, b"no occluder places"),
            ({"ask": "mesh", "hash": "zz" * 32}, 1, b"hex digits"),
            ({"ask": "dance"}, 1, b'whose "ask" is snapshot, mesh,'),
        ]
        for request, frame, cause in cases:
            status, body = ask_bytes(url, request, frame)
            self.assertEqual(status, 400)
            self.assertIn(cause, body)

    def test_bad_usage_leaves_nothing_behind(self) -> None:
        for words in [["missing.yaml"], [str(CELL), "--world", "w"], [str(CELL), "--port", "1.5"]]:
            self.assertEqual(self.start(PERCEPT, "view", *words).wait(), 2, words)
        self.view(CELL)
        self.assertTrue(list(self.scratch.iterdir()))
        self.stop(self.viewer)
        self.assertFalse(list(self.scratch.iterdir()))


class Recording(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        recording = self.scratch / "cell.prec"
        subprocess.run([PERCEPT, "run", CELL, "--record", recording], check=True,
                       stdout=subprocess.DEVNULL)
        self.url = self.view(recording)

    def test_a_frame_looks_the_same_from_either_direction(self) -> None:
        request = {"ask": "snapshot", "focus": "1"}
        first = [ask(self.url, request, frame) for frame in (1, 75, LAST_FRAME)]
        again = [ask(self.url, request, frame) for frame in (LAST_FRAME, 75, 1)]
        self.assertEqual(first, again[::-1])
        self.assertEqual([snapshot["time_s"] for snapshot in first], [0, 2.466667, 4])

    def test_the_cone_ends_at_the_door_until_it_opens(self) -> None:
        for frame, reach_m in [(1, 4.95), (LAST_FRAME, 20)]:
            fan = ask(self.url, {"ask": "snapshot", "focus": "1"}, frame)["observers"][0]["fan"]
            self.assertAlmostEqual(fan[0], 5, delta=0.02, msg="the level's wall")
            self.assertAlmostEqual(fan[len(fan) // 2], reach_m, delta=0.02)

    def test_a_snapshot_has_names_beliefs_and_sounds(self) -> None:
        snapshot = ask(self.url, {"ask": "snapshot"}, LAST_FRAME)
        warden, other = snapshot["observers"]
        self.assertEqual((other["id"], other["name"]),
                         (str(2**64 - 1), '<img src=x id="injected">\\'))
        belief = warden["beliefs"][0]
        self.assertEqual((belief["target"], belief["state"], belief["position"]),
                         ("2", "tracked", [8, 0, 0]))
        self.assertIn([[8, 1.6, 0], [0, 1.6, 0]],
                      [sound["route"] for sound in snapshot["sounds"] if sound["listener"] == "1"])

    def test_the_level_comes_in_pages(self) -> None:
        occluders = ask(self.url, {"ask": "snapshot"})["occluders"]
        request = {"ask": "mesh", "hash": next(o["hash"] for o in occluders if "hash" in o)}
        whole, rest, none = (ask_bytes(self.url, {**request, "from": n})[1] for n in (0, 3, 4))
        self.assertEqual((len(whole), rest, none), (4 * 36, whole[-36:], b""))
        self.assertIn((5, 3, -6), set(struct.iter_unpack("<3f", whole)))

    def test_history_agrees_with_explain(self) -> None:
        confidences, frame = {}, 1
        while frame <= LAST_FRAME:
            part = json.loads(get(f"{self.url}history?observer=1&from={frame}")[1])
            confidences.update({s["x"]: s["confidences"].get("2", 0) for s in part["samples"]})
            frame = part["next"]
        self.assertGreater(confidences[LAST_FRAME], 0.8)
        for frame in (30, 70, 90, LAST_FRAME):
            self.assertAlmostEqual(confidences[frame], ask(self.url, EXPLAIN, frame)["confidence"],
                                   delta=0.001)


class Live(ProgramTest):
    def test_it_follows_and_explains_a_live_world(self) -> None:
        url = self.view("--connect", self.live_cell("cell")["host"], "--world", "cell")
        self.assertNotIn("times_s", json.loads(get(url + "info")[1]))
        start_s = ask(url, {"ask": "snapshot"})["time_s"]
        eventually(lambda: bool(ask(url, {"ask": "snapshot"})["time_s"] > start_s), "a later frame")
        self.assertEqual(ask(url, EXPLAIN)["senses"]["sight"]["blocker"], "cell_door")


if __name__ == "__main__":
    unittest.main()
