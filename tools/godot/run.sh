#!/usr/bin/env bash
# Usage: tools/godot/run.sh bench|screenshot. Builds the add-on as the SDK has it, and runs that
# script of this folder in the demo's project, with $GODOT or else Debian testing's Godot.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
godot=${GODOT:-$root/.ci/godot}

if [[ ${1-} != bench && ${1-} != screenshot ]]; then
    sed -n '2,3s/^# //p' "$0"
    [[ ${1-} == --help ]] && exit || exit 2
fi
demo=$("$root/deploy/build_portable.sh" linux "-Dgodot=$godot")/client_lib/bindings/godot/demo
mkdir -p "$demo/.godot"
# A headless editor that discovers any extension may crash as it quits (Godot's bug 111048).
echo res://addons/percept/percept.gdextension >"$demo/.godot/extension_list.cfg"
timeout 600 "$godot" --headless --path "$demo" --import >/dev/null

flags=(--no-header --path "$demo" --fixed-fps 60 --script "$root/tools/godot/$1.gd")
if [[ $1 == bench ]]; then
    exec timeout 600 "$godot" --headless "${flags[@]}"
fi
drawing=("$root/.ci/testing_root.sh" xvfb-run --auto-servernum -s '-screen 0 1280x720x24' godot)
[[ -z ${GODOT-} ]] || drawing=("$GODOT")
exec timeout 600 "${drawing[@]}" --audio-driver Dummy "${flags[@]}" -- \
    "$root/docs/images/night-shift.png"
