#!/bin/sh
# Makes sure that the given Python can import bpy, which links to X11 and OpenGL libraries even without a window.
set -eu
libraries="libgl1 libice6 libsm6 libx11-6 libxext6 libxfixes3 libxi6 libxrender1 libxkbcommon0"

"$1" -c 'import bpy' 2>/dev/null && exit 0
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    # shellcheck disable=SC2086
    apt-get install -y -qq --no-install-recommends $libraries
fi
"$1" -c 'import bpy' || {
    echo "bpy does not load. On Debian or Ubuntu: sudo apt-get install $libraries" >&2
    exit 1
}
