/* The best of all work-items' candidates, where the order of comparisons does not matter.
 *
 * The including file defines `poll_t`, poll_better(), and poll_finish(), which writes the result.
 * Its kernel ends with poll_hand_in(). If that had several work-groups, `poll_groups` runs next.
 */
#pragma once

#include <anywarp/device/tile.cl>

#define AW_NAME poll
#define AW_TYPE poll_t
#define AW_CONTEXT const aw_env *
#define AW_OP(a, b) poll_better(context, a, b)
#include <anywarp/block.cl>

typedef struct poll_storage {
    aw_lanes lanes;
    poll_block_storage warps;
} poll_storage;

AW_INLINE poll_t poll_group(const aw_env *env, local poll_storage *storage, poll_t own)
{
    return poll_block_reduce(env, &storage->lanes, &storage->warps, own, AW_GROUP_SIZE);
}

/* Hands in the first work-item's `best` as that of its work-group. */
AW_INLINE void poll_hand_in(const aw_env *env, global poll_t *of_group, poll_t best)
{
    if (aw_local_id() == 0 && get_num_groups(0) == 1)
        poll_finish(env, best);
    else if (aw_local_id() == 0)
        of_group[get_group_id(0)] = best;
}

AW_KERNEL void poll_groups(AW_BINDINGS, global poll_t *of_group, uint groups)
{
    AW_OPEN_ENVIRONMENT(env);
    local poll_storage storage;
    poll_t best = of_group[0];
    for (uint group = aw_local_id(); group < groups; group += AW_GROUP_SIZE)
        best = poll_better(env, best, of_group[group]);
    poll_hand_in(env, of_group, poll_group(env, &storage, best));
}
