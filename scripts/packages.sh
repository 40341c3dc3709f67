# shellcheck shell=bash
# Installs the packages of packages.txt, or on another distribution says what is wanted.

native=$(dpkg --print-architecture 2>/dev/null || true)

# is_installed PACKAGE: the 32-bit form of a package does not stand for the native one.
is_installed() {
    local architecture=$native
    [[ $1 != *:* ]] || architecture=${1##*:}
    dpkg-query -W -f '${db:Status-Status} ${Architecture}\n' "$1" 2>/dev/null |
        grep -xE "installed (all|$architecture)" >/dev/null
}

is_offered() {
    LC_ALL=C apt-cache policy "$1" 2>/dev/null | grep -E '^  Candidate: [0-9]' >/dev/null
}

# first_that TEST 'A|B': prints the first of those packages that passes.
first_that() {
    local package
    for package in ${2//|/ }; do
        "$1" "${package#\?}" && echo "${package#\?}" && return
    done
    return 1
}

# entries_of GROUP...
entries_of() {
    local group entries
    while read -r group entries; do
        [[ " $* " != *" $group "* ]] || tr ' ' '\n' <<<"$entries"
    done <scripts/packages.txt
}

# install_packages GROUP...: installs what is missing from those groups.
install_packages() {
    local entry package missing=() chosen=() as_root=()
    if ! is_debian; then
        tell_what_is_wanted "$@"
        return
    fi
    while read -r entry; do
        first_that is_installed "$entry" >/dev/null && continue
        [[ $native == amd64 || ! $entry =~ :i386|multilib ]] || continue
        missing+=("$entry")
    done < <(entries_of "$@")
    # One that this release lacks is no reason to ask the mirror each time.
    for entry in "${missing[@]}"; do
        [[ $entry == \?* ]] && ! first_that is_offered "$entry" >/dev/null || chosen+=("$entry")
    done
    ((${#chosen[@]})) || return 0

    step "Installing ${chosen[*]//\?/}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. Install those packages as root, then try again." >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    [[ ${missing[*]} != *:i386* ]] || "${as_root[@]}" dpkg --add-architecture i386
    "${as_root[@]}" apt-get update -qq
    chosen=()
    for entry in "${missing[@]}"; do
        if package=$(first_that is_offered "$entry"); then
            chosen+=("$package")
        elif [[ $entry != \?* ]]; then
            chosen+=("${entry%%|*}") # apt then says what is wrong
        fi
    done
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-remove --no-install-recommends "${chosen[@]}"
}

# is_present KIND NAME
is_present() {
    case $1 in
    program) command -v "$2" ;;
    module) pkg-config --exists "$2" ;;
    header) c++ -std=c++20 -x c++ -E - <<<"#if !__has_include(<$2>)"$'\n#error\n#endif' ;;
    python) "${python:?}" -c "import $2" ;;
    esac >/dev/null 2>&1
}

# tell_what_is_wanted GROUP...: stops if something of wanted.txt is missing.
tell_what_is_wanted() {
    local group kind name title missing=()
    while read -r group kind name title; do
        [[ " $* " != *" $group "* ]] || is_present "$kind" "$name" || missing+=("$title ($name)")
    done <scripts/wanted.txt
    step "This is not Debian, so nothing is installed"
    echo "scripts/wanted.txt lists what is needed. On Debian these packages give it:"
    entries_of "$@" | tr -d '?' | xargs | fold -sw 100
    ((${#missing[@]})) || return 0
    echo "Install these, with their development files, and try again:" >&2
    printf '  %s\n' "${missing[@]}" >&2
    exit 1
}
