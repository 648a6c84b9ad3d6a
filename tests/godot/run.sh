#!/usr/bin/env bash
# Usage: tests/godot/run.sh BUILD [TEST...]. Runs the add-on's tests in real Godot: $GODOT, or else
# Debian testing's. BUILD is from `deploy/build_portable.sh linux -Dgodot=...`. A TEST is a name
# such as test_match.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$(realpath "${1:?Name the build folder.}")
shift

export PERCEPT_SOURCE=${here%/tests/godot} PERCEPT_BUILD=$build
export PERCEPT=$build/tools/percept PERCEPTD=$build/server/perceptd
export PYTHONPATH=$PERCEPT_SOURCE/tests/integration/shipping
cd "$here"
exec python3 -m unittest --verbose "$@"
