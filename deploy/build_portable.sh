#!/usr/bin/env bash
# Usage: deploy/build_portable.sh linux|windows [MESON_OPTION...]. Builds the libraries and programs
# with their dependencies linked in, so that they need nothing installed, and prints the folder.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"

if [[ ${1-} != linux && ${1-} != windows ]]; then
    sed -n '2,3s/^# //p' "$0"
    [[ ${1-} == --help ]] && exit || exit 2
fi
system=$1
shift
install_missing build sdk
prefix=$("$root/deploy/build_dependencies.sh" "$system")
build=$root/build-ci/$system

# Only the prefix is searched, so that nothing of this machine's is linked by accident.
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH=
cross=()
if [[ $system == windows && ! -f $build/build.ninja ]]; then
    cross=(--cross-file "$root/deploy/cross/windows.ini")
fi
configure "$build" "${cross[@]}" -Dbuildtype=release -Dtests=disabled -Dauto_features=disabled \
    "-Dc_args=-I$prefix/include" "-Dc_link_args=-L$prefix/lib" "$@"
quietly ninja -C "$build"
echo "$build"
