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
typedef struct fold_stub {
    sum_t near, own;
} fold_stub;

/* Lane 0 gets the result. */
AW_INLINE fold_stub fold_chunk(const aw_env *env, local sums_storage *storage,
                               carry_tile_state state, balance_path path, uint number,
                               balance_chunk chunk)
{
    const balance_chunk whole = chunk;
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
            if (segment == whole.segment && begin < whole.item)
                stub = sum;
            else
                fold_store(env, segment, sum, begin == end);
        }
    } while (chunk.item < chunk.end_item);
    return (fold_stub){sums_share_tail(env, &storage->marks, state, path, number, whole, carry),
                       stub};
}

AW_INLINE void fold_finish(const aw_env *env, local aw_lanes *lanes, carry_tile_state state,
                           balance_path path, uint number, balance_chunk chunk, fold_stub stub)
{
    const uint spanned = chunk.segment < chunk.end_segment
                             ? balance_chunks_spanned(env, path, number, chunk.segment, chunk.item)
                             : 0;
    sum_t sum = sums_of_tails(env, lanes, state, number, spanned, stub.near);
    if (spanned && aw_lane() == 0) {
        if (balance_offset(env, chunk.segment + 1) > chunk.item)
            sum = op_apply(env, sum, stub.own);
        fold_store(env, chunk.segment, sum, false);
    }
}

#if CARRY_IS_SINGLE_PASS
AW_KERNEL void sums_in_one_pass(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_storage storage;
    const balance_path path = balance_warps_path(env);
    const uint number = sums_take_number(&storage.marks, CARRY_TILE_STATE);
    const balance_chunk chunk = balance_search(env, &storage.marks.lanes, path, number);
    const fold_stub stub = fold_chunk(env, &storage, CARRY_TILE_STATE, path, number, chunk);
    fold_finish(env, &storage.marks.lanes, CARRY_TILE_STATE, path, number, chunk, stub);
}
#else
#define FOLD_PARAMETERS \
    CARRY_TILE_STATE_PARAMETERS, global balance_index *cuts, global fold_stub *stubs

AW_KERNEL void fold_chunks(AW_BINDINGS, FOLD_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_storage storage;
    const balance_path path = balance_warps_path(env);
    const uint number = balance_own_number();
    const balance_chunk chunk = balance_search(env, &storage.marks.lanes, path, number);
    balance_note(chunk, cuts);
    const fold_stub stub = fold_chunk(env, &storage, CARRY_TILE_STATE, path, number, chunk);
    if (aw_lane() == 0)
        stubs[number] = stub;
}

AW_KERNEL void fold_stubs(AW_BINDINGS, FOLD_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    const balance_path path = balance_warps_path(env);
    const uint number = balance_own_number();
    fold_finish(env, &lanes, CARRY_TILE_STATE, path, number, balance_recall(path, cuts),
                stubs[number]);
}
#endif
