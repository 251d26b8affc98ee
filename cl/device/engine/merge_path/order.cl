/* What is merged or sorted, and its order. Needs the slot `less` and the type `merge_entry`.
 *
 * An entry is a key; or if MERGE_HAS_VALUES, a key and a value; or if MERGE_BY_INDEX, the index of
 * a key in the slot `keys`. MERGE_REVERSES reverses the order.
 *
 * Even if `less` is not an order, merges stay within bounds, end, and keep every entry; stage.cl
 * says how. */
#pragma once

#include <anywarp/device/engine/tile.cl>
#include <anywarp/warp/merge_path.cl>

#if MERGE_BY_INDEX
#define MERGE_KEY(entry) keys_load(env, entry)
#elif MERGE_HAS_VALUES
#define MERGE_KEY(entry) (entry).s0
#else
#define MERGE_KEY(entry) (entry)
#endif

AW_INLINE bool merge_precedes(const aw_env *env, merge_entry first, merge_entry second)
{
    return MERGE_REVERSES ? less_apply(env, MERGE_KEY(second), MERGE_KEY(first))
                          : less_apply(env, MERGE_KEY(first), MERGE_KEY(second));
}
