#!/bin/sh
# Makes sure that benchmarks/recast.py can compile its driver for Recast and Detour.
set -eu
packages="g++ librecast-dev"

command -v g++ >/dev/null && [ -f /usr/include/recastnavigation/Recast.h ] && exit 0
if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "The benchmarks need Recast. On Debian or Ubuntu: sudo apt-get install $packages" >&2
    exit 1
fi
apt-get update -qq
# shellcheck disable=SC2086
apt-get install -y -qq --no-install-recommends $packages
