#!/usr/bin/env bash
# For .ci/testing_root.sh: builds with the newest compiler and libraries, with warnings as errors,
# and plays the scenarios. It is a release build, since GCC finds more when it optimises.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"

build=$root/build-ci/testing
configure "$build" -Dwerror=true
quietly ninja -C "$build" server/perceptd tools/percept tests/scenarios/test_scenarios
meson test -C "$build" --no-rebuild --print-errorlogs scenarios
