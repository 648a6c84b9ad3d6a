#!/usr/bin/env bash
# Runs the C# binding's tests on .NET 8. Debian has no .NET, so it comes from conda-forge, unless
# $PERCEPT_DOTNET names a `dotnet`.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"

dotnet=${PERCEPT_DOTNET:-$cache/dotnet/lib/dotnet/dotnet}
if [[ -z ${PERCEPT_DOTNET-} && ! -x $dotnet ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba, or set PERCEPT_DOTNET to the dotnet of a .NET 8 SDK." >&2
        exit 2
    fi
    quietly micromamba create --yes --prefix "$cache/dotnet" --override-channels \
        --channel conda-forge dotnet-sdk=8
fi

build=${PERCEPT_BUILD:-$root/build}
version=$(sed -nE "s/^  version: '(.*)',/\1/p" "$root/meson.build")
configure "$build"
quietly ninja -C "$build" server/perceptd client_lib/libpercept{,-local}.so."$version"
PERCEPT_DOTNET=$dotnet PERCEPT_SOURCE=$root PERCEPT_BUILD=$build PERCEPT='' \
    PERCEPTD=$build/server/perceptd python3 -B "$root/tests/integration/shipping/test_csharp.py" Dotnet
