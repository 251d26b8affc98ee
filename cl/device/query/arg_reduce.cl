/* The last stage of an arg reduce: the best of all work-groups' candidates, compared in any order.
 *
 * The including file defines what carry.cl needs, and arg_reduce_finish(), which writes the result.
 * Its kernel ends with arg_reduce_publish(). On the single-pass path one work-group then combines
 * the candidates, and on the others a launch of `arg_reduce_groups` does.
 */
#pragma once

#include <anywarp/device/engine/carry.cl>

typedef struct arg_reduce_storage {
    aw_lanes lanes;
    carry_block_storage warps, groups;
    /* Set by work-item 0: whether this work-group combines the candidates. It waits for the others,
     * so all must have started. */
    bool combines;
} arg_reduce_storage;

AW_INLINE void arg_reduce_published(const aw_env *env, local arg_reduce_storage *storage,
                                    carry_tile_state state, uint groups)
{
    const carry_t best =
        carry_fold_published(env, &storage->lanes, &storage->groups, state, groups);
    if (aw_local_id() == 0)
        arg_reduce_finish(env, best);
}

/* Takes each work-item's candidate. */
AW_INLINE void arg_reduce_publish(const aw_env *env, local arg_reduce_storage *storage,
                                  carry_tile_state state, carry_t own)
{
    const uint groups = get_num_groups(0);
    /* Its barrier also orders the write of `combines` before the reads. */
    const carry_t best =
        carry_block_reduce(env, &storage->lanes, &storage->warps, own, AW_GROUP_SIZE);
    if (aw_local_id() == 0 && groups == 1)
        arg_reduce_finish(env, best);
    else if (aw_local_id() == 0)
        carry_publish(state, get_group_id(0), best);
#if CARRY_IS_SINGLE_PASS
    if (storage->combines)
        arg_reduce_published(env, storage, state, groups);
#endif
}

#if !CARRY_IS_SINGLE_PASS
AW_KERNEL void arg_reduce_groups(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS, uint groups)
{
    AW_OPEN_ENVIRONMENT(env);
    local arg_reduce_storage storage;
    arg_reduce_published(env, &storage, CARRY_TILE_STATE, groups);
}
#endif
