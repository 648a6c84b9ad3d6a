#!/usr/bin/env bash
# Runs each file's linters. Every finding is an error.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

if [[ ${1-} == --help ]]; then
    cat <<'END'
Usage: tools/lint.sh [FILE...]

Lints the files named, or all that git tracks. clang-tidy reads the compile commands and generated
headers in build/ (or $PERCEPT_BUILD), so build first.
END
    exit
fi

build=$(realpath -m "${PERCEPT_BUILD:-$root/build}")
if (($#)); then
    listed=$(realpath -e --relative-to "$root" -- "$@")
else
    listed=$(git -C "$root" ls-files)
fi
cd "$root"

formatted=() compiled=() shell=() python=() javascript=() manuals=()
while IFS= read -r file; do
    case $file in
    tests/compat/*/*) ;; # frozen with their release
    *.c)
        formatted+=("$file")
        if grep -qF "/$file\"" "$build/compile_commands.json"; then
            compiled+=("$file")
        else
            echo "$file is not part of the build in $build, so clang-tidy skips it" >&2
        fi
        ;;
    *.h | *.cpp) formatted+=("$file") ;;
    *.sh | *.bash | .ci/run | .ci/godot) shell+=("$file") ;;
    *.py) python+=("$file") ;;
    *.js) javascript+=("$file") ;;
    *.[1-8]) manuals+=("$file") ;;
    esac
done <<<"$listed"

tidy() {
    # Its count of warnings is of those suppressed in system headers.
    printf '%s\0' "$@" |
        xargs -0 -n 4 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

# A folder at a time, since scripts in different folders may share a name.
check_types() {
    local folder file group status=0
    while IFS= read -r folder; do
        group=()
        for file; do
            [[ $(dirname "$file") != "$folder" ]] || group+=("$file")
        done
        mypy --no-error-summary --cache-dir "$build/mypy" "${group[@]}" || status=1
    done < <(dirname -- "$@" | sort -u)
    return "$status"
}

# Debian's eslint finds its modules only there when Node.js comes from elsewhere.
export NODE_PATH=/usr/share/nodejs${NODE_PATH:+:$NODE_PATH}

failed=()
((${#formatted[@]} == 0)) || clang-format --dry-run -Werror "${formatted[@]}" ||
    failed+=(clang-format)
((${#compiled[@]} == 0)) || tidy "${compiled[@]}" || failed+=(clang-tidy)
((${#shell[@]} == 0)) || shellcheck --external-sources "${shell[@]}" || failed+=(shellcheck)
((${#python[@]} == 0)) || flake8 "${python[@]}" || failed+=(flake8)
((${#python[@]} == 0)) || check_types "${python[@]}" || failed+=(mypy)
((${#javascript[@]} == 0)) || eslint --max-warnings 0 "${javascript[@]}" || failed+=(eslint)
((${#manuals[@]} == 0)) || mandoc -T lint -W warning "${manuals[@]}" || failed+=(mandoc)

if ((${#failed[@]})); then
    echo "Not clean: ${failed[*]}" >&2
    exit 1
fi
