# shellcheck shell=bash
# A Debian 13 root that holds just its OpenCL drivers. Source it from bash.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

build=$(realpath -m "$build")
debian13=$build/debian13

# apt13 ARGUMENT...: apt-get, with the root's lists and downloads in place of this system's.
apt13() {
    local state=$debian13/apt
    apt-get -o "Dir::State=$state" -o "Dir::State::status=/dev/null" -o "Dir::Cache=$state" \
        -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Acquire::Languages=none -o Acquire::Retries=3 -o Debug::NoLocking=true "$@"
}

# Debian 13's packages come from the mirror that this system uses.
write_sources() {
    local mirror suite keys=/usr/share/keyrings/debian-archive-keyring.gpg
    update_packages
    # shellcheck disable=SC2016 # This is apt's syntax for a field.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror ]] || fail "apt has no Debian mirror to fetch Debian 13's drivers from"
    for suite in trixie trixie-backports; do
        echo "deb [signed-by=$keys target=Packages] $mirror $suite main"
    done >"$debian13/apt/sources.list"
}

# The packages are only unpacked: drivers need none of their scripts, and this needs no privilege.
# The newer Mesa goes in /backports.
need_debian13() {
    local archives=$debian13/apt/archives
    need_packages bubblewrap debian-archive-keyring
    [[ ! -e $debian13/installed ]] || return 0
    [[ ${ANYWARP_INSTALL:-} != no ]] || fail "this suite has yet to install drivers in $debian13"
    echo "Installing Debian 13's drivers in $debian13"
    rm -rf "$debian13"
    mkdir -p "$archives/partial" "$debian13"/{apt/lists/partial,backports,tmp}
    write_sources
    quietly apt13 update --error-on=any
    quietly apt13 install --yes --download-only --no-install-recommends \
        mesa-opencl-icd pocl-opencl-icd libxxhash0
    find "$archives" -name '*.deb' -print0 |
        xargs -0 -P "$jobs" -I{} dpkg-deb --extract {} "$debian13"
    ln -sfn usr/{bin,lib,lib64} "$debian13"
    (cd "$debian13/backports" && quietly apt13 download mesa-opencl-icd/trixie-backports &&
        dpkg-deb --extract ./*.deb .)
    rm -r "$debian13/apt"
    touch "$debian13/installed"
}

# in_debian13 COMMAND...: runs a program of the build there.
in_debian13() {
    bwrap --die-with-parent --bind "$debian13" / --dev /dev --bind /proc /proc --ro-bind /sys /sys \
        --tmpfs /tmp --ro-bind "$root" "$root" --bind "$build" "$build" "$@"
}
