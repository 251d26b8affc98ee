/* The first launch of aw_reduce_by_group(): each work-group sums one task.
 * Slots: those of tables.cl; count, the number of groups; and outside, a fault site.
 * A `group_number` is unsigned, so that a negative key converts to a huge one. */
#include "adder.cl"
#include "task_sums.cl"

typedef struct group_task {
    uint window;
    group_span span; /* It begins with a whole packet, so perhaps in an earlier window. */
} group_task;

AW_INLINE group_task group_own_task(const aw_env *env, uint chunk_bits)
{
#if GROUP_HAS_WINDOWS
    const uint task = get_group_id(0), window = group_window_of(env, task, chunk_bits);
    const ulong chunk = task - window, start = starts_load(env, window);
    const ulong begin = max(start - start % AW_PACKET, chunk << chunk_bits);
    const ulong end = min((ulong)starts_load(env, window + 1), (chunk + 1) << chunk_bits);
    return (group_task){window, {begin, end, AW_TILE_ITEMS}};
#else
    return (group_task){0, group_own_span(keys_length(env))};
#endif
}

/* Returns whether it has spread the first `count` groups, which it does only if lanes would crowd.
 * Their cells then take a look-up. */
AW_INLINE bool group_survey_numbers(const aw_env *env, local survey *s, local group_table *tables,
                                    group_span span, uint count)
{
    group_items items;
    group_load(env, survey_sample_of(span), &items);
    survey_clear(s, tables);
    GROUP_EACH(row, k)
        if (items.held & SURVEY_BITS & GROUP_BIT(row, k) &&
            (group_number)items.keys[row][k] < count)
            atomic_inc(&survey_counts(tables)[items.keys[row][k]]);
    aw_group_sync(); /* All items are counted before any group is ranked. */
    survey_rank(s, tables, count);
    return survey_spread(s, tables, count);
}

/* Takes a packet's usual cells. Opaque, or a task without a survey would make the loads too. */
AW_INLINE void group_move_to_spreads(local const survey *s, uint *cells)
{
    AW_EACH(k, AW_PACKET) {
        const uint spread = s->spreads[aw_opaque(cells[k]) / GROUP_COPIES % GROUP_COUNT];
        cells[k] = cells[k] < GROUP_CELLS ? group_cell_in(spread, aw_lane()) : cells[k];
    }
}

AW_KERNEL void group_numbered(AW_BINDINGS, uint chunk_bits)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    local survey s;
    local group_table tables[AW_WARPS];
    const group_task task = group_own_task(env, chunk_bits);
    const uint count = count_load(env, 0), least = task.window * GROUP_COUNT;
    const uint in_window = min(sub_sat(count, least), GROUP_COUNT);
    const bool is_spread =
        GROUP_SURVEYS && group_survey_numbers(env, &s, tables, task.span, in_window);
    group_adder adder = group_adder_at(&lanes, tables);
    group_clear(adder.table);
    aw_warp_sync(); /* The table is cleared before any lane adds to it. */

    group_number greatest = 0;
    uint any_held = 0;
    for (group_span span = task.span; span.begin < span.end; span.begin += span.step) {
        group_items items;
        group_load(env, span, &items);
        any_held |= items.held;
        AW_EACH(row, AW_ROWS) {
            uint cells[AW_PACKET];
            AW_EACH(k, AW_PACKET) {
                const bool is_held = items.held & GROUP_BIT(row, k);
                const group_number number = is_held ? items.keys[row][k] : 0;
                greatest = max(greatest, number);
                cells[k] = is_held && number - least < in_window
                               ? number % GROUP_COUNT * GROUP_COPIES + aw_lane() % GROUP_COPIES
                               : GROUP_SPARE_CELL;
            }
            if (is_spread)
                group_move_to_spreads(&s, cells);
            group_add_packet(env, &adder, cells, items.values[row]);
        }
    }
    if (any_held && greatest >= count)
        aw_fault_against(env, outside_load(env, 0), (keys_t)greatest, count);
    group_write_sums(env, tables, &s, GROUP_HAS_WINDOWS ? GROUP_COUNT : in_window);
}
