/* A merge sort of many short segments at once, in local memory.
 *
 * Each segment is cut from its start into runs of AW_PACKET entries. A worker sorts one run in
 * registers, and then makes that much of each merge, by the steps of the public merge sort. So a
 * segment takes only the merges that its own length needs.
 *
 * Entries have the bits of sort/radix/bits.cl, and if RUNS_KEEP_PLACES, the place that they came
 * from. The sort is then stable. Keys of up to 16 bits share a word with their places, shifted up
 * by RUNS_SHIFT, and so sort as bare keys do. Bits are totally ordered, so no merge needs a check.
 */
#pragma once

#include <anywarp/device/sort/radix/bits.cl>
#include <anywarp/warp/instance.cl>

#define RUNS_PLACES_ARE_APART (RUNS_KEEP_PLACES && !RUNS_SHIFT)

typedef struct runs_entry {
    radix_bits bits;
#if RUNS_PLACES_ARE_APART
    uint place;
#endif
} runs_entry;

AW_INLINE runs_entry runs_entry_of(radix_bits bits, uint place)
{
#if RUNS_PLACES_ARE_APART
    return (runs_entry){bits, place};
#else
    return (runs_entry){RUNS_SHIFT ? bits << RUNS_SHIFT | place : bits};
#endif
}

/* The cell of a place. Skipping one after every 32 puts neighbouring runs in different banks. */
#define RUNS_BANKS 32
#define RUNS_PADDED(place) ((place) + (place) / RUNS_BANKS)

/* The cell of aw_striped_place(), in a form that needs no register for each row. */
AW_INLINE uint runs_striped_cell(uint row)
{
    return AW_GROUP_SIZE % RUNS_BANKS
               ? RUNS_PADDED(aw_striped_place(row))
               : RUNS_PADDED(aw_local_id()) + RUNS_PADDED(row * AW_GROUP_SIZE);
}

/* Two arrays take less room than one of structs. A merge reads one cell past its runs. */
typedef struct runs_tile_storage {
    radix_bits bits[RUNS_PADDED(AW_TILE_ITEMS) + 1];
    ushort places[RUNS_PLACES_ARE_APART ? RUNS_PADDED(AW_TILE_ITEMS) + 1 : 1];
} runs_tile_storage;

/* Where the entry in `cell` came from, if RUNS_KEEP_PLACES. */
AW_INLINE uint runs_place_in(local const runs_tile_storage *storage, uint cell)
{
    return RUNS_SHIFT ? storage->bits[cell] % (1U << RUNS_SHIFT) : storage->places[cell];
}

/* The places of a worker's segment, and the first of its own run. All are 0 for an idle one. */
typedef struct runs_worker {
    uint begin, end, own;
} runs_worker;

/* How merge_steps.cl reads the storage. */
enum { runs_cell_stride = 1 };

AW_INLINE runs_entry runs_read_cell(local const runs_tile_storage *storage, uint place)
{
    runs_entry entry = {storage->bits[RUNS_PADDED(place)]};
#if RUNS_PLACES_ARE_APART
    entry.place = storage->places[RUNS_PADDED(place)];
#endif
    return entry;
}

#define AW_NAME runs
#define AW_TYPE runs_entry
#define AW_ITEMS AW_PACKET
#define AW_BEFORE(a, b) ((a).bits < (b).bits)
#define AW_CONTEXT_PARAMETER
#define AW_CONTEXT_ARGUMENT
#include <anywarp/warp/merge_steps.cl>

#include <anywarp/warp/close_instance.cl>

AW_INLINE void runs_put(local runs_tile_storage *storage, uint cell, runs_entry entry)
{
    storage->bits[cell] = entry.bits;
#if RUNS_PLACES_ARE_APART
    storage->places[cell] = entry.place;
#endif
}

AW_INLINE void runs_put_run(local runs_tile_storage *storage, runs_worker worker,
                            const runs_entry run[AW_PACKET])
{
    AW_EACH(k, AW_PACKET)
        if (k < worker.end - worker.own)
            runs_put(storage, RUNS_PADDED(worker.own + k), run[k]);
}

/* Batcher's bitonic network, in the form in which every exchange puts the lower key first. It is
 * not stable, but sorts 16 keys in 80 exchanges, where runs_sort_share() takes 120. On an H200
 * that takes 9% off a sort of 16-key segments. */
AW_INLINE void runs_sort_bare_keys(runs_entry run[AW_PACKET])
{
    const uint levels = popcount(AW_PACKET - 1U);
    AW_EACH(level, levels)
        AW_EACH(stage, levels)
            AW_EACH(k, AW_PACKET) {
                const uint other = k ^ (stage ? 1U << level >> stage : (2U << level) - 1);
                if (k < other) {
                    const radix_bits low = min(run[k].bits, run[other].bits);
                    run[other].bits = max(run[k].bits, run[other].bits);
                    run[k].bits = low;
                }
            }
}

/* A short run is padded with the greatest bits, which stay at its end. */
AW_INLINE void runs_sort_own(local runs_tile_storage *storage, runs_worker worker)
{
    runs_entry run[AW_PACKET];
    AW_EACH(k, AW_PACKET) {
        run[k] = (runs_entry){~(radix_bits)0};
        if (worker.own + k < worker.end)
            run[k] = runs_read_cell(storage, worker.own + k);
    }
    if (RUNS_PLACES_ARE_APART)
        runs_sort_share(run, AW_PACKET);
    else
        runs_sort_bare_keys(run);
    runs_put_run(storage, worker, run);
}

/* The worker's task in the round that merges runs of `width` entries. */
AW_INLINE aw_merge_task runs_task(runs_worker worker, uint width)
{
    const uint begin = worker.begin + ((worker.own - worker.begin) & -(2 * width));
    return (aw_merge_task){begin, begin + width, min(begin + 2 * width, worker.end), worker.own};
}

/* Each worker makes its share of a merge, unless its task has no second run. Ends with a barrier,
 * and must follow one. */
AW_INLINE void runs_merge(local runs_tile_storage *storage, const runs_worker workers[AW_ROWS],
                          const aw_merge_task tasks[AW_ROWS])
{
    runs_entry runs[AW_ROWS][AW_PACKET] = {{{0}}};
    AW_EACH(row, AW_ROWS)
        if (tasks[row].middle < tasks[row].end)
            runs_merge_share(storage, tasks[row], runs_find_share(storage, tasks[row]), UINT_MAX,
                             runs[row]);
    aw_group_sync(); /* All have read the runs. */
    AW_EACH(row, AW_ROWS)
        if (tasks[row].middle < tasks[row].end)
            runs_put_run(storage, workers[row], runs[row]);
    aw_group_sync(); /* Every merge is written. */
}

/* Each work-item is AW_ROWS workers. Ends with a barrier, and must follow one. */
AW_INLINE void runs_sort(local runs_tile_storage *storage, const runs_worker workers[AW_ROWS],
                         uint longest)
{
    AW_EACH(row, AW_ROWS)
        if (workers[row].end - workers[row].own > 1)
            runs_sort_own(storage, workers[row]);
    aw_group_sync(); /* Every run is sorted. */
    for (uint width = AW_PACKET; width < longest; width *= 2) {
        aw_merge_task tasks[AW_ROWS];
        AW_EACH(row, AW_ROWS)
            tasks[row] = runs_task(workers[row], width);
        runs_merge(storage, workers, tasks);
    }
}
