#!/usr/bin/env bash
# Runs a command in a root of Debian testing, which has Godot 4 and the newest compilers.
#
#   .ci/testing_root.sh [COMMAND...]
#
# The root is made on first use and kept, in $PERCEPT_TESTING_ROOT or /var/cache/percept-ci/testing.
# The command sees this source tree, the working folder and /tmp under their own names.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"

((EUID == 0)) || exec sudo --preserve-env=PERCEPT_TESTING_ROOT "$0" "$@"

testing=${PERCEPT_TESTING_ROOT:-/var/cache/percept-ci/testing}
read -ra packages <<<"$(packages_of build) ccache protobuf-compiler libcriterion-dev"
# Godot opens these only when it draws or edits, so its package does not ask for them.
packages+=(godot xvfb xauth libgl1 libegl1 libgl1-mesa-dri libxcursor1 libxinerama1 libxi6
    libxrandr2 libxkbcommon0 libfontconfig1 ca-certificates)

# The mounts are in a namespace of their own, so they end with the command. Each step replaces the
# last, so whoever started this script can signal the command itself.
# shellcheck disable=SC2016 # The inner shell expands them.
enter=(unshare --mount bash -ec '
    testing=$1 tree=$2
    shift 2
    for folder in /dev /proc /tmp "$tree" "$PWD"; do
        [[ $folder != / ]] || continue
        mkdir -p "$testing$folder"
        mount --rbind "$folder" "$testing$folder"
    done
    exec chroot "$testing" env --chdir="$PWD" PATH=/usr/sbin:/usr/bin LC_ALL=C.UTF-8 "$@"
' enter "$testing" "$root")

debian_mirror() {
    # shellcheck disable=SC2016 # This is apt's variable.
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

bootstrap() {
    install_missing testing_root
    [[ -n $(debian_mirror) ]] || quietly apt-get update || true
    if [[ -z $(debian_mirror) ]]; then
        echo "apt has no Debian mirror, so a root of Debian testing cannot be made here." >&2
        return 2
    fi
    echo "Making a root of Debian testing in $testing, which takes a few minutes." >&2
    # It is moved into place when it is whole, so a run that is stopped leaves no broken root.
    rm -rf --one-file-system "$testing.new"
    # Debian 12's debootstrap has no script for forky, and every newer suite uses sid's.
    quietly debootstrap --variant=minbase forky "$testing.new" "$(debian_mirror)" \
        /usr/share/debootstrap/scripts/sid
    apt-config dump | sed -nE '/^Acquire::(Check-|https?::Proxy)/p' \
        >"$testing.new/etc/apt/apt.conf.d/99host"
    mv "$testing.new" "$testing"
}

missing_packages() {
    printf '%s\n' "${packages[@]}" | grep -vxF -f <(
        # shellcheck disable=SC2016 # These are dpkg's variables.
        dpkg-query --admindir "$testing/var/lib/dpkg" --show \
            --showformat '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p'
    ) || true
}

mkdir -p "$(dirname "$testing")"
(
    flock 9
    [[ -d $testing ]] || bootstrap
    mapfile -t missing < <(missing_packages)
    if ((${#missing[@]})); then
        echo "Installing in Debian testing: ${missing[*]}" >&2
        quietly "${enter[@]}" apt-get update
        quietly "${enter[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y \
            --no-install-recommends "${missing[@]}"
    fi
) 9>"$testing.lock"
(($# == 0)) || exec "${enter[@]}" "$@"
