/* What both forms of batched copy share. Slots: starts, out_starts if COPY_HAS_OUT_STARTS, their
 * fault sites bad_start and bad_out_start, and those of spread.cl. */
#pragma once

#include "spread.cl"

/* A negative start converts to a huge one. Starts are clamped to the view's length, so that a bad
 * one stays out of range and no sum wraps back into it. */
AW_INLINE spread_index copy_start(const aw_env *env, balance_index segment)
{
    return min(starts_load(env, segment), in_length(env));
}

AW_INLINE spread_index copy_out_start(const aw_env *env, balance_index segment)
{
#if COPY_HAS_OUT_STARTS
    return min(out_starts_load(env, segment), out_length(env));
#else
    return spread_items_before(env, segment);
#endif
}

AW_KERNEL void spread(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    local spread_group_storage storage;
    spread_chunk(env, &storage);
}
