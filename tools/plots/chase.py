#!/usr/bin/env python3
"""Draw one chase: tools/plots/chase.py build/tools/percept > docs/images/chase.svg"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DURATION_S = 32
SEEN_UNTIL_S = 7
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 760, 295, 44, 60, 67, 36
THRESHOLDS = {"expire": 0.05, "suspect": 0.15, "detect": 0.35, "track": 0.6}
COLOURS = {"undetected": "#eaeef2", "suspected": "#fff3bf", "detected": "#ffd8a8",
           "tracked": "#ffc9c9", "lost": "#d0ebff", "remembered": "#e5dbff", "expired": "#eaeef2"}

SCENARIO = {
    "duration_s": DURATION_S,
    "profiles": {"guard": {"extends": "percept/guard",
                           "belief": {"lost_half_life_s": 4, "remembered_half_life_s": 8}}},
    "entities": [{"id": 1, "team": 1, "profile": "guard"}, {"id": 2, "team": 2, "at": [10, 0, 0]}],
    "script": [{"t": SEEN_UNTIL_S, "entity": {"id": 2, "at": [-20, 0, 0]}},
               *({"t": i / 5, "beliefs": {"observer": 1}} for i in range(5 * DURATION_S + 1))],
}


def play(percept: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chase.json")
        path.write_text(json.dumps(SCENARIO), encoding="utf-8")
        lines = subprocess.check_output([percept, "run", path, "--json", "--connect", "local:"])
    return [json.loads(line) for line in lines.splitlines()]


def x_of(time_s: float) -> float:
    return round(LEFT + (WIDTH - LEFT - RIGHT) * time_s / DURATION_S, 1)


def y_of(confidence: float) -> float:
    return round(HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * confidence, 1)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def states(lines: list[dict[str, Any]]) -> Iterator[str]:
    """A band for each state. Their names take turns on four rows, since some are brief."""
    changes = [(0.0, "undetected")]
    changes += [(line["t"], line["state"]) for line in lines if line["event"] == "state"]
    ends = [time_s for time_s, _ in changes[1:]] + [DURATION_S]
    for index, ((start, state), end) in enumerate(zip(changes, ends)):
        top = 6 + 15 * (index % 4)
        yield (f'<rect x="{x_of(start)}" y="{TOP}" width="{x_of(end) - x_of(start):.1f}" '
               f'height="{y_of(0) - TOP}" fill="{COLOURS[state]}"/>')
        yield f'<path d="M{x_of(start)} {top}V{TOP}" stroke="#8c959f"/>'
        yield text(x_of(start) + 3, top + 10, state)


def axes() -> Iterator[str]:
    for name, value in THRESHOLDS.items():
        yield (f'<path d="M{LEFT} {y_of(value)}H{x_of(DURATION_S)}" stroke="#8c959f" '
               'stroke-dasharray="2 4"/>')
        yield text(x_of(DURATION_S) + 5, y_of(value) + 4, name)
    for value in (0, 0.5, 1):
        yield text(LEFT - 6, y_of(value) + 4, f"{value:g}", "end")
    for second in range(0, DURATION_S + 1, 5):
        yield text(x_of(second), y_of(0) + 15, f"{second} s", "middle")
    yield text(x_of(SEEN_UNTIL_S), y_of(0) + 30, "↑ the thief gets out of sight")


def draw(lines: list[dict[str, Any]]) -> Iterator[str]:
    yield (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
           f'width="{WIDTH}" font-family="sans-serif" font-size="12" fill="#24292f">')
    yield f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>'
    yield from states(lines)
    yield from axes()
    points = " ".join(f"{x_of(line['t'])},{y_of(sum(b['confidence'] for b in line['targets']))}"
                      for line in lines if line["event"] == "beliefs")
    yield f'<polyline points="{points}" fill="none" stroke="#1f6feb" stroke-width="2"/>'
    yield "</svg>"


if __name__ == "__main__":
    print("\n".join(draw(play(sys.argv[1]))))
