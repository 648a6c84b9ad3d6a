#!/usr/bin/env bash
# Usage: exercise_threads.sh BUILD. Keeps a daemon's threads busy with several worlds at once: each
# steps on several threads and is recorded, while meshes build and inspectors ask.
set -euo pipefail
build=$1
cd "$(dirname "$0")/.."
work=$(mktemp -d)

mkfifo "$work/ready"
"$build/server/perceptd" --threads 3 --record "$work" --host-listen "unix:$work/host" \
    --client-listen 127.0.0.1:0 --http-listen 127.0.0.1:0 >"$work/ready" 2>"$work/log" &
daemon=$!
trap 'kill "$daemon" 2>/dev/null || true; rm -rf "$work"' EXIT
read -r _ <"$work/ready"

mapfile -t scenarios < <(grep -rl --include '*.yaml' '^expect:' tests/scenarios | sort)
for index in "${!scenarios[@]}"; do
    printf '%s\0' "${scenarios[index]}" --world "world-$index"
done | xargs -0 -n 3 -P 4 "$build/tools/percept" run --connect "unix:$work/host" >/dev/null
kill "$daemon"
wait "$daemon"
echo "${#scenarios[@]} scenarios ran, four at a time"

PERCEPT_SOURCE=$PWD PERCEPT_BUILD=$build PERCEPT=$build/tools/percept \
    PERCEPTD=$build/server/perceptd python3 -B tests/integration/shipping/test_examples.py
