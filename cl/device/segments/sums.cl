/* Running sums that start afresh with each segment, along a warp's chunk. Slots: in, op, those of
 * load_balance.cl, and if the including file defines SUMS_HAVE_FACTORS, keys.
 *
 * A head is an item to which the sum so far is not added. Places outside the chunk are heads
 * too, so the operator never sees them, and needs no identity.
 *
 * A chunk's tail is its sum of the segment that is open at its end. Warps share theirs within the
 * work-group, which publishes its own for the later work-groups of the segment. If
 * CARRY_IS_SINGLE_PASS those wait for it, and otherwise they go on in a second launch.
 */
#pragma once

#include <anywarp/device/engine/load_balance.cl>

#include "carry.cl"

typedef in_t sum_t;

#define AW_NAME sum
#define AW_TYPE sum_t
#define AW_CONTEXT const aw_env *
#define AW_OP(a, b) op_apply(context, a, b)
#include <anywarp/warp.cl>

typedef struct sums_marks {
    uint heads[AW_WARPS][AW_LANES];
    aw_lanes lanes;
    sum_t tails[AW_WARPS];
} sums_marks;

typedef struct sums_storage {
    sum_t sums[AW_WARPS][AW_STRIP_ITEMS] __attribute__((aligned(16)));
    sums_marks marks;
} sums_storage;

/* A warp's work: the whole of chunk `number`. */
typedef struct sums_task {
    carry_tile_state state;
    balance_path path;
    uint number;
    balance_chunk chunk;
} sums_task;

#ifdef SUMS_HAVE_FACTORS
/* Multiplies items by what their `keys` select. Places outside the chunk have key 0. */
AW_INLINE void sums_scale(const aw_env *env, balance_strip strip, keys_t keys[AW_ROWS][AW_PACKET],
                          sum_t items[AW_ROWS][AW_PACKET]);
#endif

AW_INLINE sum_t sums_nothing(void)
{
    return ((sum_words){{0}}).item;
}

AW_INLINE sums_task sums_find_task(const aw_env *env, local sums_marks *marks,
                                   carry_tile_state state, balance_path path, uint number)
{
    return (sums_task){state, path, number, balance_search(env, &marks->lanes, path, number)};
}

AW_INLINE void sums_begin(local sums_marks *marks, balance_chunk chunk, bool starts_afresh)
{
    marks->heads[aw_warp()][aw_lane()] = 0;
    aw_warp_sync(); /* The marks are cleared before lane 0 sets one. */
    if (starts_afresh && aw_lane() == 0)
        balance_mark(marks->heads[aw_warp()], chunk.item % AW_ROW_ITEMS);
}

/* Loads a strip, and moves the chunk past the segments that end in it. Returns this lane's heads.
 * Places outside the chunk hold `carry`, so that the scan hands it to the chunk's first item. */
AW_INLINE uint sums_read(const aw_env *env, local sums_marks *marks, balance_chunk *chunk,
                         balance_strip strip, sum_t carry, sum_t items[AW_ROWS][AW_PACKET])
{
    uint heads = 0;
    if (!balance_is_whole(strip))
        AW_EACH(row, AW_ROWS)
            AW_EACH(k, AW_PACKET) {
                items[row][k] = carry;
                heads |= balance_holds(strip, row, k) ? 0 : balance_bit(row, k);
            }
    BALANCE_LOAD_STRIP(in, env, strip, items);
#ifdef SUMS_HAVE_FACTORS
    keys_t keys[AW_ROWS][AW_PACKET] = {{0}};
    BALANCE_LOAD_STRIP(keys, env, strip, keys);
#endif
    local uint *const words = marks->heads[aw_warp()];
    balance_pass_ends(env, &marks->lanes, chunk, strip, words);
#ifdef SUMS_HAVE_FACTORS
    sums_scale(env, strip, keys, items); /* Late, to hide the latency of the keys' loads. */
#endif
    aw_warp_sync(); /* All lanes have set their marks before any reads its own. */
    heads |= words[aw_lane()];
    words[aw_lane()] = 0;
    aw_warp_sync(); /* The marks are cleared before the next strip's are set. */
    return heads;
}

AW_INLINE sum_t sums_then(const aw_env *env, sum_t sum, sum_t item, bool is_head)
{
    if (!is_head)
        item = op_apply(env, sum, item);
    return item;
}

/* The running sum at the end of each lane's packet, given that within the packet. */
AW_INLINE sum_t sums_across_lanes(const aw_env *env, local aw_lanes *lanes, sum_t sum,
                                  bool has_head, sum_t carry)
{
    const aw_mask later_lanes = ~(aw_mask)1 << aw_lane();
    const bool follows_head = aw_ballot(lanes, has_head) & ~later_lanes;
    sum = sum_warp_segmented_scan(env, lanes, sum, AW_LANES, has_head);
    return sums_then(env, carry, sum, follows_head);
}

/* Replaces each item with the running sum up to it, or if `is_exclusive` the one before that.
 * Returns the running sum at the strip's last place. */
AW_INLINE sum_t sums_scan(const aw_env *env, local aw_lanes *lanes, sum_t items[AW_ROWS][AW_PACKET],
                          uint heads, sum_t carry, bool is_exclusive)
{
    AW_EACH(row, AW_ROWS) {
        sum_t sum = items[row][0];
        AW_EACH(k, AW_PACKET - 1)
            sum = sums_then(env, sum, items[row][k + 1], heads & balance_bit(row, k + 1));
        const uint packet_bits = 2 * balance_bit(row, AW_PACKET - 1) - balance_bit(row, 0);
        const sum_t at_end = sums_across_lanes(env, lanes, sum, heads & packet_bits, carry);
        sum = sum_shuffle_up(lanes, at_end, 1);
        if (aw_lane() == 0)
            sum = carry;
        carry = sum_shuffle(lanes, at_end, AW_LANES - 1);
        AW_EACH(k, AW_PACKET) {
            const sum_t next = sums_then(env, sum, items[row][k], heads & balance_bit(row, k));
            items[row][k] = sum;
            if (!is_exclusive)
                items[row][k] = next;
            sum = next;
        }
        /* A later strip may start from this. It took the packet in one addition, so drifts less. */
        if (!SUMS_ARE_EXACT && !is_exclusive)
            items[row][AW_PACKET - 1] = at_end;
    }
    return carry;
}

/* The sum of a whole strip, in any order. */
AW_INLINE sum_t sums_total(const aw_env *env, local aw_lanes *lanes,
                           sum_t items[AW_ROWS][AW_PACKET])
{
    sum_t sum = items[0][0];
    AW_EACH(row, AW_ROWS)
        AW_EACH(k, AW_PACKET)
            sum = sums_then(env, sum, items[row][k], row + k == 0);
    return sum_shuffle(lanes, sum_warp_reduce(env, lanes, sum, AW_LANES), 0);
}

/* Sums a strip, and returns the running sum at its last item. If a segment ends in the strip, all
 * its running sums are left in the storage. */
AW_INLINE sum_t sums_advance(const aw_env *env, local sums_storage *storage, balance_chunk *chunk,
                             balance_strip strip, sum_t carry)
{
    local aw_lanes *const lanes = &storage->marks.lanes;
    local sum_t *const sums = storage->sums[aw_warp()];
    const balance_index segment = chunk->segment;
    sum_t items[AW_ROWS][AW_PACKET];
    const uint heads = sums_read(env, &storage->marks, chunk, strip, carry, items);
    /* Emulated lanes have no branch here, since it would hold barriers. */
    if (SUMS_COMMUTE && AW_NATIVE_LANES && !aw_ballot(lanes, heads || chunk->segment != segment)) {
        carry = op_apply(env, carry, sums_total(env, lanes, items));
    } else {
        sums_scan(env, lanes, items, heads, carry, false);
        AW_EACH(row, AW_ROWS)
            AW_EACH(k, AW_PACKET)
                sums[aw_place(row, k)] = items[row][k];
        aw_warp_sync(); /* All sums are stored before any lane reads another's. */
        carry = sums[max(strip.end, 1U) - 1];
    }
    return carry;
}

/* The sum of the tails of the `count` warps before warp `end`, or of all if there are fewer. */
AW_INLINE sum_t sums_of_warps(const aw_env *env, local const sums_marks *marks, uint end,
                              uint count)
{
    const uint begin = sub_sat(end, count);
    sum_t sum = sums_nothing();
    for (uint warp = begin; warp < end; warp++)
        sum = sums_then(env, sum, marks->tails[warp], warp == begin);
    return sum;
}

/* How many earlier chunks hold items of the task's first segment. */
AW_INLINE uint sums_spanned(const aw_env *env, sums_task task)
{
    return balance_chunks_spanned(env, task.path, task.number, task.chunk.segment, task.chunk.item);
}

/* Takes the chunk's `tail`. Returns the near sum: that of the chunk's first segment in the
 * work-group's earlier chunks, which is unspecified if it has no items there. */
AW_INLINE sum_t sums_share_tail(const aw_env *env, local sums_marks *marks, sums_task task,
                                sum_t tail)
{
    const uint spanned = sums_spanned(env, task), group = task.number / AW_WARPS;
    const uint open = balance_chunks_spanned(env, task.path, task.number + 1,
                                             task.chunk.end_segment, task.chunk.end_item);
    if (aw_lane() == 0)
        marks->tails[aw_warp()] = tail;
    aw_group_sync(); /* Every warp's tail is there. */
    if (aw_local_id() == AW_GROUP_SIZE - 1 && group + 1 < get_num_groups(0))
        carry_publish(task.state, group, sums_of_warps(env, marks, AW_WARPS, open));
    /* That comes before any warp waits, as a device may run only one of a group's at a time. */
    if (CARRY_IS_SINGLE_PASS)
        aw_group_sync();
    return sums_of_warps(env, marks, aw_warp(), spanned);
}

/* The sum of the `spanned` chunks' tails before the task's; unspecified for none. */
AW_INLINE sum_t sums_of_tails(const aw_env *env, local aw_lanes *lanes, sums_task task,
                              uint spanned, sum_t near)
{
    const uint groups = AW_DIVIDE_UP(sub_sat(spanned, aw_warp()), AW_WARPS);
    const uint each = max(AW_DIVIDE_UP(groups, AW_LANES), 1U), begin = aw_lane() * each;
    const uint first = task.number / AW_WARPS - groups;
    sum_t sum = sums_nothing();
    for (uint i = begin; i < min(begin + each, groups); i++)
        sum = sums_then(env, sum, carry_await(task.state, first + i), i == begin);
    sum = sum_shuffle(lanes, sum_warp_reduce(env, lanes, sum, AW_DIVIDE_UP(groups, each)), 0);
    if (aw_warp() > 0)
        sum = sums_then(env, sum, near, groups == 0);
    return sum;
}
