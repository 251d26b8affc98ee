/* Reduce. Slots: in, out, op, and init if REDUCE_HAS_INIT. If REDUCE_INIT_IS_FALLBACK, `init` is
 * the operator's identity, and is used only for an empty input.
 *
 * If REDUCE_COMMUTES, warps take strips in a grid-stride loop, and each lane keeps its own sum
 * until the end. Otherwise each warp takes consecutive strips, and reduces every row across its
 * lanes to keep the items in order.
 *
 * Each work-group then publishes its aggregate. On the single-pass path one of them combines those,
 * and on the others a second launch does. It adds the head: the few items before the first strip.
 */
typedef out_t carry_t;
#define carry_op op_apply

#define AW_CLEARS_STRIPS true
#include <anywarp/device/engine/serial_fold.cl>
#include <anywarp/device/engine/strip_scan.cl>

#define AW_NAME partial
#define AW_TYPE carry_sum
#define AW_CONTEXT const aw_env *
#define AW_OP(a, b) carry_join(context, a, b)
#include <anywarp/block.cl>

typedef struct reduce_storage {
    aw_lanes lanes;
    partial_block_storage warps;
    carry_block_storage groups;
    bool is_last;
} reduce_storage;

/* Of the items after the head. */
AW_INLINE ulong reduce_length(const aw_env *env)
{
    return in_length(env) - AW_HEAD_OF(in, env);
}

AW_INLINE ulong reduce_steps(ulong length, uint groups)
{
    return AW_DIVIDE_UP(aw_tile_count(length), groups);
}

/* Of `groups` work-groups, the first this many have items. */
AW_INLINE uint reduce_busy_groups(ulong length, uint groups)
{
    const ulong tiles = AW_DIVIDE_UP(length, AW_TILE_ITEMS);
    return REDUCE_COMMUTES ? min(tiles, (ulong)groups)
                           : AW_DIVIDE_UP(tiles, reduce_steps(length, groups));
}

AW_INLINE carry_sum reduce_strip(const aw_env *env, local aw_lanes *lanes, aw_strip strip)
{
    if (AW_IS_SERIAL)
        return serial_fold(env, strip);
    carry_t items[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(in, env, strip, items);
    carry_sum sum = carry_none();
#if REDUCE_COMMUTES
    AW_EACH_HELD(strip, row, k)
        sum = carry_then(env, sum, items[row][k]);
#else
    AW_EACH(row, AW_ROWS) {
        const carry_t packet = strip_fold_packet(env, strip, row, items[row]);
        const carry_t whole_row =
            carry_warp_reduce(env, lanes, packet, aw_lanes_in_row(strip, row));
        if (aw_lane() == 0 && aw_holds(strip, row, 0))
            sum = carry_then(env, sum, whole_row);
    }
#endif
    return sum;
}

AW_INLINE void reduce_finish(const aw_env *env, carry_sum sum)
{
    if (aw_local_id() != 0)
        return;
    AW_ROLLED
    for (uint i = AW_HEAD_OF(in, env); i > 0; i--)
        carry_prepend(env, in_load(env, i - 1), &sum);
#if REDUCE_HAS_INIT
    if (!REDUCE_INIT_IS_FALLBACK || !sum.exists)
        sum = carry_join(env, carry_some(init_load(env, 0)), sum);
#endif
    out_store(env, 0, sum.value);
}

AW_INLINE void reduce_published(const aw_env *env, local reduce_storage *storage,
                                carry_tile_state state, uint groups)
{
    const uint busy = reduce_busy_groups(reduce_length(env), groups);
    carry_sum sum = carry_none();
    if (busy > 0)
        sum = carry_some(carry_fold_published(env, &storage->lanes, &storage->groups, state, busy));
    reduce_finish(env, sum);
}

AW_KERNEL void reduce(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local reduce_storage storage;
    const uint groups = get_num_groups(0), warp = get_group_id(0) * AW_WARPS + aw_warp();
    const ulong length = reduce_length(env), steps = reduce_steps(length, groups);

#if CARRY_IS_SINGLE_PASS
    /* The work-group with the last ticket combines the aggregates. All the others have started by
     * then, so it can wait for them without deadlock. */
    const bool takes_ticket = groups > 1 && aw_local_id() == 0;
    const uint ticket = takes_ticket ? carry_take_ticket(CARRY_TILE_STATE) : groups;
#endif
    carry_sum sum = carry_none();
    for (ulong step = 0; step < steps; step++) {
        const ulong number =
            REDUCE_COMMUTES ? step * groups * AW_WARPS + warp : warp * steps + step;
        aw_strip strip = aw_strip_at(number * AW_STRIP_ITEMS, length);
        strip.first += AW_HEAD_OF(in, env);
        AW_SPECIALISE(strip, sum = carry_join(env, sum, reduce_strip(env, &storage.lanes, strip)));
    }
#if CARRY_IS_SINGLE_PASS
    if (aw_local_id() == 0)
        storage.is_last = ticket == groups - 1; /* The barrier in the reduce below publishes it. */
#endif
    sum = partial_block_reduce(env, &storage.lanes, &storage.warps, sum, AW_GROUP_SIZE);
    if (groups == 1)
        reduce_finish(env, sum);
    else if (aw_local_id() == 0)
        carry_publish(CARRY_TILE_STATE, get_group_id(0), sum.value);
#if CARRY_IS_SINGLE_PASS
    if (storage.is_last)
        reduce_published(env, &storage, CARRY_TILE_STATE, groups);
#endif
}

#if !CARRY_IS_SINGLE_PASS
AW_KERNEL void reduce_groups(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS, uint groups)
{
    AW_OPEN_ENVIRONMENT(env);
    local reduce_storage storage;
    reduce_published(env, &storage, CARRY_TILE_STATE, groups);
}
#endif
