#!/usr/bin/env python3
"""Adds up the test cases in Meson's JSON logs. Meson itself counts only executables."""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

CRITERION = re.compile(r"Tested: \d+ \| Passing: (\d+) \| Failing: (\d+)")
UNITTEST = re.compile(r"^Ran (\d+) tests? in .*\n\nOK(?: \(skipped=(\d+)\))?$", re.MULTILINE)
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def cases(result: str, output: str) -> Counter[str]:
    """The outcomes within one executable."""
    if result == "SKIP":
        return Counter(skipped=1)
    succeeded = result in ("OK", "EXPECTEDFAIL")
    counts = Counter(passed=int(succeeded))
    if found := CRITERION.search(output):
        counts = Counter(passed=int(found[1]), failed=int(found[2]))
    elif found := UNITTEST.search(output):
        skipped = int(found[2] or 0)
        counts = Counter(passed=int(found[1]) - skipped, skipped=skipped)
    # A runner whose filter matches nothing exits with 0.
    if not succeeded or counts.total() == 0:
        counts["failed"] = max(1, counts["failed"])
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path)
    parser.add_argument("--passed", type=int, default=0, help="other checks that passed")
    parser.add_argument("--failed", type=int, default=0, help="other checks that failed")
    arguments = parser.parse_args()

    total = Counter(passed=arguments.passed, failed=arguments.failed)
    for log in arguments.logs:
        for line in log.read_text(encoding="utf-8").splitlines():
            test = json.loads(line)
            output = COLOUR.sub("", (test.get("stdout") or "") + (test.get("stderr") or ""))
            counts = cases(test["result"], output)
            if counts["failed"]:
                print(f"Failed: {test['name']} ({log})")
            total.update(counts)
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
