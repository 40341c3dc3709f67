# shellcheck shell=bash
# What the examples share. They need a build with the tests: run scripts/test first.

set -euo pipefail
build=${STILLFRAME_BUILD:-$(dirname "${BASH_SOURCE[0]}")/../build}
work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -r "$work"' EXIT

# open_bug NAME: captures planted_bugs with that bug and without it, and serves the first.
open_bug() {
    local bugs=$build/tests/programs/planted_bugs port=
    "$build/bin/stillframe" capture --frame 3 -o "$work/bug.sfc" -- "$bugs" "$1"
    "$build/bin/stillframe" capture --frame 3 -o "$work/mended.sfc" -- "$bugs" "$1" --mended
    : >"$work/log"
    "$build/bin/stillframe" open --port 0 "$work/bug.sfc" 2>>"$work/log" &
    server=$!
    while [[ -z $port ]]; do
        kill -0 "$server"
        sleep 0.1
        port=$(sed -n 's/.*Starting web server on port //p' "$work/log")
    done
    gl=http://127.0.0.1:$port/latest/OpenGL
    get "PushLayer=FC&PushLayer=FD" >/dev/null
}

get() {
    curl --silent --show-error --fail-with-body --noproxy '*' --globoff "$gl/$1"
}

# ask WHY ROUTE
ask() {
    printf '\n# %s\n$ curl "%s"\n' "$1" "\$gl/$2"
    get "$2"
}

compare_with_mended() {
    "$build/bin/stillframe" replay "$work/mended.sfc" -o "$work/mended.png" >/dev/null
    get FC/Replayed.png | cmp - "$work/mended.png"
    printf '\nThe picture is now that of the mended program.\n'
}
