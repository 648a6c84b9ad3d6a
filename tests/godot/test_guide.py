"""Follows the guide in docs/godot.md from an empty project, as it is written."""

import json
import re
import shutil
from typing import Any

from engine import ADDON, FAST, install_addon, run_godot
from programs import SOURCE, Case, run

GUIDE = (SOURCE / "docs/godot.md").read_text(encoding="utf-8").split("\n## ")[1]
STEPS = re.split(r"^\d+\. ", GUIDE, flags=re.MULTILINE)[1:]


def read_step(text: str) -> dict[str, Any]:
    """What a step says to do: a node to add, properties to set, a script to attach."""
    kind = re.search(r"Add an? `(\w+)`", text)
    attach = re.search(r"script to the `(\w+)`.*```gdscript\n(.*?) *```", text, re.DOTALL)
    return {"add": kind and kind[1],
            "set": dict(re.findall(r"`(\w+)`\s+to\s+`([^`]+)`", text)),
            "attach": attach and attach[1],
            "script": attach and re.sub(r"(?m)^ {3}", "", attach[2])}


class Guide(Case):
    def test_it_is_short(self) -> None:
        self.assertLessEqual(len(STEPS), 10)
        scripts = "".join(read_step(step)["script"] or "" for step in STEPS)
        self.assertIn(len([line for line in scripts.splitlines() if line.strip()]), range(1, 11))

    def test_it_ends_in_a_meter_that_moves(self) -> None:
        self.write("project.godot", "config_version=5\n")
        self.write("steps.json", json.dumps([read_step(step) for step in STEPS]))
        install_addon(self.folder)
        shutil.copy(SOURCE / "tests/godot/scripts/guide.gd", self.folder)
        output = run_godot(self.folder, *FAST, "--script", "guide.gd")
        self.assertEqual(output.splitlines(), [
            "behind the wall: 0.0", "SUSPECTED", "DETECTED", "in the open: 1.0"])

    def test_the_extension_exports_only_its_entry_point(self) -> None:
        library = ADDON / "bin/libpercept_godot.so"
        self.assertEqual(run("nm", "-D", "--defined-only", "-j", library), "percept_godot_init\n")

    def test_the_extension_takes_nothing_from_its_game_but_an_old_enough_glibc(self) -> None:
        """So a game's own ENet, whatever its layout, can never stand in for ours."""
        library = ADDON / "bin/libpercept_godot.so"
        wanted = re.findall(r" U (\S+)", run("nm", "-D", "--undefined-only", library))
        self.assertEqual([name for name in wanted if "@GLIBC_2." not in name], [])
        self.assertLessEqual(max(int(name.split(".")[1]) for name in wanted), 34)
