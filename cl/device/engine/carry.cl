/* Values that work-groups pass to each other, and the tile state through which they do it.
 *
 * The including file defines the type `carry_t` and the associative `carry_op(env, a, b)`.
 * If CARRY_IS_SINGLE_PASS, work-groups of one launch read each other's values. Otherwise a launch
 * reads only what an earlier one wrote, and the state is a plain array.
 */
#pragma once

#include "tile.cl"

#define AW_NAME carry
#define AW_TYPE carry_t
#define AW_CONTEXT const aw_env *
#define AW_OP(a, b) carry_op(context, a, b)
#include <anywarp/block.cl>

/* An operator need have no identity, so a flag says whether a sum has any items.
 *
 * NVIDIA's compiler keeps a struct that has padding in memory, if it is copied whole. So the flag
 * is long enough to leave none after a value of 8-byte scalars. A value can have padding of its
 * own, so the chain changes its sums in place, by carry_append() and carry_prepend(). */
typedef struct carry_sum {
    carry_t value;
    __typeof__(__builtin_choose_expr(__alignof__(carry_t) > sizeof(uint), 0UL, 0U)) exists;
} carry_sum;

AW_INLINE carry_sum carry_none(void)
{
    carry_sum none = {.exists = false};
    return none;
}

AW_INLINE carry_sum carry_some(carry_t value)
{
    return (carry_sum){value, true};
}

/* NVIDIA's compiler keeps a struct in memory if `?:` chooses it, so these two use `if`. */
AW_INLINE carry_sum carry_then(const aw_env *env, carry_sum sum, carry_t next)
{
    if (sum.exists)
        next = carry_op(env, sum.value, next);
    return carry_some(next);
}

AW_INLINE carry_sum carry_join(const aw_env *env, carry_sum sum, carry_sum next)
{
    if (next.exists)
        sum = carry_then(env, sum, next.value);
    return sum;
}

AW_INLINE void carry_append(const aw_env *env, carry_sum *sum, carry_t next)
{
    if (sum->exists)
        next = carry_op(env, sum->value, next);
    sum->value = next;
    sum->exists = true;
}

AW_INLINE void carry_prepend(const aw_env *env, carry_t earlier, carry_sum *sum)
{
    if (sum->exists)
        earlier = carry_op(env, earlier, sum->value);
    sum->value = earlier;
    sum->exists = true;
}

typedef struct carry_tile_state {
    global ulong *words;
    uint epoch;
} carry_tile_state;

#define CARRY_TILE_STATE_PARAMETERS global ulong *state_words, uint state_epoch
#define CARRY_TILE_STATE ((carry_tile_state){state_words, state_epoch})

#if CARRY_IS_SINGLE_PASS
#include "tile_state.cl"
#else
#define carry_sync_before_post() aw_group_sync_global()

AW_INLINE void carry_publish(carry_tile_state state, uint slot, carry_t value)
{
    ((global carry_t *)state.words)[slot] = value;
}

AW_INLINE carry_t carry_await(carry_tile_state state, uint slot)
{
    return ((global carry_t *)state.words)[slot];
}
#endif

/* The first `count` published values, at least one, combined in order by the whole work-group. */
AW_INLINE carry_t carry_fold_published(const aw_env *env, local aw_lanes *lanes,
                                       local carry_block_storage *storage, carry_tile_state state,
                                       uint count)
{
    const uint each = AW_DIVIDE_UP(count, AW_GROUP_SIZE), begin = aw_local_id() * each;
    carry_sum own = carry_none();
    for (uint slot = begin; slot < min(begin + each, count); slot++)
        carry_append(env, &own, carry_await(state, slot));
    return carry_block_reduce(env, lanes, storage, own.value, AW_DIVIDE_UP(count, each));
}
