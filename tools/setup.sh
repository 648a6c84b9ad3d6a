# shellcheck shell=bash
# Sourced by the scripts that users run: installs missing packages and configures a build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's and Ubuntu's names for what a group needs.
packages_of() {
    case $1 in
    build)
        echo gcc libc6-dev meson ninja-build pkg-config protobuf-compiler protobuf-c-compiler \
            libprotobuf-c-dev libenet-dev libsodium-dev libuv1-dev libyaml-dev libjansson-dev \
            libmicrohttpd-dev libmeshoptimizer-dev libassimp-dev librecast-dev \
            libgd-dev g++
        ;;
    test)
        echo libcriterion-dev libembree-dev python3-enet python3-protobuf \
            python3-nacl python3-yaml mono-mcs mono-runtime iproute2 procps unzip locales
        ;;
    bench) echo libembree-dev libbullet-dev openarena-081-maps unzip ;;
    fuzz) echo clang libclang-rt-dev ;;
    package) echo build-essential debhelper ;;
    sdk)
        echo gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32 ccache cmake make autoconf \
            automake libtool dpkg-dev debian-archive-keyring xz-utils zip
        ;;
    windows) echo wine wine64 wine64-preloader ;; # Without the last, Wine now and then fails to start.
    arm64) echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ccache ;;
    testing_root) echo debootstrap debian-archive-keyring ;;
    ci)
        echo git ccache clang libclang-rt-dev clang-format clang-tidy shellcheck flake8 mypy \
            eslint node-chalk node-strip-ansi node-text-table mandoc \
            abigail-tools chromium chromium-driver python3-selenium node-typescript systemd \
            openarena-081-maps
        ;;
    *)
        echo "There is no group of packages named \"$1\"." >&2
        return 2
        ;;
    esac
}

is_installed() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null) =~ ^installed ]]
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo here. As root, run: $*" >&2
        return 2
    fi
}

# install_missing GROUP...
install_missing() {
    local group names name wanted=() missing=()
    for group; do
        names=$(packages_of "$group")
        read -ra names <<<"$names"
        wanted+=("${names[@]}")
    done
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed for you." >&2
        echo "You need your system's equivalents of: ${wanted[*]}" >&2
        return 0
    fi
    for name in "${wanted[@]}"; do
        is_installed "$name" || missing+=("$name")
    done
    ((${#missing[@]})) || return 0

    echo "Installing missing packages: ${missing[*]}" >&2
    # One broken third-party source fails the update, though Debian's own lists are fresh.
    as_root apt-get update -qq >&2 || echo "Going on with the package lists there are." >&2
    quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
        --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# Shows a command's output only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 0)) || echo "$output" >&2
    return "$status"
}

# configure FOLDER [MESON_OPTION...]: creates the build folder, or changes its options.
configure() {
    local folder=$1
    shift
    if [[ ! -f $folder/build.ninja ]]; then
        quietly meson setup "$@" "$folder" "$root"
    elif (($#)); then
        quietly meson configure "$@" "$folder"
    fi
}

# Downloads and builds that are slow and the same for every checkout. It is safe to delete.
# shellcheck disable=SC2034 # The scripts that source this one use it.
if ((EUID == 0)); then
    cache=${PERCEPT_CACHE:-/var/cache/percept-ci}
else
    cache=${PERCEPT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/percept-ci}
fi

debian_mirror() {
    local mirror
    # shellcheck disable=SC2016 # These are apt's variables.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
    echo "${mirror:-http://deb.debian.org/debian}"
}

# private_apt FOLDER ARGUMENT...: apt-get with FOLDER/sources.list, and its state in FOLDER too, so
# that the system's own lists and packages stay as they are.
private_apt() {
    local folder=$1
    shift
    mkdir -p "$folder/lists/partial" "$folder/archives/partial"
    touch "$folder/status"
    apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=- \
        -o "Dir::State::Lists=$folder/lists" -o "Dir::State::Status=$folder/status" \
        -o "Dir::Cache=$folder" -o Debug::NoLocking=true "$@"
}
