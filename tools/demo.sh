#!/usr/bin/env bash
# Installs what is missing, builds, and plays the demo.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

export PERCEPT_BUILD=${PERCEPT_BUILD:-$root/build}
if [[ " $* " != *" --help "* ]]; then
    install_missing build
    configure "$PERCEPT_BUILD"
    ninja -C "$PERCEPT_BUILD" server/perceptd tools/percept \
        client_lib/examples/game client_lib/examples/player >&2
fi
exec "$root/tools/demo/play.sh" "$@"
