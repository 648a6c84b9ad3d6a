#!/usr/bin/env bash
# Builds and runs the benchmark, installing what it lacks. docs/performance.md has the method.
#
#   tools/bench.sh [--json] [--frames N] [--baseline-only] [--other-perceptd FILE] [ROW...]
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

archive=${OPENARENA_MAPS:-/usr/share/games/openarena/baseoa/pak1-maps.pk3}
build=${PERCEPT_BUILD:-$root/build}/bench
maps=$build/maps

# convert NAME MAP [OPTION...]. The points are written last, so they mark a finished map.
convert() {
    local name=$1 map=$2
    shift 2
    [[ ! -f $maps/$name.points ]] || return 0
    python3 "$root/tools/bsp2obj.py" "$@" "$archive" "$map" "$maps/new.obj" >/dev/null
    mv "$maps/new.obj" "$maps/$name.obj"
    mv "$maps/new.points" "$maps/$name.points"
}

install_missing build bench
echo "Building in $build" >&2
configure "$build" -Dbuildtype=release -Dtests=disabled -Dbench=enabled
quietly ninja -C "$build" server/perceptd tools/bench/percept-bench

mkdir -p "$maps"
for map in oa_dm1 ctf_inyard islandctf; do
    convert "$map" "$map"
done
convert tiled ctf_inyard --tile 6

exec "$build/tools/bench/percept-bench" --maps "$maps" --perceptd "$build/server/perceptd" "$@"
