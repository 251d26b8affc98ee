#!/bin/bash
# test_common_words.sh PROGRAM: compares the common-words example with sort and uniq.
set -eu
export LC_ALL=C
program=$1
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

check() {
    tr -s '[:space:]' '\n' <"$1" | sed '/^$/d' | sort | uniq -c | sort -s -k1,1nr | sed 20q >"$scratch/expected"
    "$program" "$1" >"$scratch/found"
    diff -a "$scratch/expected" "$scratch/found"
}

cat "$(dirname "$0")"/../../../include/anywarp/*.h >"$scratch/long text"
check "$scratch/long text"
printf 'b a\r\nab\ta  b\n\nA a\001 \303\251 a\0z \303\251 ab' >"$scratch/odd bytes"
check "$scratch/odd bytes"
: >"$scratch/empty"
check "$scratch/empty"

"$program" "$scratch/missing" 2>"$scratch/message" && exit 1
grep -q 'missing: No such file' "$scratch/message"
