# shellcheck shell=bash
# Set-up that the scripts share. Sourcing it moves to the top of the checkout.

set -euo pipefail
caller=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=$(realpath -m "${STILLFRAME_BUILD:-build}")
export STILLFRAME_BUILD=$build
# Debian's interpreter: it is the one that sees Debian's Python packages.
python=/usr/bin/python3

step() {
    printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

# install_packages GROUP...: installs what is missing from those groups of packages.txt.
install_packages() {
    local group packages package missing=() as_root=()
    while read -r group packages; do
        [[ " $* " == *" $group "* ]] || continue
        for package in $packages; do
            # The 32-bit form of a package does not stand for the native one.
            if ! dpkg-query -W -f '${db:Status-Status} ${Architecture}\n' "$package" 2>/dev/null |
                grep -xE "installed (all|amd64|${package##*:})" >/dev/null; then
                missing+=("$package")
            fi
        done
    done <scripts/packages.txt
    ((${#missing[@]})) || return 0

    step "Installing ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. Install those packages as root, then try again." >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    [[ ${missing[*]} != *:i386* ]] || "${as_root[@]}" dpkg --add-architecture i386
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-remove --no-install-recommends "${missing[@]}"
}

# unpack_i386_pocl: Debian's 32-bit PoCL cannot be installed beside the 64-bit one, so its files go
# into the build folder.
unpack_i386_pocl() {
    local folder=$build/pocl-i386 package
    [[ -e $folder/unpacked ]] && return
    step "Fetching the 32-bit PoCL"
    mkdir -p "$folder"
    (
        cd "$folder" || exit
        apt-get download -qq libpocl2:i386 libclang-cpp15:i386 libhwloc15:i386
        for package in *.deb; do dpkg -x "$package" .; done
        rm -- *.deb
        ln -s /usr/share/pocl/include usr/share/pocl/
        touch unpacked
    )
}

# require_build FILE: stops unless the build has that file.
require_build() {
    [[ -e $build/$1 ]] && return
    echo "There is no $build/$1. Run scripts/test first." >&2
    exit 2
}

# run_module MODULE ARGS...: in the caller's folder, which its arguments are relative to.
run_module() {
    export PYTHONPATH=$PWD
    cd "$caller"
    exec "$python" -P -m "$@"
}

# build_project [CMAKE_OPTION...]
build_project() {
    step "Building in $build"
    [[ -e $build/CMakeCache.txt ]] || set -- -G Ninja "$@"
    cmake -B "$build" --log-level=WARNING -DSTILLFRAME_PYTHON="$python" "$@"
    cmake --build "$build" --parallel "$(nproc)"
}
