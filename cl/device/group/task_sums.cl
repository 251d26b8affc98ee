/* Folds the warps' tables of a task, and each group's cells, into its sums. Slots: those of
 * tables.cl. */
#pragma once

#include "survey.cl"

enum { GROUP_FOLD_BATCH = AW_IS_CPU || GROUP_WORDS > 1 ? 1 : 4 }; /* Cells whose loads overlap. */

AW_INLINE void group_append_cell(const aw_env *env, carry_sum *sum, local const group_table *table,
                                 uint cell)
{
    group_cell held;
    group_read(table, cell, &held);
    if (group_is_used(table, cell))
        carry_append(env, sum, held.sum);
}

/* Leaves the sums of all the warps in the first table. */
AW_INLINE void group_fold_tables(const aw_env *env, local group_table *tables, bool is_needed)
{
    for (uint cell = aw_local_id(); is_needed && cell < GROUP_CELLS; cell += AW_GROUP_SIZE) {
        carry_sum sum = carry_none();
#pragma unroll GROUP_FOLD_BATCH
        for (uint warp = 0; warp < AW_WARPS; warp++)
            group_append_cell(env, &sum, &tables[warp], cell);
        if (sum.exists)
            group_write(tables, cell, sum.value);
    }
    aw_group_sync(); /* All have read the first table's own bits. */
    for (uint i = aw_local_id(); is_needed && i < (AW_WARPS - 1) * GROUP_USED_WORDS;
         i += AW_GROUP_SIZE)
        atomic_or(&tables->used[i % GROUP_USED_WORDS],
                  tables[1 + i / GROUP_USED_WORDS].used[i % GROUP_USED_WORDS]);
    aw_group_sync(); /* The first table is whole before it is read. */
}

/* Writes the task's first `count` sums. Numbered groups are their own places, so get their entries
 * too. */
AW_INLINE void group_write_sums(const aw_env *env, local group_table *tables, local const survey *s,
                                uint count)
{
    aw_group_sync(); /* Every lane's additions come before others read its table. */
    if (AW_WARPS > 1)
        group_fold_tables(env, tables, count);
    for (uint group = aw_local_id(); group < count; group += AW_GROUP_SIZE) {
        const uint spread = survey_spread_of(s, group);
        carry_sum sum = carry_none();
#pragma unroll GROUP_FOLD_BATCH
        for (uint copy = 0; copy < group_copies_in(spread); copy++)
            group_append_cell(env, &sum, tables, group_cell_in(spread, copy));
        const ulong index = (ulong)get_group_id(0) * GROUP_COUNT + group;
        if (sum.exists)
            sums_store(env, index, sum.value);
        if (!GROUP_HAS_KEYS)
            entries_store(env, index, sum.exists ? 1 + group : 0);
    }
}
