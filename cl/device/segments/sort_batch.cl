/* Sorts a batch: segments that together fit one tile. Slots: sorted_bits (a mask of the radix bits
 * that count), and those of sort/radix/entry.cl.
 *
 * Only radix bits and places go through the merges of merge_runs.cl, and the entries are then
 * gathered by place. Unless RUNS_KEEP_PLACES, keys are integers, and are rebuilt from their bits.
 */
#pragma once

#include <anywarp/device/sort/radix/entry.cl>
#include <anywarp/device/sort/radix/key.cl>

#include "merge_runs.cl"

#define SORT_WORKERS (AW_GROUP_SIZE * AW_ROWS)
#define SORT_STRIPED_ROWS (AW_ROWS * AW_PACKET)

/* Where each run of a batch is in the input, if its segments lie apart. */
typedef struct sort_runs {
    sort_index firsts[SORT_WORKERS];
    uchar counts[SORT_WORKERS];
} sort_runs;

typedef struct sort_batch {
    sort_index first_item;
    uint segments, items, longest;
    /* If set, each segment starts a run, and `items` counts the places of whole runs. */
    uint has_gaps;
    local const sort_runs *sources;
} sort_batch;

AW_INLINE radix_bits sort_bits_of(const aw_env *env, keys_t key)
{
    return radix_bits_of(key) &
           (radix_bits)(RUNS_KEEP_PLACES ? sorted_bits_load(env, 0) : ULONG_MAX);
}

/* Places with no item read a neighbour again, which is cheaper than a branch. */
AW_INLINE ulong sort_source(sort_batch batch, uint place)
{
    place = min(place, batch.items - 1);
    if (!batch.has_gaps)
        return batch.first_item + place;
    const uint run = place / AW_PACKET;
    return batch.sources->firsts[run] + min(place % AW_PACKET, batch.sources->counts[run] - 1U);
}

/* Work that is done between this and sort_stage_batch() hides the latency of the loads. */
AW_INLINE void sort_read_batch(const aw_env *env, sort_batch batch, keys_t keys[SORT_STRIPED_ROWS])
{
    const uint id = aw_opaque(aw_local_id());
    if (batch.items)
        AW_EACH(row, SORT_STRIPED_ROWS)
            keys[row] = keys_load(env, sort_source(batch, id + row * AW_GROUP_SIZE));
}

/* Puts the keys in local memory, for runs_sort(). */
AW_INLINE void sort_stage_batch(const aw_env *env, local runs_tile_storage *runs,
                                const keys_t keys[SORT_STRIPED_ROWS])
{
    const uint id = aw_opaque(aw_local_id());
    AW_EACH(row, SORT_STRIPED_ROWS)
        runs_put(runs, runs_striped_cell(row),
                 runs_entry_of(sort_bits_of(env, keys[row]), id + row * AW_GROUP_SIZE));
    /* The entries are there, the keys have been read, and the batch's layout is free. */
    aw_group_sync_global();
}

/* This work-item's entry in a striped `row` of the sorted batch, which is not empty. */
AW_INLINE radix_entry sort_entry_in(const aw_env *env, local const runs_tile_storage *runs,
                                    sort_batch batch, uint row)
{
#if RUNS_KEEP_PLACES
    return radix_entry_at(env, sort_source(batch, runs_place_in(runs, runs_striped_cell(row))));
#else
    /* An integer's radix bits are the integer XOR a constant, so the same XOR undoes them. */
    return (radix_entry){runs->bits[runs_striped_cell(row)] ^ radix_bits_of(0)};
#endif
}

AW_INLINE void sort_write_batch(const aw_env *env, local const runs_tile_storage *runs,
                                sort_batch batch)
{
    radix_entry entries[SORT_STRIPED_ROWS] = {{0}};
#if RUNS_KEEP_PLACES
    if (batch.items)
        AW_EACH(row, SORT_STRIPED_ROWS)
            entries[row] = sort_entry_in(env, runs, batch, row);
    aw_group_sync_global(); /* All have read the input, which may now be overwritten. */
#endif
    AW_EACH(row, SORT_STRIPED_ROWS) {
        if (!aw_holds_striped(row, batch.items))
            break;
        if (!RUNS_KEEP_PLACES)
            entries[row] = sort_entry_in(env, runs, batch, row);
        const uint place = aw_striped_place(row);
        if (!batch.has_gaps)
            radix_store(env, aw_striped_index(batch.first_item, row), entries[row]);
        else if (place % AW_PACKET < batch.sources->counts[place / AW_PACKET])
            radix_store(env, sort_source(batch, place), entries[row]);
    }
}
