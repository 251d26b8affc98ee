/* Confirms that warps are as wide as the driver said, and that AW_PROBE_WORDS of local memory work.
 * Each work-item that is content adds one to `content`. */
#include "port.cl"

AW_KERNEL void probe(global uint *content)
{
    local aw_lanes lanes;
    local uint words[AW_PROBE_WORDS];
    const uint id = aw_local_id();
    for (uint i = id; i < AW_PROBE_WORDS; i += AW_GROUP_SIZE)
        words[i] = i;
    aw_group_sync();

    const uint last_lane = AW_LANES - 1;
    const uint mirrored = AW_PROBE_WORDS - 1 - id;
    const bool remembers = words[mirrored] == mirrored;
    const bool shuffles = aw_shuffle(&lanes, id, last_lane - aw_lane()) == (id ^ last_lane);
    /* In a wider warp, the first two groups of lanes would hear each other's votes. */
    const bool votes = aw_ballot(&lanes, id < AW_LANES) == (id < AW_LANES ? AW_ALL_LANES : 0);
    if (remembers && shuffles && votes)
        atomic_inc(content);
}
