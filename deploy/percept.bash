# Completion for percept and perceptd. It reads their --help, so it cannot fall behind.

_percept() {
    local word=${COMP_WORDS[COMP_CWORD]} command=("$1") choices
    if [[ ${1##*/} == percept ]] && ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
        choices=$("$1" --help 2>/dev/null | sed -nE 's/^  ([a-z]+)  .*/\1/p')
    elif [[ $word == -* ]]; then
        if [[ ${1##*/} == percept ]] && ((COMP_CWORD > 1)); then
            command+=("${COMP_WORDS[1]}")
        fi
        choices=$("${command[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*' | sort -u)
    else
        return 0 # file names
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _percept percept perceptd
