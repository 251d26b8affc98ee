# shellcheck shell=bash
# What the suites gpu and gpu-shapes share. Source it from bash.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

configure "$build"
quietly ninja -C "$build" -j "$jobs" tools/anywarp-{info,conform} tools/soak/anywarp-soak
# Without this, a loader that lacks the GPU's driver would have the CPU pass in its place.
export ANYWARP_DEVICE=${ANYWARP_DEVICE:-gpu}
"$build/tools/anywarp-info"
logs=$(mktemp -d)
pids=() failed=0 patience=1h

# If the suite is interrupted, ends what still runs and shows how far that got.
clean_up() {
    if ((${#pids[@]})); then
        kill "${pids[@]}" 2>/dev/null || true
        cat "$logs"/*
    fi
    rm -rf "$logs"
}
trap clean_up EXIT

# start COMMAND...: runs it beside the others, and ends it if it hangs.
start() {
    timeout --kill-after 10 "$patience" "$@" >"$logs/${#pids[@]}" 2>&1 &
    pids+=($!)
}

# Waits for what was started, and prints each one's report.
finish() {
    local number
    for number in "${!pids[@]}"; do
        # With status 77 all its trials were skipped, as its report says.
        wait "${pids[number]}" || (($? == 77)) || {
            echo "FAILED" >>"$logs/$number"
            failed=$((failed + 1))
        }
        cat "$logs/$number"
        rm "$logs/$number"
    done
    pids=()
}

# conform [OPTION]...: compiling takes most of the time, so the cases are shared out.
conform() {
    local shard
    for ((shard = 1; shard <= jobs; shard++)); do
        start "$build/tools/anywarp-conform" --shard "$shard/$jobs" "$@"
    done
    finish
}

conclude() {
    echo "${0##*/}: $failed processes failed"
    ((failed == 0))
}
