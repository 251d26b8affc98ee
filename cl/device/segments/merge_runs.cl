/* A merge sort of many short segments at once, in local memory.
 *
 * Each segment is cut from its start into runs of AW_PACKET entries. A worker sorts one run in
 * registers, and then writes that much of each merge, so a segment takes only the merges that its
 * own length needs. The including file defines `radix_bits`, and RUNS_KEEP_PLACES if an entry is to
 * remember where it came from, which also makes the sort stable.
 */
#pragma once

#include <anywarp/device/engine/tile.cl>

typedef struct runs_entry {
    radix_bits rank;
#if RUNS_KEEP_PLACES
    uint place;
#endif
} runs_entry;

/* The cell of a place. A gap after each row of banks keeps neighbouring runs in different ones. */
#define RUNS_BANKS 32
#define RUNS_GAPPED(place) ((place) + (place) / RUNS_BANKS)

/* The cell of aw_striped_place(), in a form that costs no register for each turn. */
AW_INLINE uint runs_turn_cell(uint turn)
{
    return AW_GROUP_SIZE % RUNS_BANKS
               ? RUNS_GAPPED(aw_striped_place(turn))
               : RUNS_GAPPED(aw_local_id()) + RUNS_GAPPED(turn * AW_GROUP_SIZE);
}

typedef struct runs_storage {
    radix_bits ranks[RUNS_GAPPED(AW_TILE_ITEMS)];
    ushort places[RUNS_KEEP_PLACES ? RUNS_GAPPED(AW_TILE_ITEMS) : 1];
} runs_storage;

/* The places of a worker's segment, and the first of its own run. All are 0 for an idle one. */
typedef struct runs_worker {
    uint begin, end, own;
} runs_worker;

/* From `end` on, an entry that goes before no other. */
AW_INLINE runs_entry runs_get(local const runs_storage *storage, uint place, uint end)
{
    runs_entry entry;
    entry.rank = place < end ? storage->ranks[RUNS_GAPPED(place)] : ~(radix_bits)0;
#if RUNS_KEEP_PLACES
    entry.place = place < end ? storage->places[RUNS_GAPPED(place)] : UINT_MAX;
#endif
    return entry;
}

AW_INLINE void runs_put(local runs_storage *storage, uint cell, runs_entry entry)
{
    storage->ranks[cell] = entry.rank;
#if RUNS_KEEP_PLACES
    storage->places[cell] = entry.place;
#endif
}

AW_INLINE void runs_put_run(local runs_storage *storage, runs_worker worker,
                            const runs_entry run[AW_PACKET])
{
    AW_EACH(k, AW_PACKET)
        if (k < worker.end - worker.own)
            runs_put(storage, RUNS_GAPPED(worker.own + k), run[k]);
}

AW_INLINE bool runs_goes_before(runs_entry a, runs_entry b)
{
#if RUNS_KEEP_PLACES
    if (sizeof(radix_bits) == sizeof(uint))
        return upsample((uint)a.rank, a.place) < upsample((uint)b.rank, b.place);
    return (a.rank < b.rank) | ((a.rank == b.rank) & (a.place < b.place));
#else
    return a.rank < b.rank;
#endif
}

AW_INLINE runs_entry runs_pick(bool picks_first, runs_entry first, runs_entry second)
{
    second.rank = picks_first ? first.rank : second.rank;
#if RUNS_KEEP_PLACES
    second.place = picks_first ? first.place : second.place;
#endif
    return second;
}

/* Batcher's bitonic network, in the form in which every exchange rises. */
AW_INLINE void runs_sort_own(local runs_storage *storage, runs_worker worker)
{
    const uint levels = popcount(AW_PACKET - 1U);
    runs_entry run[AW_PACKET];
    AW_EACH(k, AW_PACKET)
        run[k] = runs_get(storage, worker.own + k, worker.end);
    AW_EACH(level, levels)
        AW_EACH(stage, levels)
            AW_EACH(k, AW_PACKET) {
                const uint other = k ^ (stage ? 1U << level >> stage : (2U << level) - 1);
                if (k < other) {
                    const runs_entry low = run[k], high = run[other];
                    const bool swaps = runs_goes_before(high, low);
                    run[k] = runs_pick(swaps, high, low);
                    run[other] = runs_pick(swaps, low, high);
                }
            }
    runs_put_run(storage, worker, run);
}

/* Where the two sorted halves of `width` entries that make up the worker's run begin and meet. */
AW_INLINE uint runs_pair_begin(runs_worker worker, uint width)
{
    return worker.begin + ((worker.own - worker.begin) & -(2 * width));
}

AW_INLINE bool runs_has_merge(runs_worker worker, uint width)
{
    return runs_pair_begin(worker, width) + width < worker.end;
}

/* The worker's run of that merge, which it finds by the merge path (Odeh and others, 2012). */
AW_INLINE void runs_merge(local const runs_storage *storage, runs_worker worker, uint width,
                          runs_entry run[AW_PACKET])
{
    const uint begin = runs_pair_begin(worker, width), middle = begin + width;
    const uint end = min(middle + width, worker.end), both = middle + worker.own;
    uint left = max(begin, sub_sat(both, end));
    for (uint limit = min(worker.own, middle); left < limit;) {
        const uint probe = (left + limit) / 2;
        const bool is_too_far = runs_goes_before(runs_get(storage, both - 1 - probe, UINT_MAX),
                                                 runs_get(storage, probe, UINT_MAX));
        left = is_too_far ? left : probe + 1;
        limit = is_too_far ? probe : limit;
    }

    uint right = both - left;
    runs_entry from_left = runs_get(storage, left, middle),
               from_right = runs_get(storage, right, end);
    AW_EACH(k, AW_PACKET) {
        const bool takes_right = runs_goes_before(from_right, from_left);
        run[k] = runs_pick(takes_right, from_right, from_left);
        right += takes_right;
        left += !takes_right;
        const runs_entry next =
            runs_get(storage, takes_right ? right : left, takes_right ? end : middle);
        from_right = runs_pick(takes_right, next, from_right);
        from_left = runs_pick(takes_right, from_left, next);
    }
}

/* Each work-item is AW_ROWS workers. Ends with a barrier, and must follow one. */
AW_INLINE void runs_sort(local runs_storage *storage, const runs_worker workers[AW_ROWS],
                         uint longest)
{
    AW_EACH(row, AW_ROWS)
        if (workers[row].end - workers[row].own > 1)
            runs_sort_own(storage, workers[row]);
    aw_group_sync(); /* Every run is sorted. */
    for (uint width = AW_PACKET; width < longest; width *= 2) {
        runs_entry runs[AW_ROWS][AW_PACKET] = {{{0}}};
        AW_EACH(row, AW_ROWS)
            if (runs_has_merge(workers[row], width))
                runs_merge(storage, workers[row], width, runs[row]);
        aw_group_sync(); /* All have read the halves. */
        AW_EACH(row, AW_ROWS)
            if (runs_has_merge(workers[row], width))
                runs_put_run(storage, workers[row], runs[row]);
        aw_group_sync(); /* Every merge is written. */
    }
}
