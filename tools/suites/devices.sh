# What the suites widths, targets and races share. Source it from bash.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export ANYWARP_BUILD_DIR=$build PYTHONDONTWRITEBYTECODE=1

# need_conda VARIABLE PACKAGE: unless VARIABLE already names a prefix that holds the conda-forge
# PACKAGE, installs one in the build directory and sets VARIABLE to it.
need_conda() {
    local variable=$1 package=$2 prefix=$build/conda/${2%%=*}
    if [[ -n ${!variable:-} ]]; then
        [[ -d ${!variable} ]] && return
        echo "$variable: \"${!variable}\" is not a directory" >&2
        exit 2
    fi
    if [[ ! -e $prefix/installed ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "This suite needs the conda-forge package $package. Either install micromamba," \
                "or install the package yourself and set $variable to its prefix." >&2
            exit 2
        fi
        echo "Installing: $package"
        rm -rf "$prefix"
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$package"
        touch "$prefix/installed"
    fi
    export "$variable=$prefix"
}

# build_targets NINJA_TARGET...
build_targets() {
    need_packages pocl-opencl-icd python3
    [[ -e $build/build.ninja ]] || build_in "$build"
    ninja -C "$build" --quiet ${ANYWARP_JOBS:+-j "$ANYWARP_JOBS"} "$@"
}
