/* A long sort looks at its keys, and takes the cheapest method that they allow:
 *
 *   counting   keys of few values, with no payload, are counted and written afresh
 *   copying    keys that are in order, with no values, are copied
 *   buckets    two moves take the keys to buckets that fit in local memory, and a third sorts each
 *   digits     the rest is left to the radix passes that are queued behind these kernels
 *
 * The host never learns which. It queues these steps, and each does what the plan asks of it:
 *
 *   guess.cl       guesses the method from a sample, and lays buckets over its distribution
 *   histogram.cl   counts the keys of each bucket or value, or checks that they are in order
 *   lay_out.cl     finds where each bucket starts, and gathers buckets into tiles
 *   partition.cl   moves the keys to their buckets; or if they need it, stable_partition.cl
 *   output.cl      sorts each tile, or writes the keys that were counted or found in order
 *   overfull.cl    merges the pieces of any bucket that was too full for one tile
 *
 * The second and third check the guess against all the keys, before any has moved. So a misleading
 * sample costs one read of the keys. For values that lie far apart, those steps are dictionary.cl
 * and rank_values.cl.
 *
 * Keys that are sorted by all their bits and have no values need no stable step, since equal ones
 * cannot be told apart; but see ties.cl. */
#pragma once

#include "map.cl"

#include <anywarp/device/sort/radix/onesweep_state.cl>

/* As aw_sort_method. */
enum { BUCKET_BY_DIGITS = 2, BUCKET_BY_BUCKETS, BUCKET_BY_COUNTING, BUCKET_BY_COPYING };
enum { BUCKET_COARSE_MOVE, BUCKET_FINE_MOVE, BUCKET_LOCAL_SORT, BUCKET_STAGES };

/* The two ways to count: a counter for each integer of a range, or a dictionary. */
#define BUCKET_MAY_COUNT (!BUCKET_IS_STABLE && !RADIX_FRACTION_BITS)
#define BUCKET_MAY_LIST (!BUCKET_IS_STABLE && BUCKET_MAY_MOVE)

enum { BUCKET_LIMIT = BUCKET_FANOUT * BUCKET_FANOUT, BUCKET_TIE_LIMIT = 4 * BUCKET_FANOUT };

/* The last parameter of a kernel that has several phases; see engine/phases.cl. */
#if BUCKET_HAS_PHASES
#include <anywarp/device/engine/phases.cl>
#define BUCKET_PHASE_PARAMETER global phase_state *phases
#define BUCKET_IS_FIRST_LAUNCH true
#else
#define BUCKET_PHASE_PARAMETER uint phase
#define BUCKET_IS_FIRST_LAUNCH (phase == 0)
#endif

/* At most a tile of the local sort, BUCKET_CAPACITY keys: those of neighbouring buckets, or a piece
 * of one that is overfull. */
typedef struct __attribute__((aligned(8))) bucket_tile {
    uint first, count;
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
    uint method; /* The guess, until it is refuted. The host's views read it. */
    uint guess;
    bucket_map map; /* For counting, bucket i has the radix bits `map.lowest` + i. */
    uint fine_bits; /* A coarse run has 2^fine_bits buckets. */
    uint common_bucket, common_first, common_count;
    uint tile_count, piece_count;
    uint piece_work; /* The pairs of pieces that share a bucket. */
    uint tickets[BUCKET_STAGES];
    uint is_listed, value_count; /* Whether a dictionary counts, and how many values it has. */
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

/* A dictionary's values, in order, follow the `count` + 1 starts of their keys. */
AW_INLINE global radix_bits *bucket_listed_values(global uint *starts, uint count)
{
    return (global radix_bits *)(starts + count / 2 * 2 + 2);
}

/* The caller's next barrier completes the copy. */
AW_INLINE void bucket_load_cells(global const bucket_plan *plan, local bucket_cell *cells)
{
    for (uint i = aw_local_id(); i < BUCKET_CELLS; i += AW_GROUP_SIZE)
        cells[i] = plan->cells[i];
}

AW_INLINE uint bucket_sum(uint4 counts)
{
    return counts.x + counts.y + counts.z + counts.w;
}

AW_INLINE uint4 bucket_starts(uint first, uint4 counts)
{
    return first + (uint4)(0, counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
}

/* Counters of 16 bits, two to a word. Returns what the word held, with this counter's half low. */
AW_INLINE uint bucket_count_in(local uint *counters, uint index, uint amount)
{
    return rotate(atomic_add(&counters[index / 2], rotate(amount, 16 * index)), 16 * index);
}
