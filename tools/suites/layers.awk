# Reads the library's sources, and reports each include that runs against the layers.
# A file may include only what is in its own layer, or in one that is listed before it.
BEGIN {
    families = "engine transform reduce scan select query runs search merge sort partition " \
        "segments top histogram group sparse dense hash list random text"
    add_layers("src/", "support device")
    add_layers("src/runtime/", "handle log span extent tally download settings source disk_cache " \
        "shared_programs compiler programs shapes tuning_file buffers pinned allocations pool " \
        "pending spoiled fault_words context call launch holds svm pipe idle steps touches " \
        "faults tile_state rehearsal close probe open describe tuning wait")
    add_layers("src/", "expr")
    add_layers("src/primitives/", families)
    add_layers("src/", "kernel stream calls mpi")
    add_layers("cl/", "port warp block random expr kernel")
    add_layers("cl/device/", families)
}

function add_layers(root, list,    names, count, i) {
    count = split(list, names)
    for (i = 1; i <= count; i++)
        height[root names[i]] = ++layers
}

# A layer is a folder, or a file and its header.
function layer_of(path) {
    match(path, /^(src\/(primitives|runtime)|cl\/device|src|cl)\/[^\/.]+/)
    return substr(path, 1, RLENGTH)
}

function report(fault) {
    print FILENAME ":" FNR ": " fault
    failed = 1
}

FNR == 1 && !(layer_of(FILENAME) in height) {
    report(layer_of(FILENAME) " is not one of the layers in tools/suites/layers.awk")
}

FILENAME ~ /\.h$/ && /^#ifndef [A-Z0-9_]+_H$/ {
    if ($2 in guarded)
        report($2 " also guards " guarded[$2])
    guarded[$2] = FILENAME
}

/^#include / {
    name = substr($2, 2, length($2) - 2)
    folder = FILENAME
    sub(/[^\/]*$/, "", folder)
    if (name ~ /\.\.\//)
        report("name " name " from the top, so that its layer shows")
    else if (FILENAME ~ /^cl\//)
        check(sub(/^anywarp\//, "cl/", name) ? name : folder name)
    else if ($2 ~ /^"/)
        check(name ~ /\// ? "src/" name : folder name)
}

function check(included,    own, other) {
    own = layer_of(FILENAME)
    other = layer_of(included)
    if (own in height && other in height && height[other] > height[own])
        report(own " may not include " other ", which is above it")
}

END {
    exit failed
}
