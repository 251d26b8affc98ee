/* A bucket sort for integer keys with no values. Equal keys are then indistinguishable, so no step
 * need be stable, and keys that are spread evenly take three moves whatever their width:
 *
 *   sample.cl      samples the keys, and lays equal buckets over their range
 *   histogram.cl   counts each bucket's keys, and finds where each starts
 *   partition.cl   moves keys to coarse runs of buckets, and then to single buckets
 *   local_sort.cl  sorts each bucket in local memory
 *
 * Keys that turn out to be in order are only copied. If any bucket would overflow, these kernels
 * do nothing, and the stable sort that is queued behind them sorts the keys.
 */
#pragma once

#include <anywarp/device/sort/radix/key.cl>

enum { BUCKET_FANOUT = 256, BUCKET_LIMIT = BUCKET_FANOUT * BUCKET_FANOUT };
enum { BUCKET_COARSE_MOVE, BUCKET_FINE_MOVE, BUCKET_LOCAL_SORT, BUCKET_STAGES };

/* Maps radix bits to buckets, in order. Those outside the range go to the ends. */
typedef struct bucket_map {
    radix_bits lowest, span;
    uint lift;  /* Shifts the span up to the top bit. */
    uint scale; /* Buckets for each 2^32 of the lifted span's top word. */
} bucket_map;

typedef struct bucket_plan {
    ulong stable_length; /* How many keys the stable sort gets: none, or all. */
    bucket_map map;
    uint bucket_count;
    uint fine_bits;    /* A coarse run has 2^fine_bits buckets. */
    uint looks_sorted; /* The sample is in order. */
    uint is_refuted;   /* It is, but the keys are not. */
    uint tickets[BUCKET_STAGES];
    uint counts[BUCKET_LIMIT / 2]; /* Two to a word. */
    uint starts[BUCKET_LIMIT + 1];
    uint coarse_cursors[BUCKET_FANOUT], fine_cursors[BUCKET_LIMIT];
} bucket_plan;

AW_INLINE uint bucket_top_word(radix_bits lifted)
{
    return (uint)(lifted >> (RADIX_KEY_BITS - 32));
}

/* The bucket in the high word, and the position within it, as a fraction, in the low word. */
AW_INLINE ulong bucket_position(bucket_map map, radix_bits bits)
{
    const radix_bits offset = min(max(bits, map.lowest) - map.lowest, map.span);
    return (ulong)bucket_top_word(offset << map.lift) * map.scale;
}

AW_INLINE uint bucket_of(bucket_map map, keys_t key)
{
    return bucket_position(map, radix_bits_of(key)) >> 32;
}

/* An integer's radix bits are the key xor a constant, so the same xor gives the key back. */
AW_INLINE keys_t bucket_key_of(radix_bits bits)
{
    return (keys_t)(bits ^ radix_bits_of(0));
}

/* Counters of 16 bits, two to a word. Returns what the counter held. */
AW_INLINE uint bucket_count_in(local uint *counters, uint index)
{
    const uint shift = index % 2 * 16;
    return atomic_add(&counters[index / 2], 1U << shift) >> shift & 0xffff;
}

/* Work-groups share out the numbers below `count` by an atomic counter, and run `statement` for
 * each `ticket` that they get. The next ticket is fetched during the work, and goes to the group
 * through the local uint `slot`; so `statement` must have a barrier, after which all have read it.
 * The barrier here publishes `slot`, and frees the statement's local memory. */
#define BUCKET_FOR_TICKETS(ticket, count, counter, slot, statement)          \
    for (uint ticket = get_group_id(0); ticket < (count); ticket = (slot)) { \
        const uint next = aw_local_id() == 0 ? atomic_inc(counter) : 0;      \
        statement;                                                           \
        if (aw_local_id() == 0)                                              \
            (slot) = next + get_num_groups(0);                               \
        aw_group_sync();                                                     \
    }
