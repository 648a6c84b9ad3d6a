#!/usr/bin/env python3
"""Usage: fill.py TEMPLATE PROGRAM. Prints a man page, with @OPTIONS@ or @COMMANDS@ filled in."""

import re
import subprocess
import sys
from pathlib import Path

ROW = re.compile(r"^  (\S.*?)(?:  +|\n {3,})(\S.*(?:\n {8,}\S.*)*)", re.MULTILINE)


def escaped(text: str) -> str:
    return r"\&" + " ".join(text.split()).replace("\\", r"\e").replace("-", r"\-")


def help_of(*command: str) -> str:
    return subprocess.check_output([*command, "--help"], encoding="utf-8")


def options(help_text: str) -> str:
    return "\n".join(f".TP\n\\fB{escaped(form)}\\fR\n{escaped(meaning)}"
                     for form, meaning in ROW.findall(help_text)
                     if form.startswith("-") and not form.endswith(("--help", "--version")))


def commands(program: str) -> str:
    sections = []
    for name, summary in ROW.findall(help_of(program)):
        help_text = help_of(program, name)
        usage = help_text.splitlines()[0].removeprefix("Usage: ")
        sections += [f".SS {escaped(usage)}", escaped(summary), options(help_text)]
    return "\n".join(filter(None, sections))


def main() -> None:
    page, program = Path(sys.argv[1]).read_text(encoding="utf-8"), sys.argv[2]
    if "@COMMANDS@" in page:
        page = page.replace("@COMMANDS@", commands(program))
    print(page.replace("@OPTIONS@", options(help_of(program))), end="")


if __name__ == "__main__":
    main()
