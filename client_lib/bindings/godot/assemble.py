#!/usr/bin/env python3
"""Lays out the add-on as users copy it, and the demo with a copy of it, in the build folder."""

import argparse
import hashlib
import shutil
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parent
RESOURCES = {"profile": "profile_settings.gd", "sense": "sense.gd", "sensor": "sensor.gd",
             "material": "material.gd"}


def write_uids(addon: Path) -> None:
    """Scenes name scripts by these ids, so every release must give a path the same one."""
    for file in (*addon.rglob("*.gd"), *addon.glob("*.gdextension")):
        digest = hashlib.sha256(f"percept/{file.relative_to(addon).as_posix()}".encode()).digest()
        # Godot's digits are a to y and 0 to 8, and it writes no leading a.
        letters = "".join(chr(ord("b") + byte % 24) for byte in digest[:12])
        file.with_name(file.name + ".uid").write_text(f"uid://{letters}\n", encoding="utf-8")


def assemble_addon(addon: Path, library: Path, generator: Path) -> None:
    shutil.copytree(SOURCE / "addons/percept", addon)
    (addon / "bin").mkdir()
    shutil.copy(library, addon / "bin")
    (addon / "generated").mkdir()
    for resource, name in RESOURCES.items():
        script = subprocess.run([generator, resource], check=True, stdout=subprocess.PIPE).stdout
        (addon / "generated" / name).write_bytes(script)
    write_uids(addon)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder that gets addons/ and demo/")
    parser.add_argument("library", type=Path, help="the built extension")
    parser.add_argument("generator", type=Path, help="the program that writes the resources")
    arguments = parser.parse_args()
    addons, demo = arguments.output / "addons", arguments.output / "demo"
    for folder in (addons, demo / "addons"):
        shutil.rmtree(folder, ignore_errors=True)
    assemble_addon(addons / "percept", arguments.library, arguments.generator.resolve())
    shutil.copytree(SOURCE / "demo", demo, dirs_exist_ok=True)
    shutil.copytree(addons, demo / "addons")


if __name__ == "__main__":
    main()
