#!/usr/bin/env python3
"""Has Godot write its C interface. It can only write to its working folder, so this moves there."""

import subprocess
import sys
from pathlib import Path

godot, header = Path(sys.argv[1]).absolute(), Path(sys.argv[2])
subprocess.run([godot, "--headless", "--quiet", "--dump-gdextension-interface"], cwd=header.parent,
               check=True, timeout=1800)
