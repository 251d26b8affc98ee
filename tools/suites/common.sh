# What the scripts of tools/check share. Source it from bash.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${ANYWARP_BUILD_DIR:-$root/build}

# Installs those of the named Debian packages that are missing.
need_packages() {
    local missing=() sudo=()
    for package in "$@"; do
        dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing: ${missing[*]}"
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build_in DIR [MESON OPTION]...
build_in() {
    local dir=$1
    shift
    need_packages gcc libc6-dev meson pkg-config ocl-icd-opencl-dev libxxhash-dev libcmocka-dev
    [[ -e $dir/build.ninja ]] || meson setup "$dir" "$root" -Dpeers=disabled "$@" >/dev/null
    ninja -C "$dir" --quiet
}
