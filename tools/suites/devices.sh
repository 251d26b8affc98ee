# shellcheck shell=bash
# What the suites widths, targets and races share. Source it from bash.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export ANYWARP_BUILD_DIR=$build PYTHONDONTWRITEBYTECODE=1

# build_targets NINJA_TARGET...
build_targets() {
    need_packages pocl-opencl-icd python3
    [[ -e $build/build.ninja ]] || configure "$build"
    quietly ninja -C "$build" ${ANYWARP_JOBS:+-j "$ANYWARP_JOBS"} "$@"
}
