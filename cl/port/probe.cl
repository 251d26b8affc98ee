/* The self-test that aw_open() runs: warps are as wide as assumed, each kind of lane operation
 * works, and so do AW_PROBE_WORDS of local memory. `passed` counts the work-items that agree. */
#include "port.cl"

AW_INLINE bool probe_shuffles(local aw_lanes *lanes)
{
    const uint id = aw_local_id(), last = AW_LANES - 1;
    const uint mirrored = aw_shuffle(lanes, id, last - aw_lane());
    const uint highest = aw_shuffle(lanes, id, last);
    const uint below = aw_shuffle_up(lanes, id, 1), above = aw_shuffle_down(lanes, id, 1);
    return mirrored == (id ^ last) && highest == (id | last) &&
           (aw_lane() == 0 || below == id - 1) && (aw_lane() == last || above == id + 1);
}

/* If the hardware's warp were wider, the ballots of warps 0 and 1 would mix. */
AW_INLINE bool probe_votes(local aw_lanes *lanes)
{
    const bool is_first = aw_warp() == 0;
    return aw_ballot(lanes, is_first) == (is_first ? AW_ALL_LANES : 0);
}

/* Sums a bit for each lane, so that a lane that is missed or counted twice shows. */
AW_INLINE bool probe_steps(local aw_lanes *lanes)
{
    uint scanned = 1U << aw_lane() % 32, reduced = scanned;
    for (uint distance = 1; distance < AW_LANES; distance *= 2) {
        const uint before = aw_scan_step(lanes, scanned, distance);
        scanned += aw_scan_joins(distance) ? before : 0;
        reduced += aw_reduce_step(lanes, reduced, distance);
    }
    const ulong so_far = ULONG_MAX >> (63 - aw_lane()), all = AW_ALL_LANES;
    return scanned == (uint)(so_far + (so_far >> 32)) &&
           (aw_lane() != 0 || reduced == (uint)(all + (all >> 32)));
}

AW_KERNEL void probe(global uint *passed)
{
    local aw_lanes lanes;
    local uint words[AW_PROBE_WORDS];
    for (uint i = aw_local_id(); i < AW_PROBE_WORDS; i += AW_GROUP_SIZE)
        words[i] = i;
    aw_group_sync(); /* All writes to `words` come before other work-items read them. */

    const uint mirrored = AW_PROBE_WORDS - 1 - aw_local_id();
    const bool memory_works = words[mirrored] == mirrored;
    const bool shuffles = probe_shuffles(&lanes), votes = probe_votes(&lanes);
    const bool steps = probe_steps(&lanes);
    if (AW_NATIVE_LANES && memory_works && shuffles && votes && steps)
        atomic_inc(passed);
}
