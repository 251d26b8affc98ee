/* Folds the copies and the warps' tables of a task into its sums. Slots: those of tables.cl. */
#pragma once

#include "tables.cl"

/* The sum of `cells` cells from `first` on, or of that one in each of the first `warps` tables. The
 * other count is 1. */
AW_INLINE carry_sum group_fold(const aw_env *env, local const group_table *tables, uint warps,
                               uint first, uint cells)
{
    carry_sum sum = carry_none();
    AW_ROLLED
    for (uint i = 0; i < warps * cells; i++) {
        local const group_table *const table = &tables[warps > 1 ? i : 0];
        const uint cell = first + (warps > 1 ? 0 : i);
        if (group_is_used(table, cell)) {
            group_cell held;
            group_read(table, cell, &held);
            carry_append(env, &sum, held.sum);
        }
    }
    return sum;
}

/* Writes the task's first `count` sums. Numbered groups are their own places, so get their entries
 * too. */
AW_INLINE void group_write_sums(const aw_env *env, local group_table *tables, group_copies copies,
                                uint count)
{
    enum { MAY_FOLD_TWICE = AW_WARPS > 1 && (GROUP_COPIES > 1 || GROUP_SURVEYS) };
    const bool folds_twice = MAY_FOLD_TWICE && copies.each > 1;
    aw_group_sync(); /* Every warp's additions come before other warps read its table. */
    if (MAY_FOLD_TWICE) {
        for (uint cell = aw_local_id(); cell < folds_twice * GROUP_CELLS; cell += AW_GROUP_SIZE) {
            const carry_sum sum = group_fold(env, tables, AW_WARPS, cell, 1);
            if (sum.exists)
                group_write(tables, cell, sum.value);
        }
        aw_group_sync(); /* All have read the first table's own bits. */
        for (uint i = aw_local_id(); i < folds_twice * (AW_WARPS - 1) * GROUP_USED_WORDS;
             i += AW_GROUP_SIZE)
            atomic_or(&tables->used[i % GROUP_USED_WORDS],
                      tables[1 + i / GROUP_USED_WORDS].used[i % GROUP_USED_WORDS]);
        aw_group_sync(); /* The first table has all warps' sums before its copies are folded. */
    }
    for (uint group = aw_local_id(); group < count; group += AW_GROUP_SIZE) {
        const uint first = group_cell_of(copies, group, 0);
        const carry_sum sum =
            folds_twice || AW_WARPS == 1
                ? group_fold(env, tables, 1, first, group < copies.groups ? copies.each : 1)
                : group_fold(env, tables, AW_WARPS, first, 1);
        const ulong index = (ulong)get_group_id(0) * GROUP_COUNT + group;
        if (sum.exists)
            sums_store(env, index, sum.value);
        if (!GROUP_HAS_KEYS)
            entries_store(env, index, sum.exists ? 1 + group : 0);
    }
}
