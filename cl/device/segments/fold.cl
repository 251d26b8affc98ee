/* One sum for each segment. The including file goes on to define fold_store().
 *
 * `fold_chunks` finishes each segment that lies within one chunk. For one that began earlier, it
 * notes the sum of its last piece, the chunk's stub. `fold_stubs` joins that to the tails of the
 * earlier chunks: their sums of the segment that is open at their end.
 */
#pragma once

#include "sums.cl"

/* Called once for each segment. The sum of an empty one is unspecified. */
AW_INLINE void fold_store(const aw_env *env, balance_index segment, sum_t sum, bool is_empty);

#define FOLD_PARAMETERS global balance_index *cuts, global sum_t *tails, global sum_t *stubs

AW_KERNEL void fold_chunks(AW_BINDINGS, FOLD_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_storage storage;
    balance_chunk chunk =
        balance_search_and_note(env, &storage.marks.lanes, balance_warps_path(env), cuts);
    const balance_chunk whole = chunk;
    sums_begin(&storage.marks, chunk, true);
    sum_t carry = sums_nothing();
    do {
        const balance_strip strip = balance_take_strip(&chunk);
        const balance_index first_segment = chunk.segment;
        const sum_t before = carry;
        carry = sums_advance(env, &storage, &chunk, strip, carry);
        for (balance_index segment = first_segment + aw_lane(); segment < chunk.segment;
             segment += AW_LANES) {
            const balance_index begin = balance_offset(env, segment),
                                end = balance_offset(env, segment + 1UL);
            const uint place = min(end - strip.first, (balance_index)strip.end);
            sum_t sum = before;
            if (place > 0)
                sum = storage.sums[aw_warp()][place - 1];
            if (segment == whole.segment && begin < whole.item)
                stubs[balance_own_number()] = sum;
            else
                fold_store(env, segment, sum, begin == end);
        }
    } while (chunk.item < chunk.end_item);
    if (aw_lane() == 0)
        tails[balance_own_number()] = carry;
}

AW_KERNEL void fold_stubs(AW_BINDINGS, FOLD_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    const balance_path path = balance_warps_path(env);
    const balance_chunk chunk = balance_recall(path, cuts);
    const uint spanned =
        chunk.segment < chunk.end_segment ? balance_chunks_spanned(env, path, chunk) : 0;
    sum_t sum = sums_of_tails(env, &lanes, tails, spanned);
    if (spanned && aw_lane() == 0) {
        if (balance_offset(env, chunk.segment + 1) > chunk.item)
            sum = op_apply(env, sum, stubs[balance_own_number()]);
        fold_store(env, chunk.segment, sum, false);
    }
}
