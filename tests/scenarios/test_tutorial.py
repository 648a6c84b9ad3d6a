"""docs/tutorial.md, followed as a reader would: each step's file plays and prints what it shows."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PERCEPT = os.environ["PERCEPT"]
ROOT = Path(os.environ["PERCEPT_SOURCE"])
BLOCK = re.compile(r"^```(yaml|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


class Tutorial(unittest.TestCase):
    def check_session(self, session: str, folder: str) -> None:
        """Each line shown is printed, in that order."""
        command, *shown = session.splitlines()
        words = shlex.split(command.removeprefix("$ percept "))
        run = subprocess.run([PERCEPT, *words], cwd=folder, text=True, encoding="utf-8",
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(run.returncode, 0, run.stdout)
        printed = iter(run.stdout.splitlines())
        for line in shown:
            self.assertTrue(line in printed, f"{command} did not print: {line}")

    def test_each_step_does_what_the_page_says(self) -> None:
        blocks = BLOCK.findall((ROOT / "docs/tutorial.md").read_text(encoding="utf-8"))
        heist = ""
        with tempfile.TemporaryDirectory() as folder:
            for kind, text in blocks:
                if kind == "yaml":
                    heist += text
                    Path(folder, "heist.yaml").write_text(heist, encoding="utf-8")
                else:
                    self.check_session(text, folder)
        self.assertIn("expect:", heist)
        self.assertLess(len(heist.splitlines()), 80)

    def test_the_plot_of_a_chase_is_current(self) -> None:
        drawn = subprocess.check_output([sys.executable, ROOT / "tools/plots/chase.py", PERCEPT])
        self.assertEqual(drawn, (ROOT / "docs/images/chase.svg").read_bytes(),
                         "run the command at the top of tools/plots/chase.py")


if __name__ == "__main__":
    unittest.main()
