/* Filling the pool from a source, with entries that tell where its first k end. */
#pragma once

#include "pool.cl"
#include "source.cl"

#include <anywarp/device/engine/scramble.cl>

enum {
    TOP_BATCH = AW_ROWS < 8 ? AW_ROWS : 8, /* Scattered loads that a work-item issues at once. */
    TOP_RUN = 8,                           /* Neighbours that leaders are drawn from together. */
    TOP_LEADER_STEP = AW_DIVIDE_UP(AW_GROUP_SIZE, TOP_RUN) * TOP_RUN
};

/* One entry at random from each whole stretch of `spacing`. Returns their number. */
AW_INLINE uint top_draw_sample(local top_block_pool *pool, top_source source, top_index spacing)
{
    const uint count = source.count / spacing;
    AW_ROLLED
    for (uint first = aw_local_id(); first < count; first += TOP_BATCH * AW_GROUP_SIZE) {
        top_entry entries[TOP_BATCH];
        AW_EACH(j, TOP_BATCH) {
            const uint i = min(first + j * AW_GROUP_SIZE, count - 1);
            entries[j] = top_load(source, i * spacing + mul_hi(aw_scramble32(~i), (uint)spacing));
        }
        AW_EACH(j, TOP_BATCH)
            if (first + j * AW_GROUP_SIZE < count)
                pool->cells[first + j * AW_GROUP_SIZE] = entries[j];
    }
    return count;
}

/* With twice as many leaders as results, few results share one. */
AW_INLINE uint top_leader_count(uint k)
{
    return AW_DIVIDE_UP(2 * k, TOP_LEADER_STEP) * TOP_LEADER_STEP;
}

AW_INLINE bool top_suits_leaders(top_index count, top_index k)
{
    return k <= TOP_POOL_ITEMS / 16 && count >= 4 * top_leader_count(k);
}

/* Reading one run in `stride` lets about `stride` * k entries pass. The stride balances reading
 * against ranking those, lets them fit the pool, and leaves an entry for each leader. */
AW_INLINE uint top_leader_stride(top_index count, uint k)
{
    const float balanced = native_sqrt(native_divide((float)count, 16.0f * k));
    const float fitting = native_divide((float)TOP_POOL_ITEMS, 2.0f * k + 12 * TOP_RUN);
    const float most = native_divide((float)count, 2.0f * top_leader_count(k));
    return max((uint)fmin(balanced, fmin(fitting, most)), 1U);
}

/* Deals entries out to the pool's cells, each of which keeps the first in order: its leader. The
 * first k entries cannot come after the k-th leader, as in Dr. Top-k (Gaihre and others, 2021).
 * That holds for the leaders of any part of the source, so only a part is read. */
AW_INLINE uint top_draw_leaders(local top_block_pool *pool, top_source source, uint k)
{
    const uint leaders = top_leader_count(k), stride = top_leader_stride(source.count, k);
    const uint step = leaders * stride;
    TOP_EACH_SHARED(cell, leaders) {
        const uint run = cell / TOP_RUN;
        const uint own =
            (run * stride + mul_hi(run * 0x9e3779b9U, stride)) * TOP_RUN + cell % TOP_RUN;
        top_entry leader;
        AW_ROLLED
        for (top_index first = own; first < source.count; first += TOP_BATCH * step) {
            top_entry entries[TOP_BATCH];
            AW_EACH(j, TOP_BATCH) {
                const top_index place = first + j * step;
                entries[j] = top_load(source, place < source.count ? place : first);
            }
            if (first == own)
                leader = entries[0];
            AW_EACH(j, TOP_BATCH)
                if (top_precedes(source.row, entries[j], leader))
                    leader = entries[j];
        }
        pool->cells[cell] = leader;
    }
    return leaders;
}
