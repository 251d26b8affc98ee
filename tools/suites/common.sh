# shellcheck shell=bash
# What tools/quickstart and the suites of tools/check share. Source it from bash.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${ANYWARP_BUILD_DIR:-$root/build}
jobs=${ANYWARP_JOBS:-$(nproc)}

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 0)) || printf '%s\n' "$output" >&2
    return "$status"
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# One unreachable source fails the update, yet the others may have all that is needed.
update_packages() {
    quietly as_root apt-get update || true
}

# Installs those of the named Debian packages that are missing, unless ANYWARP_INSTALL is "no".
need_packages() {
    local package missing=()
    if [[ ${ANYWARP_INSTALL:-} == no ]] || ! command -v apt-get >/dev/null; then
        echo "Assuming that these Debian packages, or their like, are installed: $*"
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}"
    update_packages
    quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends "${missing[@]}" ||
        fail "could not install them; as root, run: apt-get install ${missing[*]}"
}

# need_conda VARIABLE PACKAGE: unless VARIABLE already names a prefix that holds the conda-forge
# PACKAGE, installs one in the build directory and sets VARIABLE to it.
need_conda() {
    local variable=$1 package=$2 prefix=$build/conda/${2%%=*}
    if [[ -n ${!variable:-} ]]; then
        [[ -d ${!variable} ]] || fail "$variable: \"${!variable}\" is not a directory"
        return
    fi
    if [[ ! -e $prefix/installed ]]; then
        if [[ ${ANYWARP_INSTALL:-} == no ]] || ! command -v micromamba >/dev/null; then
            fail "this suite needs the conda-forge package $package. Install it and set" \
                "$variable to its prefix, or let the suite install it with micromamba."
        fi
        echo "Installing: $package"
        rm -rf "$prefix"
        quietly micromamba create --yes --prefix "$prefix" --channel conda-forge "$package"
        touch "$prefix/installed"
    fi
    export "$variable=$prefix"
}

need_build_tools() {
    need_packages gcc libc6-dev meson pkg-config ocl-icd-opencl-dev libxxhash-dev libcmocka-dev
}

# configure DIR [MESON OPTION]...
configure() {
    local dir=$1
    shift
    need_build_tools
    [[ -e $dir/build.ninja ]] || quietly meson setup "$dir" "$root" "$@"
}

# build_in DIR [MESON OPTION]...
build_in() {
    configure "$@"
    echo "Building in $1"
    quietly ninja -C "$1" -j "$jobs"
}

# Installs PoCL, which runs on the CPU, if OpenCL lists no device. Needs anywarp-info in $build.
need_device() {
    local report
    report=$("$build/tools/anywarp-info" --json 2>/dev/null) || true
    if [[ $report != *'"index": 0'* ]]; then
        echo "OpenCL lists no device, so PoCL will run anywarp on the CPU."
        need_packages pocl-opencl-icd
    fi
}

# project_files [FIND TEST]...: the project's files, relative to $root, with or without git.
project_files() {
    (cd "$root" && find .ci cl docs include src tests tools -type f "$@" | LC_ALL=C sort)
}

# public_functions HEADER...: the names that the headers declare with AW_API.
public_functions() {
    cat "$@" | tr '\n' ' ' | grep -oP '\bAW_API [\w *]*?\K\baw_\w+(?=\()' | LC_ALL=C sort -u
}
