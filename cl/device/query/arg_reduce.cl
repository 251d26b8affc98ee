/* The last stage of an arg reduce: the best of all work-items' candidates, compared in any order.
 *
 * The including file defines `arg_reduce_t`, arg_reduce_better(), and arg_reduce_finish(), which
 * writes the result. Its kernel ends with arg_reduce_publish(). If that kernel had several
 * work-groups, the host then launches `arg_reduce_groups` on their partial results.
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

/* Stores work-item 0's `best` as the work-group's partial result, or as the final one if there is
 * only one work-group. */
AW_INLINE void arg_reduce_publish(const aw_env *env, global arg_reduce_t *partials,
                                  arg_reduce_t best)
{
    if (aw_local_id() == 0 && get_num_groups(0) == 1)
        arg_reduce_finish(env, best);
    else if (aw_local_id() == 0)
        partials[get_group_id(0)] = best;
}

AW_KERNEL void arg_reduce_groups(AW_BINDINGS, global arg_reduce_t *partials, uint groups)
{
    AW_OPEN_ENVIRONMENT(env);
    local arg_reduce_storage storage;
    arg_reduce_t best = partials[0];
    for (uint group = aw_local_id(); group < groups; group += AW_GROUP_SIZE)
        best = arg_reduce_better(env, best, partials[group]);
    arg_reduce_publish(env, partials, arg_reduce_group(env, &storage, best));
}
