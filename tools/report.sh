#!/bin/sh
# anywarp-report: all that the maintainers need to know of a device, in one file.
set -u
version=@version@

usage() {
    cat <<END
Usage: anywarp-report [OPTION]... [NAME]...
Describes the device, runs the conformance trials, and times random calls beside the device's own
copy. Writes all that to a file, for you to send. With NAMEs, runs only the trials whose names
contain one. Exits 1 if anything failed.

Options:
  --output FILE         a new file to write; anywarp-report.txt by default
  --device DEVICE       an index, gpu, cpu, nvidia, amd, or part of a name
  --quick               each conformance case once
  --sweep N             time N random calls; 100 by default
  --items N             the most items in one of those
  --help                print this help
  --version             print the version
END
}

refuse() {
    echo "anywarp-report: $*" >&2
    exit 2
}

output=anywarp-report.txt quick='' draws=100 items=''
while [ $# -gt 0 ]; do
    case $1 in
    --help) usage && exit ;;
    --version) echo "anywarp-report $version" && exit ;;
    --quick) quick=$1 && shift && continue ;;
    --output | --device | --sweep | --items) [ $# -gt 1 ] || refuse "$1 requires an argument" ;;
    -*) refuse "\"$1\" is not an option; see --help" ;;
    *) break ;;
    esac
    case $1 in
    --output) output=$2 ;;
    --device) export ANYWARP_DEVICE="$2" ;;
    --sweep) draws=$2 ;;
    --items) items=$2 ;;
    esac
    shift 2
done

# The other tools are beside this one, but for the benchmark in a build tree.
here=$(dirname "$(realpath "$0")")
PATH=$here:$here/bench:$PATH

sweep() {
    anywarp-bench --no-peers --sweep "$draws" ${items:+--items "$items"} "$@"
}

# A mistake should show now, and not after the trials.
sweep --list >/dev/null || exit 2
[ ! -e "$output" ] || refuse "\"$output\" exists; move it, or give --output"
true >"$output" || exit 2

# section TITLE COMMAND...
section() {
    printf '\n=== %s\n' "$1"
    shift
    "$@" 2>&1 && return
    echo "=== It ended with status $?"
    return 1
}

{
    echo "anywarp-report $version on $(uname -srm)"
    if section Devices anywarp-info; then
        section Conformance anywarp-conform ${quick:+"$quick"} "$@"
        section "Speed, as shares of the copy rate" sweep
    fi
    printf '\n=== End\n'
} | tee "$output"
echo "The report is in $output"
! grep -q '^=== It ended' "$output"
