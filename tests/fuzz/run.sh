#!/usr/bin/env bash
# Builds the fuzzers with clang, and runs each under AddressSanitizer and UBSan.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../../tools/setup.sh"

seconds=${1-10}
if [[ ! $seconds =~ ^(0|[1-9][0-9]*)$ ]]; then
    cat <<'END'
Usage: tests/fuzz/run.sh [SECONDS [NAME...]]

Runs every fuzzer, or those named, for SECONDS each (10), $JOBS at a time (one a core). Inputs that
they find, logs and failures stay in build-ci/fuzz/runs/NAME. Exits with 1 if any fuzzer fails.
With 0 seconds it only runs the inputs that it has.
END
    [[ $seconds == --help ]] && exit 0 || exit 2
fi
(($# == 0)) || shift

names=("$@")
if ((${#names[@]} == 0)); then
    mapfile -t names < <(cd "$root/tests/fuzz" && grep -l LLVMFuzzerTestOneInput -- *.c | sed 's/\.c$//')
fi

install_missing build test fuzz
build=$root/build-ci/fuzz
compiler=clang
! command -v ccache >/dev/null || compiler="ccache clang"
# The tools hold some C++, so the C++ compiler links them, and only Clang's has libFuzzer.
CC=$compiler CXX=$compiler++ configure "$build" -Dfuzz=true -Dbuildtype=plain \
    -Db_sanitize=address,undefined -Db_lundef=false \
    -Dc_args='-O1 -g1 -fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
ninja -C "$build" "${names[@]/#/tests/fuzz/fuzz_}"

# Leaves a file named `failed` in the run's folder if it finds a fault.
fuzz() {
    local name=$1 folder=$build/runs/$1 inputs=(corpus) options=("-max_total_time=$seconds")
    ((seconds > 0)) || options=(-runs=0)
    mkdir -p "$folder/corpus"
    cd "$folder"
    rm -f failed
    [[ ! -d $root/tests/fuzz/corpus/$name ]] || inputs+=("$root/tests/fuzz/corpus/$name")
    [[ ! -f $root/tests/fuzz/$name.dict ]] || options+=("-dict=$root/tests/fuzz/$name.dict")
    # The sanitizers' memory layout does not allow for the address randomisation of newer kernels.
    UBSAN_OPTIONS=print_stacktrace=1 setarch --addr-no-randomize "$build/tests/fuzz/fuzz_$name" \
        -timeout=60 -print_final_stats=1 "${options[@]}" \
        "${inputs[@]}" >log 2>&1 || touch failed
}

for name in "${names[@]}"; do
    while (($(jobs -rp | wc -l) >= ${JOBS:-$(nproc)})); do wait -n; done
    fuzz "$name" &
done
wait

status=0
for name in "${names[@]}"; do
    folder=$build/runs/$name
    if [[ -e $folder/failed ]]; then
        status=1
        tail -n 60 "$folder/log"
        echo "$name: FAILED; the log and the input are in $folder"
    else
        echo "$name: $(sed -n 's/^Done //p' "$folder/log"), no fault"
    fi
done
exit "$status"
