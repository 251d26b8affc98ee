/* A long sort looks at its keys, and takes the cheapest method that they allow:
 *
 *   counting   integers of few values, with no payload, are counted and written afresh
 *   copying    keys that are in order, with no values, are copied
 *   buckets    two moves take the keys to buckets that fit in local memory, and a third sorts each
 *   digits     the rest is left to the radix passes that are queued behind these kernels
 *
 * The host never learns which. It queues these kernels, and each does what the plan asks of it:
 *
 *   sample.cl      guesses the method from a sample, and lays buckets over its distribution
 *   histogram.cl   counts the keys of each bucket or value, or checks that they are in order
 *   lay_out.cl     finds where each bucket starts, and gathers buckets into tiles
 *   partition.cl   moves the keys to their buckets; so do its even_ and stable_ forms
 *   output.cl      sorts each tile, or writes the values that were counted
 *   overfull.cl    merges the pieces of any bucket that was too full for one tile
 *
 * The second and third check the guess against all the keys, before any has moved. So a misleading
 * sample costs one read of the keys.
 *
 * Keys that are sorted by all their bits and have no values need no stable step, since equal ones
 * cannot be told apart; but see ties.cl. */
#pragma once

#include "map.cl"

#include <anywarp/device/sort/radix/onesweep_state.cl>

/* As aw_sort_method. */
enum { BUCKET_BY_DIGITS = 2, BUCKET_BY_BUCKETS, BUCKET_BY_COUNTING, BUCKET_BY_COPYING };
enum { BUCKET_COARSE_MOVE, BUCKET_FINE_MOVE, BUCKET_LOCAL_SORT, BUCKET_STAGES };

#define BUCKET_MAY_COUNT (!BUCKET_IS_STABLE && !RADIX_FRACTION_BITS)
#define BUCKET_HAS_TIES (!BUCKET_IS_STABLE && RADIX_FRACTION_BITS)

enum {
    BUCKET_LIMIT = BUCKET_FANOUT * BUCKET_FANOUT,
    BUCKET_TILE_LIMIT = 64,                /* The most buckets in a tile. */
    BUCKET_LIST_LIMIT = 2 * BUCKET_FANOUT, /* These two are for dictionary.cl. */
    BUCKET_SLOTS = 4 * BUCKET_LIST_LIMIT,
    BUCKET_TIE_LIMIT = 4 * BUCKET_FANOUT
};

/* At most a tile of the local sort, BUCKET_CAPACITY keys: those of neighbouring buckets, or a piece
 * of one that is overfull. */
typedef struct __attribute__((aligned(8))) bucket_tile {
    uint first, count;
    uint first_bucket, buckets;
    uint whole_first, whole_count; /* Of the overfull bucket; otherwise 0. */
} bucket_tile;

typedef struct bucket_ties {
    radix_bits usual_nan; /* As it is stored. */
    uint are_mixed;       /* Whether any is neither that nor +0. */
    uint count;           /* Exact up to the limit. */
    uint indices[BUCKET_TIE_LIMIT];
    keys_t keys[BUCKET_TIE_LIMIT];
} bucket_ties;

typedef struct bucket_plan {
    uint zeros[BUCKET_ZERO_WORDS]; /* For the radix passes, which saves the host a fill. */
    uint method;                   /* The guess, until it is refuted. The host's views read it. */
    uint guess;
    bucket_map map; /* For counting, bucket i has the radix bits `map.lowest` + i. */
    uint bucket_count;
    uint fine_bits; /* A coarse run has 2^fine_bits buckets. */
    uint common_bucket, common_first, common_count;
    uint tile_count, piece_count;
    uint piece_work; /* The pairs of pieces that share a bucket. */
    uint tickets[BUCKET_STAGES];
    uint is_listed; /* If set, the buckets for counting are the values of `listed`. */
    radix_bits listed[BUCKET_LIST_LIMIT];
    ushort ranks[BUCKET_SLOTS];
    bucket_cell cells[BUCKET_CELLS];
    uint coarse_starts[BUCKET_FANOUT + 1], coarse_cursors[BUCKET_FANOUT];
    union {
        bucket_ties ties;
        onesweep_state passes; /* If BUCKET_IS_STABLE. */
    };
} bucket_plan;

typedef char bucket_plan_fits[sizeof(bucket_plan) <= BUCKET_PLAN_BYTES ? 1 : -1];

AW_INLINE void bucket_refute(global bucket_plan *plan)
{
    if (aw_peek32(&plan->method) != BUCKET_BY_DIGITS)
        aw_post32(&plan->method, BUCKET_BY_DIGITS);
}

/* The caller's next barrier completes the copy. */
AW_INLINE void bucket_load_chart(global const bucket_plan *plan, local bucket_chart *chart)
{
    if (aw_local_id() == 0)
        chart->map = plan->map;
    for (uint i = aw_local_id(); i < (plan->map.is_even ? 0 : BUCKET_CELLS); i += AW_GROUP_SIZE)
        chart->cells[i] = plan->cells[i];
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
