/* The best of all work-items' candidates, where the order of comparisons does not matter.
 *
 * The including file defines `arg_reduce_t`, arg_reduce_better(), and arg_reduce_finish(), which
 * writes the result. Its kernel ends with arg_reduce_hand_in(). If that had several work-groups,
 * `arg_reduce_groups` runs next.
 */
#pragma once

#include <anywarp/device/engine/tile.cl>

#define AW_NAME arg_reduce
#define AW_TYPE arg_reduce_t
#define AW_CONTEXT const aw_env *
#define AW_OP(a, b) arg_reduce_better(context, a, b)
#include <anywarp/block.cl>

typedef struct arg_reduce_storage {
    aw_lanes lanes;
    arg_reduce_block_storage warps;
} arg_reduce_storage;

AW_INLINE arg_reduce_t arg_reduce_group(const aw_env *env, local arg_reduce_storage *storage,
                                        arg_reduce_t own)
{
    return arg_reduce_block_reduce(env, &storage->lanes, &storage->warps, own, AW_GROUP_SIZE);
}

/* Hands in the first work-item's `best` as that of its work-group. */
AW_INLINE void arg_reduce_hand_in(const aw_env *env, global arg_reduce_t *of_group,
                                  arg_reduce_t best)
{
    if (aw_local_id() == 0 && get_num_groups(0) == 1)
        arg_reduce_finish(env, best);
    else if (aw_local_id() == 0)
        of_group[get_group_id(0)] = best;
}

AW_KERNEL void arg_reduce_groups(AW_BINDINGS, global arg_reduce_t *of_group, uint groups)
{
    AW_OPEN_ENVIRONMENT(env);
    local arg_reduce_storage storage;
    arg_reduce_t best = of_group[0];
    for (uint group = aw_local_id(); group < groups; group += AW_GROUP_SIZE)
        best = arg_reduce_better(env, best, of_group[group]);
    arg_reduce_hand_in(env, of_group, arg_reduce_group(env, &storage, best));
}
