# shellcheck shell=bash
# Fresh Debian systems in folders, with this machine's mirror and proxy. They need root.

# shellcheck source=scripts/debian_archive.sh
source scripts/debian_archive.sh

# make_root RELEASE FOLDER
make_root() {
    step "Making a root of Debian $1"
    local mirror proxy
    mirror=$(debian_mirrors | head -1)
    [[ -n $mirror ]] || { echo "Name a mirror of Debian in STILLFRAME_DEBIAN_MIRROR." >&2; exit 1; }
    eval "$(apt-config shell proxy Acquire::http::Proxy)"
    http_proxy=${proxy:-${http_proxy:-}} debootstrap --variant=minbase "$1" "$2" "$mirror" >/dev/null
    apt-config dump Acquire::http Acquire::https Acquire::Check-Valid-Until Acquire::Check-Date |
        grep -v '""' >"$2/etc/apt/apt.conf.d/90host" || true
    cp /etc/hosts "$2/etc"
    # Nothing here has to outlive a power cut.
    echo force-unsafe-io >"$2/etc/dpkg/dpkg.cfg.d/unsafe-io"
    inside "$2" apt-get update -qq
}

# inside FOLDER COMMAND...: its mounts and processes end with it. The root is a mount of its own,
# not a chroot, since the kernel gives a chroot no user namespaces. STILLFRAME_ROOT_CACHE names a
# folder for its compiler and linter caches.
inside() {
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --mount --pid --fork --kill-child sh -ec '
        mount --bind "$0" "$0" && cd "$0"
        mount -t proc proc proc && mount --rbind /dev dev && mount --rbind /sys sys
        if [ -n "${STILLFRAME_ROOT_CACHE:-}" ]; then
            mkdir -p root/.cache "$STILLFRAME_ROOT_CACHE"
            mount --bind "$STILLFRAME_ROOT_CACHE" root/.cache
        fi
        pivot_root . mnt && umount -l /mnt
        env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
            ${http_proxy:+http_proxy=$http_proxy} "$@"' "$@"
}

# install_inside FOLDER PACKAGE...
install_inside() {
    inside "$1" apt-get install -y -qq --no-install-recommends "${@:2}" >/dev/null
}

# clone_inside FOLDER: this checkout's last commit, from a git URL, as /srv/stillframe.
clone_inside() {
    install_inside "$1" git
    git clone --quiet --bare . "$1/srv/origin.git"
    inside "$1" git clone --quiet file:///srv/origin.git /srv/stillframe
}
