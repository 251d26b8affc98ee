/* The second launch of aw_group_by() for few keys, with a work-group for each task. Slots: those of
 * partials.cl, and of census.cl if there is one. */
#pragma once

#include "directory.cl"
#if CENSUS_MOST_DIGITS
#include "census.cl"
#endif

/* The place of the key at `index` in `listed`, or GROUP_PLACES if the directory has overflowed. */
AW_INLINE uint group_find_place(GROUP_DIRECTORY_PARAMETERS, uint index)
{
    const group_key key = listed[index];
    const uint home = aw_top_bits(aw_scramble(key)) >> (32 - GROUP_PLACE_BITS);
    for (uint place = home;; place = (place + 1) % GROUP_PLACES) {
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
