/* The first launch of aw_group_by() for few keys, with a work-group for each task. Slots: those of
 * tables.cl. If the keys turn out too many, it gives up early; and unless CENSUS_MOST_DIGITS is 0,
 * it takes a census. */
#include "adder.cl"
#include "key_cache.cl"
#include "placing.cl"
#include "task_sums.cl"

/* What the warps of a task share. */
typedef struct group_keys {
    aw_lanes lanes;
    aw_tally tally;
    dictionary d;
    key_cache cache;
    survey survey;
    volatile uint is_asked_to_stop;
} group_keys;

AW_INLINE void group_clear_directory(global group_directory *directory)
{
    for (uint place = aw_local_id(); place < GROUP_PLACES; place += AW_GROUP_SIZE)
        directory->slots[place] = 0;
    if (aw_local_id() == 0)
        directory->count = 0;
}

/* Learns the keys of a sample, and spreads them over the tables if lanes would crowd. Returns how
 * many numbers have cells, or 0 if the keys are too many already. Cells are kept for as many keys
 * again as the sample had, and some more; or if it `keeps_all`, for all that there can be. */
AW_INLINE uint group_survey_keys(const aw_env *env, local group_keys *g, local group_table *tables,
                                 bool keeps_all)
{
    const group_span sample = survey_sample_of(group_own_span(keys_length(env)));
    group_items items;
    group_load(env, sample, &items);
    survey_clear(&g->survey, tables);
    dictionary_learn(env, &g->lanes, &g->tally, &g->d, group_strip_of(sample),
                     items.held & SURVEY_BITS, true, survey_counts(tables));
    const uint count = g->d.count, likely = min(2 * count + GROUP_CELLS / 8, GROUP_COUNT);
    const uint room = keeps_all ? GROUP_COUNT : likely;
    survey_rank(&g->survey, tables, room);
    const bool is_spread = survey_spread(&g->survey, tables, count > GROUP_COUNT ? 0 : room);
    return count > GROUP_COUNT ? 0 : is_spread ? room : GROUP_COUNT;
}

/* Gives each key that a lane holds of a strip its spread, unless one is new. It then returns the
 * bits of those that are left. */
AW_INLINE uint group_look_up(const aw_env *env, local const group_keys *g, aw_strip strip,
                             const group_items *items, uint spreads[AW_ROWS][AW_PACKET])
{
    uint greatest = 0;
    AW_EACH(row, AW_ROWS) {
        cache_look_up(&g->cache, &g->d, items->keys[row], spreads[row]);
        AW_EACH(k, AW_PACKET)
            greatest = max(greatest, spreads[row][k]);
    }
    if (group_is_spread(greatest))
        return 0;
    uint uncached = 0;
    GROUP_EACH(row, k)
        uncached |= group_is_spread(spreads[row][k]) ? 0 : GROUP_BIT(row, k);
    for (uncached &= items->held; uncached; uncached &= uncached - 1) {
        const uint item = group_first_of(uncached);
        const uint number = dictionary_find(&g->d, group_key_at(env, strip, item));
        if (number >= GROUP_COUNT)
            break;
        const uint spread = survey_spread_of(&g->survey, number);
        GROUP_EACH(row, k)
            spreads[row][k] = row * AW_PACKET + k == item ? spread : spreads[row][k];
    }
    return uncached;
}

AW_INLINE void group_add_held(const aw_env *env, group_adder *adder, uint held,
                              uint spreads[AW_ROWS][AW_PACKET], carry_t values[AW_ROWS][AW_PACKET])
{
    AW_EACH(row, AW_ROWS) {
        uint cells[AW_PACKET];
        AW_EACH(k, AW_PACKET)
            cells[k] = group_cell_in(spreads[row][k], aw_lane());
        if (held != UINT_MAX)
            AW_EACH(k, AW_PACKET)
                cells[k] = held & GROUP_BIT(row, k) ? cells[k] : GROUP_SPARE_CELL;
        group_add_packet(env, adder, cells, values[row]);
    }
}

/* Adds this warp's strips, at its own pace, until it meets new keys, whose bits it returns. It then
 * asks the other warps to stop too. Emulated lanes stop after each strip. */
AW_INLINE uint group_add_known(const aw_env *env, local group_keys *g, group_adder *adder,
                               group_span *span)
{
    uint missing;
    do {
        group_items items = {.keys = {{0}}}; /* Those beyond the end are looked up too. */
        uint spreads[AW_ROWS][AW_PACKET];
        group_load(env, *span, &items);
        group_prefetch(env, *span);
        missing = group_look_up(env, g, group_strip_of(*span), &items, spreads);
        const bool stops =
            aw_warp_any(&g->lanes, missing || (AW_NATIVE_LANES && g->is_asked_to_stop));
        if (AW_NATIVE_LANES && stops) {
            g->is_asked_to_stop = true;
            break;
        }
        group_add_held(env, adder, stops ? 0 : items.held, spreads, items.values);
        span->begin += stops ? 0 : span->step;
    } while (AW_NATIVE_LANES && span->begin < span->end);
    return missing;
}

/* Sums the task's values in the tables, unless it has more keys than there is `room` for. */
AW_INLINE void group_add_all(const aw_env *env, local group_keys *g, local group_table *tables,
                             uint room)
{
    group_adder adder = group_adder_at(&g->lanes, tables);
    group_clear(adder.table);
    cache_clear(&g->cache);
    aw_group_sync(); /* Both are clear before they are used. */
    group_span span = group_own_span(keys_length(env));
    uint cached = 0;
    bool has_more;
    do {
        const uint count = g->d.count;
        for (uint number = cached + aw_local_id(); number < count; number += AW_GROUP_SIZE)
            cache_insert(&g->cache, g->d.keys[number], number,
                         survey_spread_of(&g->survey, number));
        cached = count;
        if (aw_local_id() == 0)
            g->is_asked_to_stop = false;
        aw_group_sync(); /* Those come before any look-up or request. */
        const uint missing = group_add_known(env, g, &adder, &span);
        dictionary_learn(env, &g->lanes, &g->tally, &g->d, group_strip_of(span), missing, false, 0);
        has_more = aw_block_any(&g->lanes, &g->tally, span.begin < span.end);
    } while (has_more & (g->d.count <= room));
}

/* Sums the task's values by key, and lists those keys. If its survey has kept cells for too few, it
 * starts again. */
AW_KERNEL void group_keyed(AW_BINDINGS, GROUP_DIRECTORY_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local group_keys g;
    local group_table tables[AW_WARPS];
    const uint task = get_group_id(0);
    if (task == 0)
        group_clear_directory(directory);
    dictionary_clear(&g.d);
    uint room = 0;
    do {
        aw_group_sync(); /* All have cleared the dictionary, or read the last tally. */
        room = GROUP_SURVEYS ? group_survey_keys(env, &g, tables, room != 0) : GROUP_COUNT;
        if (!room)
            break;
        group_add_all(env, &g, tables, room);
    } while (room < g.d.count && g.d.count <= GROUP_COUNT);

    const uint count = g.d.count <= GROUP_COUNT ? g.d.count : 0;
    group_write_sums(env, tables, &g.survey, count);
    for (uint number = aw_local_id(); number < count; number += AW_GROUP_SIZE)
        listed[group_first_listed(task) + number] = g.d.keys[number];
    if (aw_local_id() == 0)
        *group_task_count(directory, task) = g.d.count;
#if CENSUS_MOST_DIGITS
    local census_sketch sketch;
    census_take(env, &sketch, task, g.d.count > GROUP_COUNT);
#endif
}
