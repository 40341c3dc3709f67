# shellcheck shell=bash
# Completion for stillframe and stillframe-client. The words come from the program's own --help.

_stillframe() {
    local program=$1 word=$2 index command=()
    COMPREPLY=()
    for ((index = 1; index < COMP_CWORD; index++)); do
        [[ ${COMP_WORDS[index]} == -- ]] || continue
        if ((index + 1 == COMP_CWORD)); then
            compopt -o filenames 2>/dev/null
            mapfile -t COMPREPLY < <(compgen -c -- "$word")
        fi
        return 0
    done
    [[ $program == *-client ]] || ((COMP_CWORD == 1)) || command=("${COMP_WORDS[1]}")
    local choices
    if [[ $word == -* ]]; then
        choices=$("$program" "${command[@]}" --help 2>/dev/null |
            sed -nE 's/^ +(-[a-z],)?(--[a-z-]+).*/\2/p')
    elif [[ $program != *-client ]] && ((COMP_CWORD == 1)); then
        choices=$("$program" --help | sed -nE 's/^  ([a-z][a-z-]*) .*/\1/p')
    else
        return 0 # the shell offers files
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _stillframe stillframe stillframe-client
