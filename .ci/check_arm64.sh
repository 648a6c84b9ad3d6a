#!/usr/bin/env bash
# Builds percept for arm64, and under qemu replays recordings that were made on this machine.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"
cd "$root"

packages=(libenet-dev libprotobuf-c-dev libsodium-dev libuv1-dev libyaml-dev libjansson-dev
    libmicrohttpd-dev libmeshoptimizer-dev)
sysroot=$cache/arm64/root
build=$root/build-ci/arm64

# The packages are only unpacked, so this machine gains no architecture and runs no script of theirs.
unpack_libraries() {
    local apt=$cache/arm64/apt package
    local arm64=(-o APT::Architecture=arm64 -o APT::Architectures=arm64)
    rm -rf "$sysroot" "$apt"
    mkdir -p "$sysroot" "$apt"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) bookworm main" \
        >"$apt/sources.list"
    quietly private_apt "$apt" "${arm64[@]}" update
    quietly private_apt "$apt" "${arm64[@]}" install --yes --download-only --no-install-recommends \
        "${packages[@]}"
    for package in "$apt"/archives/*.deb; do
        dpkg-deb --extract "$package" "$sysroot"
    done
    # Links to absolute paths would lead out of the folder.
    find "$sysroot" -type l -lname '/*' -printf '%p\0%l\0' |
        while IFS= read -rd '' link && IFS= read -rd '' target; do
            ln -sfn "$sysroot$target" "$link"
        done
    rm -rf "$apt"
    echo "${packages[*]}" >"$sysroot/packages"
}

install_missing arm64
[[ $(cat "$sysroot/packages" 2>/dev/null) == "${packages[*]}" ]] || unpack_libraries
libraries=$sysroot/usr/lib/aarch64-linux-gnu
[[ -f $build/build.ninja ]] ||
    PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$libraries/pkgconfig configure "$build" \
        --cross-file deploy/cross/arm64.ini -Dwerror=true -Dauto_features=disabled \
        "-Dc_args=--sysroot=$sysroot" \
        "-Dc_link_args=--sysroot=$sysroot -L$libraries -Wl,-rpath-link,$libraries:$sysroot/lib/aarch64-linux-gnu"
PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$libraries/pkgconfig \
    quietly ninja -C "$build" tools/percept
QEMU_LD_PREFIX=$sysroot .ci/test_port.sh "$build" Arm64
