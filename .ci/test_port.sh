#!/usr/bin/env bash
# Usage: .ci/test_port.sh FOLDER CLASS. Runs a class of test_ports.py on the build or archives in
# FOLDER, with this machine's own programs in build/ to compare them with.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"

build=${PERCEPT_BUILD:-$root/build}
configure "$build"
quietly ninja -C "$build" tools/percept server/perceptd
PERCEPT_PORT=$(realpath "$1") PERCEPT_SOURCE=$root PERCEPT_BUILD=$build \
    PERCEPT=$build/tools/percept PERCEPTD=$build/server/perceptd \
    python3 -B "$root/tests/integration/shipping/test_ports.py" "${@:2}"
