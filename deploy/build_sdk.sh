#!/usr/bin/env bash
# Usage: deploy/build_sdk.sh [FOLDER]. Builds the SDK archives for Linux and Windows into FOLDER, by
# default build/sdk. The add-on needs Godot 4: $GODOT, or else Debian testing's, in a root of its own.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"

if [[ ${1-} == -* ]]; then
    sed -n '2,3s/^# //p' "$0"
    [[ $1 == --help ]] && exit || exit 2
fi
output=$(realpath -m "${1:-$root/build/sdk}")
version=$(sed -nE "s/^  version: '(.*)',/\1/p" "$root/meson.build")
godot=-Dgodot=${GODOT:-$root/.ci/godot}
linux=$("$root/deploy/build_portable.sh" linux "$godot")
windows=$("$root/deploy/build_portable.sh" windows "$godot")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# add_licences SYSTEM FOLDER
add_licences() {
    mkdir -p "$2"
    cp "$cache/dependencies/$1/licences"/* "$2"
    if [[ $1 == windows ]]; then
        cp /usr/share/doc/mingw-w64-common/copyright "$2/mingw-w64-runtime.txt"
    fi
}

# Both archives have the add-on for both systems, since a game made on Windows exports Linux servers.
gather_addon() {
    local addon=$work/addon from=client_lib/bindings/godot
    cp -rL "$linux/$from/addons/percept" "$addon"
    strip "$addon/bin/libpercept_godot.so"
    x86_64-w64-mingw32-strip -o "$addon/bin/percept_godot.dll" "$windows/$from/percept_godot.dll"
    mkdir "$addon/licences"
    cp "$cache/dependencies/windows/licences"/{enet,protobuf-c,libsodium}.txt "$addon/licences"
}

# gather_common SYSTEM FOLDER
gather_common() {
    mkdir -p "$2"/{bin,lib,csharp,examples,godot/addons}
    cp -r "$root"/{client_lib/include,docs} "$2"
    sed "s/@VERSION@/$version/" "$root/deploy/sdk/README.md" >"$2/README.md"
    cp "$root"/client_lib/bindings/csharp/*.cs "$2/csharp"
    cp "$root"/client_lib/examples/*.[ch] "$2/examples"
    cp -r "$work/addon" "$2/godot/addons/percept"
    cp -r "$root/client_lib/bindings/godot/demo" "$2/godot"
    cp -r "$2/godot/addons" "$2/godot/demo"
    add_licences "$1" "$2/licences"
}

gather_linux() {
    local name
    strip -o "$1/bin/perceptd" "$linux/server/perceptd"
    strip -o "$1/bin/percept" "$linux/tools/percept"
    mkdir "$1/lib/pkgconfig"
    for name in percept percept-local; do
        strip -o "$1/lib/lib$name.so.1" "$linux/client_lib/lib$name.so.1"
        ln -s "lib$name.so.1" "$1/lib/lib$name.so"
        sed "s/@NAME@/$name/; s/@VERSION@/$version/" "$root/deploy/sdk/library.pc" \
            >"$1/lib/pkgconfig/$name.pc"
    done
}

gather_windows() {
    local file name
    for file in server/perceptd.exe tools/percept.exe client_lib/percept{,-local}.dll; do
        x86_64-w64-mingw32-strip -o "$1/bin/${file#*/}" "$windows/$file"
    done
    # Microsoft's linker reads MinGW's import libraries, and MinGW's finds them by this name too.
    for name in percept percept-local; do
        cp "$windows/client_lib/$name.dll.a" "$1/lib/$name.lib"
    done
}

gather_addon
mkdir -p "$output"
cd "$work"
for system in linux windows; do
    name=percept-$version-$system-x86_64
    gather_common "$system" "$name"
    "gather_$system" "$name"
    if [[ $system == linux ]]; then
        archive=$name.tar.gz
        tar --create --gzip --owner 0 --group 0 --sort name --file "$archive" "$name"
    else
        archive=$name.zip
        zip -qr "$archive" "$name"
    fi
    mv "$archive" "$output"
    echo "$output/$archive"
done
