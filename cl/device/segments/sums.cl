/* Running sums that start afresh with each segment, along a warp's chunk. Slots: in, op, those of
 * load_balance.cl, and if the including file defines SUMS_HAVE_FACTORS, keys.
 *
 * A head is an item to which the sum so far is not added. Places outside the chunk are heads
 * too, so the operator never sees them, and needs no identity.
 */
#pragma once

#include <anywarp/device/engine/load_balance.cl>

typedef in_t sum_t;

#define AW_NAME sum
#define AW_TYPE sum_t
#define AW_CONTEXT const aw_env *
#define AW_OP(a, b) op_apply(context, a, b)
#include <anywarp/warp.cl>

typedef struct sums_marks {
    uint heads[AW_WARPS][AW_LANES];
    aw_lanes lanes;
} sums_marks;

typedef struct sums_storage {
    sum_t sums[AW_WARPS][AW_STRIP_ITEMS] __attribute__((aligned(16)));
    sums_marks marks;
} sums_storage;

#ifdef SUMS_HAVE_FACTORS
/* Multiplies items by what their `keys` select. Places outside the chunk have key 0. */
AW_INLINE void sums_scale(const aw_env *env, balance_strip strip, keys_t keys[AW_ROWS][AW_PACKET],
                          sum_t items[AW_ROWS][AW_PACKET]);
#endif

AW_INLINE sum_t sums_nothing(void)
{
    return ((sum_words){{0}}).item;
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

/* The sum of the `count` chunks' tails before this warp's chunk; unspecified for none.
 * A chunk's tail is the running sum at its last item. */
AW_INLINE sum_t sums_of_tails(const aw_env *env, local aw_lanes *lanes, global const sum_t *tails,
                              uint count)
{
    tails += balance_own_number() - count;
    const uint each = max(AW_DIVIDE_UP(count, AW_LANES), 1U), begin = aw_lane() * each;
    sum_t sum = sums_nothing();
    for (uint i = begin; i < min(begin + each, count); i++)
        sum = sums_then(env, sum, tails[i], i == begin);
    return sum_shuffle(lanes, sum_warp_reduce(env, lanes, sum, AW_DIVIDE_UP(count, each)), 0);
}
