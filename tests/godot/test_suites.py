"""The tests that run inside Godot, from scripts/."""

import unittest

from engine import FAST, run_godot, shared_project


class Suites(unittest.TestCase):
    def run_suite(self, name: str) -> str:
        # The suite itself fails a test for any error that it did not expect.
        return run_godot(shared_project(), *FAST, "--script", "tests/suite.gd", "--", name,
                         may_complain=True)

    def test_nodes(self) -> None:
        self.run_suite("nodes")

    def test_geometry(self) -> None:
        self.run_suite("geometry")

    def test_rays(self) -> None:
        print(self.run_suite("rays"))

    def test_life(self) -> None:
        self.run_suite("life")
