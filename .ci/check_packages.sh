#!/usr/bin/env bash
# Builds the Debian packages from a clone of the last commit, unpacks them outside the checkout, and
# tests what is in them. Then checks the systemd unit.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone --quiet --depth 1 "file://$PWD" "$work/clone"
"$work/clone/deploy/build_debs.sh" "$work/debs"
rm -rf "$work/clone"
for package in "$work"/debs/*.deb; do
    dpkg-deb --extract "$package" "$work/root"
done
PERCEPT_INSTALLED=$work/root PERCEPT_SOURCE=$PWD PERCEPT_BUILD='' PERCEPT='' PERCEPTD='' \
    python3 -B tests/integration/shipping/test_install.py Installed
gunzip "$work"/root/usr/share/man/man?/*.gz
mandoc -T lint -W warning "$work"/root/usr/share/man/man?/*

# It exits with 0 after a misspelt key, so any output is a failure too.
sed "s|=/usr/bin/|=$work/root/usr/bin/|" deploy/systemd/perceptd.service >"$work/perceptd.service"
complaints=$(systemd-analyze verify --man=false "$work/perceptd.service" 2>&1) ||
    complaints+=" (failed)"
[[ -z $complaints ]] || { echo "$complaints" >&2 && exit 1; }
