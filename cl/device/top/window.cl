/* Windows, which are stretches of a source's entries in sorted order, and one work-group's passes
 * over the source to count, pool or emit them. */
#pragma once

#include "pool.cl"
#include "results.cl"
#include "source.cl"

#include <anywarp/device/engine/scramble.cl>

typedef struct top_counts {
    top_index before, within;
} top_counts;

#define AW_NAME top_counts
#define AW_TYPE top_counts
#define AW_OP(a, b) ((top_counts){(a).before + (b).before, (a).within + (b).within})
#include <anywarp/block.cl>

/* The entries after `low`, up to and including `high`. Either bound may be missing. */
typedef struct top_window {
    top_entry low, high;
    uint has_low, has_high; /* With padding, NVIDIA's compiler would keep windows in memory. */
    top_counts counts;
} top_window;

typedef struct top_storage {
    top_block_pool pool;
    uint cursor;
    top_counts_block_storage counts;
    aw_lanes lanes;
} top_storage;

/* As top_load_tile(), but returns only the entries within `window`, and adds to `counts`. */
AW_INLINE uint top_load_window(top_source source, top_index begin, const top_window *window,
                               top_entry *entries, top_counts *counts)
{
    uint set = top_load_tile(source, begin, entries);
    if (window->has_high)
        set = top_up_to(source.row, entries, set, window->high);
    if (window->has_low) {
        const uint before = top_up_to(source.row, entries, set, window->low);
        counts->before += popcount(before);
        set ^= before;
    }
    counts->within += popcount(set);
    return set;
}

/* Counts `window`, and pools its entries, or a sample if the `expected` number would not fit.
 * Returns how many the pool holds. After an overflow that is 0, as the first to come are a biased
 * sample. */
AW_INLINE uint top_sift(local top_storage *storage, top_source source, top_window *window,
                        float expected, uint seed)
{
    const bool samples = expected > TOP_POOL_ITEMS;
    const uint share = convert_uint_sat(native_divide(0x1p32f * 0.75f * TOP_POOL_ITEMS, expected));
    if (aw_local_id() == 0)
        storage->cursor = 0;
    aw_group_sync(); /* The cursor is zero, and all have read the pool. */
    top_counts own = {0, 0};
    AW_ROLLED
    for (top_index begin = 0; begin < source.count; begin += AW_TILE_ITEMS) {
        top_entry entries[AW_ROWS];
        uint set = top_load_window(source, begin, window, entries, &own);
        while (set) {
            const top_entry entry = top_take(source, begin, &set);
            if (samples && aw_scramble32(seed + (uint)top_index_of(entry)) > share)
                continue;
            const uint place = aw_local_increment(&storage->cursor);
            if (place < TOP_POOL_ITEMS)
                storage->pool.cells[place] = entry;
        }
    }
    aw_group_sync(); /* The pool is filled. */
    const uint held = storage->cursor;
    window->counts = (top_counts){0, held};
    if (window->has_low || samples || source.count > UINT_MAX)
        window->counts =
            top_counts_block_reduce(&storage->lanes, &storage->counts, own, AW_GROUP_SIZE);
    aw_group_sync(); /* All have read the cursor and the counts. */
    return held <= TOP_POOL_ITEMS ? held : 0;
}

AW_INLINE bool top_has_rank(top_counts counts, top_index k)
{
    return counts.before < k && k - counts.before <= counts.within;
}

/* Given the counts of `tried`, a part of `known`: that part, or the one before or after it, if the
 * k-th entry is there. */
AW_INLINE top_window top_narrow(top_window known, top_window tried, top_index k)
{
    const top_index end = tried.counts.before + tried.counts.within;
    if (k <= tried.counts.before) {
        known.high = tried.low;
        known.has_high = true;
        known.counts.within = tried.counts.before - known.counts.before;
    } else if (k > end) {
        known.low = tried.high;
        known.has_low = true;
        known.counts = (top_counts){end, known.counts.before + known.counts.within - end};
    } else {
        known = tried;
    }
    return known;
}

/* Emits the entries before a window, which are too many for the pool. */
AW_INLINE void top_emit_before(local top_storage *storage, top_source source, top_window window,
                               top_results results)
{
    if (aw_local_id() == 0)
        storage->cursor = 0;
    aw_group_sync(); /* The cursor is zero. */
    AW_ROLLED
    for (top_index begin = 0; begin < source.count; begin += AW_TILE_ITEMS) {
        top_entry entries[AW_ROWS];
        uint set = top_load_tile(source, begin, entries);
        if (TOP_DOUBTS_ORDER && window.has_high) /* A faulty order may put `low` after `high`. */
            set = top_up_to(source.row, entries, set, window.high);
        set = top_up_to(source.row, entries, set, window.low);
        while (set) {
            const top_entry entry = top_take(source, begin, &set);
            const uint place = aw_local_increment(&storage->cursor);
            if (place < window.counts.before)
                top_emit(source.row, results, place, entry);
        }
    }
}
