#!/usr/bin/env bash
# Usage: abi.sh check, to compare the library with every stored release's; or abi.sh dump FILE.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../../tools/setup.sh"

build=$root/build-ci/abi
configure "$build" -Dprograms=false -Dlocal=false -Dbuildtype=debug
quietly ninja -C "$build"

dump() {
    abidw --headers-dir "$root/client_lib/include/percept" --drop-private-types \
        --exported-interfaces-only --drop-undefined-syms --no-corpus-path --no-comp-dir-path \
        --short-locs --no-elf-needed --no-architecture \
        --suppressions "$root/tests/compat/allowed.abignore" \
        --out-file "$1" "$build/client_lib/libpercept.so"
}

case ${1-} in
dump) dump "$2" ;;
check)
    dump "$build/libpercept.abi"
    for stored in "$root"/tests/compat/*/libpercept.abi; do
        "$root/tests/compat/without_growth.py" "$stored" "$build/libpercept.abi" >"$build/common.abi"
        abidiff --no-added-syms --suppressions "$root/tests/compat/allowed.abignore" \
            "$stored" "$build/common.abi"
        echo "libpercept is compatible with ${stored#"$root"/}"
    done
    ;;
*)
    sed -n '2s/^# //p' "$0" >&2
    exit 2
    ;;
esac
