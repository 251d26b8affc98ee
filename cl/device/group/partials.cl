/* What the first launch of a group-by leaves for the last. Slots: op, sums and entries, and if
 * GROUP_HAS_WINDOWS, starts.
 *
 * A task is one work-group's share of the items, in which it meets at most GROUP_COUNT groups. It
 * has a row of that many `sums`, and a row of GROUP_PLACES `entries`. A group has the same place in
 * every task's entries, where it finds 1 + the index of its sum, or 0 if the task has none.
 *
 * With more numbered groups than that, the items are sorted by window: GROUP_COUNT consecutive
 * groups, whose items begin at `starts`. They are also cut into even chunks. A task is then the
 * part of window w that lies in chunk c, and its number is w + c, as along a merge path.
 */
#pragma once

#define GROUP_COUNT (1U << GROUP_BITS)
#define GROUP_PLACES (1U << GROUP_PLACE_BITS)

typedef sums_t carry_t;
#define carry_op op_apply
#include <anywarp/device/engine/carry.cl>
#include <anywarp/warp/merge_path.cl>

#if GROUP_HAS_WINDOWS
#define GROUP_WINDOWS(env) ((uint)starts_length(env) - 1)

AW_INLINE uint group_first_task(const aw_env *env, uint window, uint chunk_bits)
{
    return window + (uint)(starts_load(env, window) >> chunk_bits);
}

AW_INLINE uint group_window_of(const aw_env *env, uint task, uint chunk_bits)
{
    uint window = 0;
    AW_BISECT(uint, window, GROUP_WINDOWS(env) - 1, w,
              group_first_task(env, w + 1, chunk_bits) <= task);
    return window;
}
#else
#define GROUP_WINDOWS(env) 1
#endif
