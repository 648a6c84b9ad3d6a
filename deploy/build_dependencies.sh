#!/usr/bin/env bash
# Usage: deploy/build_dependencies.sh linux|windows. Gathers the SDK's dependencies as static
# libraries, from Debian's packages or else their sources, and prints the folder that holds them.
# Each is built once and then kept in the cache.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"

# Debian has no static ENet or meshoptimizer, and its libmicrohttpd would bring GnuTLS with it.
sources=(enet/trixie libmicrohttpd/trixie meshoptimizer/trixie)

case ${1-} in
linux)
    triplet=$(gcc -dumpmachine)
    cmake_flags=()
    sockets=
    ;;
windows)
    sources+=(protobuf-c/trixie libsodium/trixie libuv1/trixie libyaml/trixie jansson/trixie)
    triplet=x86_64-w64-mingw32
    cmake_flags=(-DCMAKE_SYSTEM_NAME=Windows "-DCMAKE_RC_COMPILER=$triplet-windres")
    sockets='-lws2_32 -lwinmm'
    ;;
*)
    sed -n '2,4s/^# //p' "$0"
    [[ ${1-} == --help ]] && exit || exit 2
    ;;
esac
prefix=$cache/dependencies/$1
apt_folder=$prefix/apt
export CC=$triplet-gcc CXX=$triplet-g++ CFLAGS='-O2 -fPIC' CXXFLAGS='-O2 -fPIC'

with_cmake() {
    cmake -S . -B out -G Ninja "${cmake_flags[@]}" "-DCMAKE_INSTALL_PREFIX=$prefix" \
        "-DCMAKE_PREFIX_PATH=$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_TESTING=OFF "$@"
    ninja -C out install
}

with_autotools() {
    [[ -x configure ]] || autoreconf --force --install
    ./configure "--host=$triplet" "--prefix=$prefix" --disable-shared --with-pic "$@"
    make "-j$(nproc)" install
}

# describe NAME LIBS [CFLAGS]: a pkg-config file, for a library whose build writes none that serves.
describe() {
    printf '%s\n' "Name: $1" "Description: $1" "Version: ${version%%[^0-9.]*}" \
        "Libs: -L$prefix/lib $2" "Cflags: -I$prefix/include ${3-}" >"$prefix/lib/pkgconfig/$1.pc"
}

build() {
    case $1 in
    enet)
        with_cmake
        describe libenet "-L$prefix/lib/static -lenet $sockets"
        ;;
    protobuf-c)
        # Its own build also makes the code generator, which needs Google's C++ library.
        "$CC" -O2 -fPIC -c protobuf-c/protobuf-c.c
        "$triplet-ar" rcs "$prefix/lib/libprotobuf-c.a" protobuf-c.o
        install -D -m 644 -t "$prefix/include/protobuf-c" protobuf-c/protobuf-c.h
        describe libprotobuf-c -lprotobuf-c
        ;;
    libsodium)
        with_autotools --disable-pie --disable-ssp --without-pthreads
        describe libsodium -lsodium -DSODIUM_STATIC
        ;;
    libuv1)
        with_cmake -DLIBUV_BUILD_SHARED=OFF
        describe libuv "$(sed -n 's/^Libs: -L[^ ]* //; s/-l:libuv.a/-luv/p' out/libuv-static.pc)"
        ;;
    libyaml)
        with_cmake -DYAML_STATIC_LIB_NAME=yaml
        describe yaml-0.1 -lyaml -DYAML_DECLARE_STATIC
        ;;
    jansson) with_cmake -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON ;;
    libmicrohttpd)
        with_autotools --disable-https --disable-doc --disable-examples --disable-tools \
            --disable-curl --disable-bauth --disable-dauth --disable-postprocessor
        describe libmicrohttpd "-lmicrohttpd $sockets"
        ;;
    meshoptimizer) with_cmake ;;
    esac
}

fetch_lists() {
    mkdir -p "$apt_folder"
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) trixie main" \
        >"$apt_folder/sources.list"
    private_apt "$apt_folder" update
}

# The licence is written last, so it marks a finished library.
fetch_and_build() {
    local name=${1%/*}
    mkdir "$work/$name"
    cd "$work/$name"
    private_apt "$apt_folder" source "$1"
    cd ./*/
    version=$(dpkg-parsechangelog --show-field Version)
    build "$name"
    shopt -s nullglob
    {
        echo "$name $version, from Debian's source package."
        cat LICENSE* License* COPYING* debian/copyright
    } >licence
    mv licence "$prefix/licences/$name.txt"
}

# borrow PACKAGE PKG_CONFIG_NAME ARCHIVE: this machine's own static library.
borrow() {
    version=$(dpkg-query --show --showformat '${Version}' "$1:$(dpkg --print-architecture)")
    cp -p "$("$CC" "-print-file-name=lib$3.a")" "$prefix/lib/"
    describe "$2" "$prefix/lib/lib$3.a"
    {
        echo "$1 $version, from Debian's package."
        cat "/usr/share/doc/$1/copyright"
    } >"$prefix/licences/${1%-dev}.txt"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$prefix"/{include,lib/pkgconfig,licences}
exec 9>"$prefix/lock"
flock 9
if [[ $1 == linux ]]; then
    borrow libprotobuf-c-dev libprotobuf-c protobuf-c
    borrow libsodium-dev libsodium sodium
    borrow libuv1-dev libuv uv_a
    borrow libyaml-dev yaml-0.1 yaml
    borrow libjansson-dev jansson jansson
fi
for package in "${sources[@]}"; do
    [[ ! -f $prefix/licences/${package%/*}.txt ]] || continue
    [[ -f $work/lists ]] || quietly fetch_lists
    touch "$work/lists"
    echo "Building $package for $1" >&2
    # In `quietly`, set -e would not stop the build at its first failure.
    set +e
    (set -e && fetch_and_build "$package") >"$work/log" 2>&1
    status=$?
    set -e
    ((status == 0)) || { tail -n 40 "$work/log" >&2 && exit 1; }
done
echo "$prefix"
