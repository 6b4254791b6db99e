#!/bin/sh
# install-packages.sh GROUP...
# Installs the Debian or Ubuntu packages that are missing from these groups.
set -eu

packages_of() {
    case $1 in
    build)
        echo gcc g++ make cmake pkg-config libc6-dev libelf-dev libdw-dev libiberty-dev \
            libcapstone-dev libjansson-dev libcsv-dev zlib1g-dev libprotobuf-c-dev \
            protobuf-c-compiler libncurses-dev
        ;;
    basic-test)
        echo check python3 binutils gdb sqlite3 util-linux mount libunwind-dev file strace ruby
        command -v ld.gold >/dev/null || echo binutils-gold
        ;;
    test)
        packages_of basic-test
        echo btrfs-progs libc++1 clang valgrind tmux zsh bash-completion mandoc dpkg-dev \
            nodejs chromium firefox-esr libdevel-nytprof-perl golang-go \
            gcc-aarch64-linux-gnu gcc-arm-linux-gnueabihf libc6-dev-arm64-cross \
            libc6-dev-armhf-cross lld mold dwz xz-utils libdebuginfod1
        ;;
    cross) echo g++-aarch64-linux-gnu g++-arm-linux-gnueabihf qemu-user ;;
    roots) echo debootstrap debian-archive-keyring ;;
    lint) echo git clang clang-format clang-tidy shellcheck mypy node-typescript ;;
    fuzz) echo clang libclang-rt-dev ;;
    bench)
        echo strace memcached redis-server python3 python3-numpy jq lua5.4 ruby clang sqlite3 gdb \
            ripgrep curl libxml2-utils libglib2.0-bin uftrace ltrace libc-devtools linux-perf \
            valgrind heaptrack
        ;;
    *)
        echo "$0: no group named $1" >&2
        exit 2
        ;;
    esac
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# A name may belong to another release or architecture; tests that need it then say they skipped.
offered() {
    for package in "$@"; do
        if LC_ALL=C apt-cache policy "$package" | grep -q 'Candidate: [0-9]'; then
            echo "$package"
        else
            echo "$0: this system offers no $package; going on without it" >&2
        fi
    done
}

wanted=
for group in "$@"; do
    wanted="$wanted $(packages_of "$group")"
done
if ! command -v apt-get >/dev/null; then
    echo "$0: not Debian or Ubuntu; assuming that the likes of these are installed:$wanted" >&2
    exit 0
fi

set --
for package in $wanted; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        set -- "$@" "$package"
done
[ $# = 0 ] && exit 0

echo "Installing $*" >&2
as_root apt-get update -qq
offered "$@" | as_root env DEBIAN_FRONTEND=noninteractive xargs -r \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300
