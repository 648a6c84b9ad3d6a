#!/usr/bin/env bash
# Runs three matches on a private Nomad, kills one match's daemon, and shows that match recover.
# Run it as root, with nomad on PATH, after tools/demo.sh has built the programs.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
build=$(realpath "${PERCEPT_BUILD:-$root/build}")

# With only loopback, nothing here can reach another machine or agent; and Nomad's tasks and mounts
# end with their namespaces.
if [[ ${1-} != --inside ]]; then
    command -v nomad >/dev/null || { echo "nomad is not on PATH" >&2 && exit 2; }
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    unshare --net --pid --mount-proc --kill-child "$0" --inside "$work"
    exit
fi
work=$2
(($$ == 1)) || { echo "--inside is for its own use" >&2 && exit 2; }
ip link set lo up
unset "${!NOMAD_@}"
export NOMAD_ADDR=http://127.0.0.1:4646 NOMAD_SKIP_CLOUD_FINGERPRINT=1 NOMAD_CLI_SHOW_HINTS=0

nomad agent -dev -config "$here/trial_agent.hcl" -data-dir "$work/n" >"$work/agent.log" 2>&1 &
agent=$!
clean_up() {
    (($? == 0)) || tail -n 20 "$work/agent.log" >&2
    nomad job stop -purge percept-match >/dev/null 2>&1 || true
    kill -INT "$agent" && wait "$agent"
}
trap 'clean_up || true' EXIT

# await WHAT COMMAND...
await() {
    local what=$1 deadline=$((SECONDS + 120))
    shift
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || { echo "Gave up waiting for $what." >&2 && return 1; }
        sleep 0.5
    done
}

matches() { nomad job allocs -t '{{ range . }}{{ println .ID }}{{ end }}' percept-match; }
all_are_placed() { (($(matches | grep -c .) == 3)); }
game_log() { nomad alloc logs "$1" game; }
restarts() { nomad alloc status -t "{{ (index .TaskStates \"$2\").Restarts }}" "$1"; }
node_is_ready() { [[ $(nomad node status -t '{{ range . }}{{ .Status }}{{ end }}') == ready ]]; }
# has_logged MATCH PATTERN
has_logged() { [[ $(game_log "$1") =~ $2 ]]; }

"$build/tools/percept" cook "$root/tools/demo/keep.obj" -o "$work/keep.plevel" >/dev/null
cp "$root/tools/demo/keep.scene" "$work"
job=(-var "perceptd=$build/server/perceptd" -var "game=$build/client_lib/examples/game"
    -var "assets=$work" "$here/match.nomad.hcl")

await "the agent" node_is_ready
nomad job validate "${job[@]}"
"$build/tools/percept" token --new-secret | tr -d '\n' |
    nomad var put nomad/jobs/percept-match secret=- >/dev/null 2>&1
nomad job run -detach "${job[@]}" >/dev/null
await "three allocations" all_are_placed
mapfile -t all < <(matches | grep .)
for match in "${all[@]}"; do
    await "a detection in $match" has_logged "$match" "is tracked"
done
echo "Three matches are running, and in each a guard has caught the player."

victim=${all[0]}
echo "Killing the daemon of ${victim:0:8}."
nomad alloc signal -s SIGKILL -task perceptd "$victim"
await "the recovery" has_logged "$victim" "Beliefs are restored.*sight of 100 active"
game_log "$victim" | grep -B 2 -A 6 "world was lost"

for match in "${all[@]}"; do
    daemon=$(restarts "$match" perceptd) game=$(restarts "$match" game)
    echo "${match:0:8}: the daemon restarted $daemon times, and the game $game"
    [[ $match == "$victim" ]] && expected=1 || expected=0
    ((daemon == expected && game == 0))
done
echo "The match recovered, and nothing else was restarted."
