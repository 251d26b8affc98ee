/* The first two launches of aw_group_by() for few keys, with a work-group for each task.
 * Slots: those of tables.cl. If the keys turn out too many, both give up early. */
#include "dictionary.cl"
#include "directory.cl"

AW_INLINE void group_clear_directory(global group_directory *directory)
{
    for (uint place = aw_local_id(); place < GROUP_PLACES; place += AW_GROUP_SIZE)
        directory->slots[place] = 0;
    if (aw_local_id() == 0)
        directory->count = 0;
}

/* Sums the task's values by key, and lists those keys. */
AW_KERNEL void group_keyed(AW_BINDINGS, GROUP_DIRECTORY_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    local dictionary d;
    local group_table tables[AW_WARPS];
    local group_table *const table = &tables[aw_warp()];
    const uint task = get_group_id(0);
    if (task == 0)
        group_clear_directory(directory);
    group_clear(table);
    dictionary_clear(&d);
    aw_group_sync(); /* The tables and the dictionary are cleared before they are used. */

    group_span span = group_own_span(keys_length(env));
    uint votes = 0;
    bool fits;
    do {
        group_items items = {.keys = {{0}}}; /* Those beyond the end are guessed at too. */
        uint numbers[AW_ROWS][AW_PACKET];
        group_load(env, span, &items);
        fits = dictionary_number(&lanes, &d, &votes, &items, numbers);
        const uint held = fits ? items.held : 0;
        GROUP_EACH(row, k)
        group_add(env, &lanes, table, held & GROUP_BIT(row, k), numbers[row][k] % GROUP_COUNT,
                  items.values[row][k]);
        span.begin += span.step;
    } while (fits & (span.begin < span.end));

    group_write_sums(env, tables);
    for (uint number = aw_local_id(); number < min(d.count, GROUP_COUNT); number += AW_GROUP_SIZE)
        listed[group_first_listed(task) + number] = d.keys[number];
    if (aw_local_id() == 0)
        *group_task_count(directory, task) = d.count;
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

/* Enters the task's keys in the directory, and writes its entries. */
AW_KERNEL void group_place_keys(AW_BINDINGS, GROUP_DIRECTORY_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    const uint task = get_group_id(0), count = *group_task_count(directory, task);
    const bool fits = count <= GROUP_COUNT;
    const ulong first = (ulong)task * GROUP_PLACES;
    for (uint place = aw_local_id(); place < GROUP_PLACES; place += AW_GROUP_SIZE)
        entries_store(env, first + place, 0);
    aw_group_sync_global(); /* The entries are cleared before other work-items set them. */
    if (!fits && aw_local_id() == 0)
        atomic_max(&directory->count, count);
    for (uint number = aw_local_id(); number < (fits ? count : 0); number += AW_GROUP_SIZE) {
        const uint place = group_find_place(directory, listed, group_first_listed(task) + number);
        if (place < GROUP_PLACES)
            entries_store(env, first + place, 1 + number);
    }
}
