# Completion of brokersim for bash. The program itself says what may come next.
# shellcheck shell=bash

_brokersim() {
    # shellcheck disable=SC2034 # _init_completion sets all four
    local cur prev words cword
    _init_completion -n =: || return
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${words[@]:1:cword-1}" "${cur#[\"\']}" \
        2>/dev/null | cut -f 1 | sort -u)
    [[ ${COMPREPLY[0]-} != *[=.] ]] || compopt -o nospace
}

complete -o default -F _brokersim brokersim
