/* What both forms of batched copy share. Slots: starts, out_starts if COPY_HAS_OUT_STARTS, their
 * fault sites bad_start and bad_out_start, and those of spread.cl. */
#pragma once

#include "spread.cl"

/* In items. */
typedef struct copy_piece {
    spread_index from, to, length;
} copy_piece;

/* A piece is cut to what lies within both views. A negative start converts to a huge one. Starts
 * are clamped to the view's length, so that a bad one stays out of range and no sum wraps into it.
 */
AW_INLINE copy_piece copy_piece_of(const aw_env *env, balance_index segment)
{
    const spread_index before = spread_items_before(env, segment);
    const spread_index asked = spread_items_before(env, segment + 1UL) - before;
    const spread_index from = min(starts_load(env, segment), in_length(env));
#if COPY_HAS_OUT_STARTS
    const spread_index to = min(out_starts_load(env, segment), out_length(env));
#else
    const spread_index to = before;
#endif
    const spread_index readable = in_length(env) - from, writable = out_length(env) - to;
    const spread_index length = min(asked, min(readable, writable));
    if (length < asked)
        aw_fault_in(env, readable < asked ? bad_start_load(env, 0) : bad_out_start_load(env, 0),
                    segment);
    return (copy_piece){from, to, length};
}

AW_KERNEL void spread(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    local spread_group_storage storage;
    spread_chunk(env, &storage);
}
