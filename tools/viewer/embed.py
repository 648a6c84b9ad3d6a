#!/usr/bin/env python3
"""Usage: embed.py OUTPUT.c FILE...  Writes the table that assets.h declares."""

import sys
import textwrap
from pathlib import Path

TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def main(output: Path, files: list[Path]) -> None:
    lines = ['#include "viewer/assets.h"']
    rows = []
    for index, file in enumerate(files):
        name = f"file_{index}"
        lines.append(f"static const unsigned char {name}[] = {{")
        lines += textwrap.wrap(", ".join(map(str, file.read_bytes())), 100)
        lines.append("};")
        rows.append(f'{{"{file.name}", "{TYPES[file.suffix]}", {name}, sizeof {name}}},')
    lines += ["const struct asset viewer_assets[] = {", *rows, "{0}};", ""]
    output.write_text("\n".join(lines), encoding="ascii")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
