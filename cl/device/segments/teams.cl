/* What the reductions share in which a team takes a segment. A team is a power of two of
 * work-items, from one to the whole work-group. Slots: in, op, and those of
 * result.cl. */
#pragma once

#include "carry.cl"
#include "result.cl"

typedef struct team_storage {
    aw_lanes lanes;
    carry_block_storage warps;
} team_storage;

/* The sum of `a` and a later `b`. Of equal items the earlier stays, so no index is compared. */
AW_INLINE carry_t team_then(const aw_env *env, carry_t a, carry_t b)
{
#if REDUCE_HAS_INDICES
    if (beats_apply(env, b.s0, a.s0))
        a = b;
    return a;
#else
    return op_apply(env, a, b);
#endif
}

/* Gives each team's first member the sum of what its first `holders` members hold. */
AW_INLINE carry_t team_join(const aw_env *env, local team_storage *storage, uint team, uint holders,
                            carry_t sum)
{
    const uint member = aw_local_id() & (team - 1);
    AW_ROLLED
    for (uint distance = 1; distance < min(team, (uint)AW_LANES); distance *= 2) {
        const carry_t after = carry_shuffle_down(&storage->lanes, sum, distance);
        if (member + distance < holders && aw_lane() + distance < AW_LANES)
            sum = op_apply(env, sum, after);
    }
    if (AW_WARPS > 1 && team > AW_LANES) {
        if (aw_lane() == 0)
            storage->warps.totals[aw_warp()] = sum;
        aw_group_sync(); /* Every warp's sum is there. */
        for (uint warp = 1; member == 0 && warp * AW_LANES < holders; warp++)
            sum = op_apply(env, sum, storage->warps.totals[aw_warp() + warp]);
        aw_group_sync(); /* They have been read, so the next join may overwrite them. */
    }
    return sum;
}
