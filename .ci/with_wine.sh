#!/usr/bin/env bash
# Runs a command with a Wine server of its own, in a prefix that is kept in the cache.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"

install_missing windows
# Without the overrides, Wine offers to download Mono and Gecko.
export WINEPREFIX=$cache/wine WINEDEBUG=-all,err+virtual WINEDLLOVERRIDES='mscoree=;mshtml=' LC_ALL=C.UTF-8
unset DISPLAY
mkdir -p "$WINEPREFIX"
exec 9>"$WINEPREFIX.lock"
flock 9
# With the lock held, a server in this prefix is one that an interrupted run left behind.
wineserver --kill 2>/dev/null || true
wineserver --wait
# Wine's services start once, here, and not with each program, whose output they would hold open.
wineserver --persistent 9>&- >/dev/null 2>&1
trap 'wineserver --kill' EXIT
wine winecfg /v win10 9>&- >/dev/null 2>&1
"$@" 9>&-
