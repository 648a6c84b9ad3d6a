#!/usr/bin/env bash
# Starts a daemon, the example game and the example player from $PERCEPT_BUILD, and stops them all.
set -euo pipefail

usage() {
    cat <<'END'
Usage: tools/demo.sh [--view] [--seconds N] [LEVEL.obj]

Installs missing packages, builds in build/ (or $PERCEPT_BUILD), and plays a small stealth scene.

  LEVEL.obj    put the guards and the player on this level's floors (metres, Y up)
  --view       also serve the scene as a web page, and play until stopped
  --seconds N  play this long instead of 15 seconds; 0 is until stopped
END
}

refuse() {
    echo "demo: $1" >&2
    exit 2
}

here=$(dirname "$0")
level='' seconds='' view=false
while (($#)); do
    case $1 in
    --help) usage && exit ;;
    --view) view=true ;;
    --seconds)
        [[ ${2-} =~ ^[0-9]+$ ]] || refuse "--seconds takes a whole number"
        seconds=$2
        shift
        ;;
    -*) refuse "unknown option $1; try --help" ;;
    *)
        [[ -z $level ]] || refuse "give one level, not \"$level\" and \"$1\""
        [[ ${1,,} == *.obj ]] || refuse "$1: the demo finds floors only in an OBJ file"
        level=$1
        ;;
    esac
    shift
done
if $view; then seconds=${seconds:-0}; else seconds=${seconds:-15}; fi

percept=$PERCEPT_BUILD/tools/percept
examples=$PERCEPT_BUILD/client_lib/examples
work=$(mktemp -d)
started=()

clean_up() {
    local index
    for ((index = ${#started[@]} - 1; index >= 0; index--)); do
        kill "${started[index]}" 2>/dev/null || true
        wait "${started[index]}" || true
    done
    [[ ! -t 1 ]] || printf '\033[J'
    rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

# await FILE: until the process started last has written to it.
await() {
    until [[ -s $1 ]]; do
        kill -0 "${started[-1]}" 2>/dev/null || [[ -s $1 ]] || return 1
        sleep 0.05
    done
}

address() {
    sed -E "s/.*\"$1\":\"([^\"]*)\".*/\1/" "$work/ready"
}

# The player's meters stay below the cursor, so each of the game's lines clears them first.
narrate() {
    if $view; then
        cat >/dev/null # they would scroll the page's address away
    elif [[ -t 1 ]]; then
        sed -u $'s/^/\033[J/'
    else
        cat
    fi
}

"$percept" cook "${level:-$here/keep.obj}" -o "$work/level.plevel" >/dev/null
if [[ -n $level ]]; then
    python3 "$here/place.py" "$percept" "$level" >"$work/scene"
    echo "Player 100 walks to and fro among $(grep -c ^guard "$work/scene") guards."
else
    cp "$here/keep.scene" "$work/scene"
    echo "Player 100 sneaks past guard 1 in the yard and guard 2 in the hall, towards the vault."
fi

unset PERCEPT_SECRET_FILE
"$PERCEPT_BUILD/server/perceptd" --levels "$work" --host-listen 127.0.0.1:0 \
    --client-listen 127.0.0.1:0 --http-listen 127.0.0.1:0 >"$work/ready" 2>"$work/log" &
started+=($!)
await "$work/ready" || { cat "$work/log" >&2 && exit 3; }

"$examples/game" "$(address host)" demo level "$work/scene" "$work/token" "$seconds" > >(narrate) &
game=$!
started+=("$game")
await "$work/token" || exit 1

if $view; then
    "$percept" view --connect "$(address host)" --world demo >"$work/url" 2>"$work/view_log" &
    started+=($!)
    await "$work/url" || { cat "$work/view_log" >&2 && exit 1; }
    echo "Open $(<"$work/url") in a browser. Ctrl-C stops the demo."
fi

"$examples/player" "$(address client)" "$work/token" 100 &
started+=($!)
wait "$game"
