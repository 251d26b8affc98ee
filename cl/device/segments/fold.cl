/* One sum for each segment. The including file goes on to define fold_store().
 *
 * A warp finishes each segment that lies within its chunk. For one that began earlier, it keeps the
 * sum of its last piece, the chunk's stub, and joins that to the tails of the earlier chunks.
 */
#pragma once

#include "sums.cl"

/* Called once for each segment. The sum of an empty one is unspecified. */
AW_INLINE void fold_store(const aw_env *env, balance_index segment, sum_t sum, bool is_empty);

/* What a chunk that ends an earlier segment has of it. */
typedef struct sums_kept {
    sum_t near, stub;
} sums_kept;

AW_INLINE sums_kept sums_first_pass(const aw_env *env, local sums_storage *storage, sums_task task)
{
    balance_chunk chunk = task.chunk;
    sums_begin(&storage->marks, chunk, true);
    sum_t carry = sums_nothing(), stub = carry;
    do {
        const balance_strip strip = balance_take_strip(&chunk);
        const balance_index first_segment = chunk.segment;
        const sum_t before = carry;
        carry = sums_advance(env, storage, &chunk, strip, carry);
        for (balance_index segment = first_segment + aw_lane(); segment < chunk.segment;
             segment += AW_LANES) {
            const balance_index begin = balance_offset(env, segment),
                                end = balance_offset(env, segment + 1UL);
            const uint place = min(end - strip.first, (balance_index)strip.end);
            sum_t sum = before;
            if (place > 0)
                sum = storage->sums[aw_warp()][place - 1];
            if (segment == task.chunk.segment && begin < task.chunk.item)
                stub = sum;
            else
                fold_store(env, segment, sum, begin == end);
        }
    } while (chunk.item < chunk.end_item);
    return (sums_kept){sums_share_tail(env, &storage->marks, task, carry), stub};
}

AW_INLINE void sums_second_pass(const aw_env *env, local sums_marks *marks, sums_task task,
                                sums_kept kept)
{
    const balance_chunk chunk = task.chunk;
    const uint spanned = chunk.segment < chunk.end_segment ? sums_spanned(env, task) : 0;
    sum_t sum = sums_of_tails(env, &marks->lanes, task, spanned, kept.near);
    if (spanned && aw_lane() == 0) {
        if (balance_offset(env, chunk.segment + 1) > chunk.item)
            sum = op_apply(env, sum, kept.stub);
        fold_store(env, chunk.segment, sum, false);
    }
}

#include "sums_kernels.cl"
