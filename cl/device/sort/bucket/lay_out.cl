/* Scans the buckets' counts into starts, gathers buckets into tiles, and refutes the guess if too
 * many overflow.
 *
 * A work-item takes four buckets. Each work-group sums the counts before its own for itself, which
 * is quicker than another launch. */
#pragma once

#include "plan.cl"

#include <anywarp/block/vote.cl>

enum {
    LAY_OUT_BUCKETS = 4 * AW_GROUP_SIZE,
    LAY_OUT_SPAN = LAY_OUT_BUCKETS % 64 ? 4 : 64,
    LAY_OUT_SPANS = LAY_OUT_BUCKETS / LAY_OUT_SPAN,
    /* For every eight tiles of keys, buckets can spare the time of so many searches of a piece. */
    LAY_OUT_SEARCHES = RADIX_KEY_BITS > 32 ? 16 : 1
};

/* The buckets that may share a tile. The masks have a bit for each. */
typedef struct lay_out_span {
    uint starts[LAY_OUT_SPAN + 1];
    uint first_tile;
    ulong members; /* Buckets that go whole into a tile: not empty, overfull, or the common one. */
    ulong heads;   /* Members that start a tile. */
} lay_out_span;

typedef struct lay_out_storage {
    lay_out_span spans[LAY_OUT_SPANS];
    uint histograms[2][BUCKET_IS_STABLE ? RADIX_DIGITS : 1];
    aw_tally earlier_tally, tally;
    aw_lanes lanes;
} lay_out_storage;

/* Fills tiles greedily. `common` is the place in the span of the common key's bucket. */
AW_INLINE void lay_out_cut(global bucket_plan *plan, local lay_out_span *span, uint common)
{
    ulong members = 0, heads = 0;
    uint room = 0;
#pragma unroll 8
    for (uint k = 0; k < LAY_OUT_SPAN; k++) {
        const uint count = span->starts[k + 1] - span->starts[k];
        const bool is_apart = k == common || count > BUCKET_CAPACITY;
        members |= (ulong)(count && !is_apart) << k;
        heads |= (ulong)(count > room) << k;
        room = is_apart ? 0 : (count > room ? BUCKET_CAPACITY : room) - count;
    }
    span->members = members;
    span->heads = heads & members;
    span->first_tile = atomic_add(&plan->tile_count, (uint)popcount(heads & members));
}

/* Lists the tile that starts at `bucket`, if one does. */
AW_INLINE void lay_out_tile(local const lay_out_span *span, uint bucket, global bucket_tile *tiles)
{
    const uint k = bucket % LAY_OUT_SPAN;
    const ulong head = 1UL << k, later_heads = span->heads & -head & ~head;
    const uint end = 64 - clz(span->members & ((later_heads & -later_heads) - 1));
    if (span->heads & head)
        tiles[span->first_tile + popcount(span->heads & (head - 1))] =
            (bucket_tile){span->starts[k], span->starts[end] - span->starts[k]};
}

/* Merging takes a search of every other piece for each piece's keys. If that is more work than the
 * radix passes would be, they get the keys. */
AW_INLINE void lay_out_pieces(global bucket_plan *plan, uint length, bucket_tile whole,
                              global bucket_tile *pieces)
{
    const uint budget = max(length / BUCKET_CAPACITY * LAY_OUT_SEARCHES / 8, 16U);
    const uint count = AW_DIVIDE_UP(whole.count, BUCKET_CAPACITY), work = count * (count - 1);
    if ((ulong)count * (count - 1) > budget ||
        atomic_add(&plan->piece_work, work) + work > budget) {
        bucket_refute(plan);
        return;
    }
    pieces += atomic_add(&plan->piece_count, count);
    AW_ROLLED
    for (uint done = 0; done < whole.count; done += BUCKET_CAPACITY)
        *pieces++ =
            (bucket_tile){whole.first + done, min(whole.count - done, (uint)BUCKET_CAPACITY),
                          whole.first, whole.count};
}

AW_INLINE uint lay_out_tasks(global const bucket_plan *plan)
{
    return plan->map.bucket_count ? plan->map.bucket_count / LAY_OUT_BUCKETS + 1 : 0;
}

/* `starts` gets one more than there are buckets. */
AW_INLINE void lay_out(local lay_out_storage *storage, global bucket_plan *plan,
                       global const uint4 *counts, global uint4 *starts, global bucket_tile *tiles,
                       global bucket_tile *pieces, uint task, uint length)
{
    const uint guess = plan->guess, first_quad = task * AW_GROUP_SIZE;
    const bool has_tiles = BUCKET_MAY_MOVE && guess == BUCKET_BY_BUCKETS;
    const uint common = plan->common_bucket;
    const uint buckets = plan->map.bucket_count, fine_bits = plan->fine_bits;
    const uint id = aw_local_id(), quad = first_quad + id;
    const uint4 own = 4 * quad < buckets ? counts[quad] : 0;
    uint4 earlier = 0;
#pragma unroll 4
    for (uint i = id; i < first_quad; i += AW_GROUP_SIZE)
        earlier += counts[i];
    for (uint i = id; BUCKET_IS_STABLE && i < 2 * RADIX_DIGITS; i += AW_GROUP_SIZE)
        storage->histograms[i / RADIX_DIGITS][i % RADIX_DIGITS] = 0;
    aw_block_sum_before(&storage->lanes, &storage->earlier_tally, bucket_sum(earlier));
    uint start = aw_block_sum_before(&storage->lanes, &storage->tally, bucket_sum(own));
    start += aw_tally_total(&storage->earlier_tally);
    if (!BUCKET_IS_STABLE && 4 * quad <= buckets)
        starts[quad] = bucket_starts(start, own);
    if (quad == buckets / 4 && start + bucket_sum(own) != length)
        bucket_refute(plan);
    if (BUCKET_HAS_TIES && quad == 0 && plan->ties.are_mixed && plan->ties.count > BUCKET_TIE_LIMIT)
        bucket_refute(plan);

    const uint own_counts[4] = {own.x, own.y, own.z, own.w};
    local lay_out_span *const span = &storage->spans[4 * id / LAY_OUT_SPAN];
    if (4 * id % LAY_OUT_SPAN == 0)
        span->starts[0] = start;
    AW_EACH(k, 4) {
        const uint bucket = 4 * quad + k, count = own_counts[k];
        const uint coarse = bucket >> fine_bits, fine = bucket - (coarse << fine_bits);
        if (has_tiles && bucket < buckets) {
            if (fine == 0)
                plan->coarse_starts[coarse] = plan->coarse_cursors[coarse] = start;
            if (bucket == buckets - 1)
                plan->coarse_starts[coarse + 1] = start + count;
            if (BUCKET_IS_STABLE) {
                atomic_add(&storage->histograms[0][fine], count);
                atomic_add(&storage->histograms[1][coarse], count);
            }
            if (bucket == common) {
                plan->common_first = start;
                plan->common_count = count;
            } else if (count > BUCKET_CAPACITY) {
                lay_out_pieces(plan, length, (bucket_tile){start, count}, pieces);
            }
        }
        span->starts[bucket % LAY_OUT_SPAN + 1] = start += count;
    }
    aw_group_sync(); /* Every span has its starts, and the histograms are final. */
    if (has_tiles && id < LAY_OUT_SPANS)
        lay_out_cut(plan, &storage->spans[id], common - 4 * first_quad - id * LAY_OUT_SPAN);
    for (uint i = id; BUCKET_IS_STABLE && i < 2 * RADIX_DIGITS; i += AW_GROUP_SIZE)
        atomic_add(&plan->passes.histograms[i / RADIX_DIGITS][i % RADIX_DIGITS],
                   storage->histograms[i / RADIX_DIGITS][i % RADIX_DIGITS]);
    aw_group_sync(); /* Every span is cut. */
    AW_EACH(k, 4)
        if (has_tiles)
            lay_out_tile(span, 4 * quad + k, tiles);
}
