#!/usr/bin/env bash
# Usage: deploy/build_debs.sh [FOLDER]. Builds Debian packages into FOLDER, by default build/debs.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"

if [[ ${1-} == -* ]]; then
    sed -n '2s/^# //p' "$0"
    [[ $1 == --help ]] && exit || exit 2
fi
output=$(realpath -m "${1:-$root/build/debs}")
install_missing build package

# debhelper writes in and beside the source, so it gets a copy.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/percept"
cd "$root"
cp -r client_lib deploy docs proto server tools meson.build meson_options.txt "$work/percept"
cd "$work/percept"
cp -r deploy/debian .
cp deploy/systemd/perceptd.service debian/
cp deploy/systemd/percept.sysusers debian/perceptd.sysusers

version=$(sed -nE "s/^  version: '(.*)',/\1/p" meson.build)
cat >debian/changelog <<END
percept ($version) unstable; urgency=medium

  * Release $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -R -d "@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}")
END

quietly dpkg-buildpackage --build=binary --no-sign
mkdir -p "$output"
for package in "$work"/*.deb; do
    mv "$package" "$output"
    echo "$output/${package##*/}"
done
