# shellcheck shell=bash
# What the suites widths, targets and races share. Source it from bash.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export ANYWARP_BUILD_DIR=$build PYTHONDONTWRITEBYTECODE=1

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

# build_targets NINJA_TARGET...
build_targets() {
    need_packages pocl-opencl-icd python3
    [[ -e $build/build.ninja ]] || configure "$build"
    quietly ninja -C "$build" ${ANYWARP_JOBS:+-j "$ANYWARP_JOBS"} "$@"
}
