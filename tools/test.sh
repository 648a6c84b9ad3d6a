#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

if [[ ${1-} == --help ]]; then
    cat <<'END'
Usage: tools/test.sh [ARGUMENTS OF meson test]

Installs missing packages, builds in build/ (or $PERCEPT_BUILD), and runs all the tests, or those
named. `tools/test.sh --list` names them.
END
    exit
fi

build=${PERCEPT_BUILD:-$root/build}
install_missing build test
configure "$build" -Dtests=enabled -Dassertions=true
ninja -C "$build"

log=$build/meson-logs/testlog.json
rm -f "$log"
status=0
meson test -C "$build" --print-errorlogs "$@" || status=1
[[ ! -s $log ]] || python3 "$root/tools/tally.py" "$log" || status=1
exit "$status"
