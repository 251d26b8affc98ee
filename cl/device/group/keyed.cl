/* The first two launches of aw_group_by() for few keys, with a work-group for each task.
 * Slots: those of tables.cl. If the keys turn out too many, both give up early; and unless
 * CENSUS_MOST_DIGITS is 0, they take a census. */
#include "dictionary.cl"
#include "directory.cl"
#include "survey.cl"
#include "task_sums.cl"
#if CENSUS_MOST_DIGITS
#include "census.cl"
#endif

AW_INLINE void group_clear_directory(global group_directory *directory)
{
    for (uint place = aw_local_id(); place < GROUP_PLACES; place += AW_GROUP_SIZE)
        directory->slots[place] = 0;
    if (aw_local_id() == 0)
        directory->count = 0;
}

AW_INLINE void group_add_held(const aw_env *env, group_adder *adder, uint held,
                              uint numbers[AW_ROWS][AW_PACKET], carry_t values[AW_ROWS][AW_PACKET])
{
    AW_EACH(row, AW_ROWS) {
        uint cells[AW_PACKET];
        AW_EACH(k, AW_PACKET)
            cells[k] = group_cell_of(adder->copies, numbers[row][k], adder->own_copy);
        if (held != UINT_MAX)
            AW_EACH(k, AW_PACKET)
                cells[k] = held & GROUP_BIT(row, k) ? cells[k] : GROUP_SPARE_CELL;
        group_add_packet(env, adder, cells, values[row]);
    }
}

/* Sums the task's values by key, and lists those keys.
 *
 * Warps run at their own pace until one meets a new key. It asks the others to stop too, and once
 * they have inserted what they miss, each takes its strip again. Emulated lanes stop at each. */
AW_KERNEL void group_keyed(AW_BINDINGS, GROUP_DIRECTORY_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    local dictionary d;
    local aw_tally tally;
    local volatile uint is_asked_to_stop;
    local group_table tables[AW_WARPS];
    group_adder adder = {&lanes, &tables[aw_warp()]};
    const uint task = get_group_id(0);
    if (task == 0)
        group_clear_directory(directory);
    group_clear(&adder);
    dictionary_clear(&d);
    if (aw_local_id() == 0)
        is_asked_to_stop = false;
    aw_group_sync(); /* All of those are cleared before they are used. */

    group_span span = group_own_span(keys_length(env));
    survey sample = survey_start(&span);
    bool has_more;
    do {
        uint numbers[AW_ROWS][AW_PACKET];
        bool stops;
        do {
            group_items items = {.keys = {{0}}}; /* Those beyond the end are guessed at too. */
            group_load(env, span, &items);
            const bool misses = dictionary_look_up(&d, &items, numbers);
            stops = aw_warp_any(&lanes,
                                misses || sample.goes_on || (AW_NATIVE_LANES && is_asked_to_stop));
            if (AW_NATIVE_LANES && stops)
                break;
            group_add_held(env, &adder, stops ? 0 : items.held, numbers, items.values);
            span.begin += stops ? 0 : span.step;
        } while (AW_NATIVE_LANES && span.begin < span.end);
        if (AW_NATIVE_LANES && stops)
            is_asked_to_stop = true;
        /* Its barrier puts all look-ups and requests before what follows. */
        has_more = aw_block_any(&lanes, &tally, span.begin < span.end);
        if (stops)
            dictionary_insert_missing(env, &d, group_strip_of(span), numbers);
        if (aw_local_id() == 0)
            is_asked_to_stop = false;
        aw_group_sync(); /* All insertions come before the count is read, and look-ups. */
        if (survey_fit_copies(&sample, &adder, d.count)) {
            span = group_own_span(keys_length(env));
            has_more = true;
        }
    } while (has_more & (d.count <= GROUP_COUNT));

    const uint count = d.count <= GROUP_COUNT ? d.count : 0;
    group_write_sums(env, tables, adder.copies, count);
    for (uint number = aw_local_id(); number < count; number += AW_GROUP_SIZE)
        listed[group_first_listed(task) + number] = d.keys[number];
    if (aw_local_id() == 0)
        *group_task_count(directory, task) = d.count;
#if CENSUS_MOST_DIGITS
    local census_sketch sketch;
    census_take(env, &sketch, task, d.count > GROUP_COUNT);
#endif
}

/* The place of the key at `index` in `listed`, or GROUP_PLACES if the directory has overflowed. */
AW_INLINE uint group_find_place(GROUP_DIRECTORY_PARAMETERS, uint index)
{
    const group_key key = listed[index];
    for (uint place = dictionary_home(key, GROUP_PLACE_BITS);; place = (place + 1) % GROUP_PLACES) {
        const uint count = aw_peek32(&directory->count);
        uint entry = aw_peek32(&directory->slots[place]);
        if (count > GROUP_COUNT)
            return GROUP_PLACES;
        if (!entry)
            entry = atomic_cmpxchg(&directory->slots[place], 0, 1 + index);
        if (entry && !aw_same_words(listed[entry - 1], key))
            continue;
        const uint number = entry ? GROUP_COUNT : atomic_inc(&directory->count);
        if (number < GROUP_COUNT) {
            listed[number] = key;
            directory->places[number] = place;
        }
        return place;
    }
}

/* Enters the task's keys in the directory, and writes its entries. A census has one more
 * work-group, which has no task. */
AW_KERNEL void group_place_keys(AW_BINDINGS, GROUP_DIRECTORY_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    const uint task = get_group_id(0);
    const bool has_task = !CENSUS_MOST_DIGITS || task < get_num_groups(0) - 1;
    const uint count = has_task ? *group_task_count(directory, task) : 0;
    const bool fits = count <= GROUP_COUNT;
    const ulong first = (ulong)task * GROUP_PLACES;
    const uint places = has_task && fits ? GROUP_PLACES : 0;
    for (uint place = aw_local_id(); place < places; place += AW_GROUP_SIZE)
        entries_store(env, first + place, 0);
#if CENSUS_MOST_DIGITS
    local census_sketch sketch;
    census_conclude(env, &sketch, has_task ? 0 : task);
#endif
    aw_group_sync_global(); /* The entries are cleared before other work-items set them. */
    if (!fits && aw_local_id() == 0)
        atomic_max(&directory->count, count);
    for (uint number = aw_local_id(); number < (fits ? count : 0); number += AW_GROUP_SIZE) {
        const uint place = group_find_place(directory, listed, group_first_listed(task) + number);
        if (place < GROUP_PLACES)
            entries_store(env, first + place, 1 + number);
    }
}
