"""A dedicated server and two clients, each a Godot process of its own."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from engine import COMPLAINT, HEADLESS, shared_project
from programs import Case

Report = dict[str, Any]


class Peer:
    def __init__(self, case: "Match", *words: str) -> None:
        self.case = case
        self.latest: Report = {}
        self.process = case.start(*HEADLESS, "--path", shared_project(), "--script",
                                  "tests/match.gd", "--", words[0], case.orders, *words[1:])

    def reports(self) -> list[Report]:
        return [json.loads(line) for line in self.process.output().split("\n")[:-1]]

    def until(self, holds: Callable[[Report], bool] = bool, **wanted: object) -> Report:
        """Its latest report, once that follows every order so far and is as wanted."""
        wanted["orders"] = self.case.orders.read_text().count("\n")

        def is_there(_: str) -> bool:
            self.latest = (self.reports() or [{}])[-1]
            return wanted.items() <= self.latest.items() and holds(self.latest)

        self.process.await_output(is_there)
        return self.latest

    def ever_told(self) -> set[str]:
        return {line for report in self.reports() for line in report["told"]}


class Match(Case):
    orders: Path

    def order(self, text: str) -> None:
        with self.orders.open("a") as orders:
            orders.write(text + "\n")

    def begin(self, daemon: str = "", client_address: str = "") -> None:
        self.orders = self.write("orders", "")
        self.server = Peer(self, "server", f"-{daemon}", f"-{client_address}")
        port = str(self.server.until(running=True)["port"])
        self.ann, self.bob = Peer(self, "Ann", port), Peer(self, "Bob", port)
        for name, player in (("Ann", self.ann), ("Bob", self.bob)):
            self.order(f"peer {player.until()['peer']} {name}")
        self.bob.until(granted=True)
        self.order("north Ann")
        self.ann.until(full=True, told=["North sees Ann"])
        self.pass_time()
        self.assertEqual(self.bob.ever_told(), set())

    def pass_time(self) -> None:
        then = self.server.until()["seconds"]
        self.server.until(lambda report: bool(report["seconds"] >= then + 2))

    def finish(self) -> None:
        self.order("north Bob")
        self.bob.until(full=True, told=["North sees Bob"])
        self.order("respawn Ann")
        self.ann.until(full=False, told=[])
        self.order("south Ann")
        self.ann.until(full=True, told=["South sees Ann"])
        self.order("claim Ann")
        self.pass_time()
        self.bob.until(granted=False, told=[])
        self.assertEqual({line.split()[2] for line in self.ann.ever_told()}, {"Ann"})
        self.assertEqual({line.split()[2] for line in self.bob.ever_told()}, {"Bob"})
        for peer in (self.server, self.ann, self.bob):
            errors = peer.process.errors().replace("WARNING: Percept is trying to reach", "")
            self.assertNotRegex(errors, COMPLAINT)

    def play_through_a_crash(self, through_enet: bool) -> None:
        daemon, addresses = self.start_daemon()
        self.begin(addresses["host"], addresses["client"] if through_enet else "")
        self.ann.until(relayed=not through_enet)
        daemon.child.kill()
        before = self.server.until(running=False)["states"]
        self.start_daemon(at=addresses)
        self.server.until(running=True, restores=1)
        self.pass_time()
        # Ann was not detected afresh, and Bob is still behind his wall.
        since = self.server.until()["states"][len(before):]
        self.assertLessEqual(set(since), {"Ann detected", "Ann tracked", "Ann lost"})
        self.ann.until(full=True, told=["North sees Ann"])
        self.assertEqual(self.bob.ever_told(), set())
        self.finish()

    def test_in_process(self) -> None:
        self.begin()
        self.order("reload")
        self.ann.until(granted=True, full=False, told=[])
        self.finish()

    def test_a_killed_daemon_with_summaries_through_godot(self) -> None:
        self.play_through_a_crash(through_enet=False)

    def test_a_killed_daemon_with_summaries_through_its_own_port(self) -> None:
        self.play_through_a_crash(through_enet=True)
