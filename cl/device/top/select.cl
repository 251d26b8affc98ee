/* One work-group finds the first k entries of a source of any length, as Floyd and Rivest's
 * selection does (1975).
 *
 * A window that has the k-th entry is always known. A sample of it gives a much narrower one that
 * very likely has it too. A pass over the source counts that window, and pools its entries or a
 * sample of them. Once the pool holds a whole window, usually after one pass, ranking it ends the
 * search.
 *
 * A wrong guess only costs time. After counts that no order could give, the search starts again and
 * ignores the keys.
 */
#pragma once

#include "sample.cl"
#include "window.cl"

/* Ranks in the pool. A `low` below 0, or a `high` past the last, is no bound. */
typedef struct top_ranks {
    int low, high;
} top_ranks;

/* The ranks between which the k-th entry lies, in a sample of `held`, about 999 times in 1,000.
 * While all k fit the pool, they are not bounded below, which saves a pass to fetch them. */
AW_INLINE top_ranks top_likely_ranks(top_window known, top_index k, uint held)
{
    const float part = native_divide((float)(k - known.counts.before), (float)known.counts.within);
    const float margin = 3.5f * native_sqrt(fmax(held * part * (1 - part), 0)) + 3;
    const bool all_fit = k <= TOP_POOL_ITEMS / 2 && !known.has_low;
    const int low = all_fit ? -1 : max((int)floor(held * part - margin), -1);
    return (top_ranks){low, min((uint)(held * part + margin), held)};
}

/* `window`, cut to the pool's entries of those ranks. */
AW_INLINE top_window top_between(local const top_block_pool *pool, uint held, top_ranks ranks,
                                 top_window window)
{
    if (ranks.low >= 0) {
        window.low = top_block_ranked(pool, ranks.low);
        window.has_low = true;
    }
    if (ranks.high < held) {
        window.high = top_block_ranked(pool, ranks.high);
        window.has_high = true;
    }
    return window;
}

/* A sample of this spacing is about as large as the window that it gives, or fills the pool. */
AW_INLINE top_index top_balanced_spacing(top_index count, top_index k)
{
    /* The window has about 7 * sqrt(k * count / size) entries, so size is a cube root. */
    const uint bits = (2 * 8 * sizeof(top_index) - clz(k) - clz(count) + 5) / 3;
    const uint size = clamp(1U << min(bits, 16U), TOP_POOL_ITEMS / 4U, (uint)TOP_POOL_ITEMS);
    return count <= TOP_POOL_ITEMS ? 1 : AW_DIVIDE_UP(count, size);
}

/* What a faulty order finds depends on where entries lie, and they reach lists and the pool in any
 * order. So if TOP_REPEATS, samples of lists go by index, and the pool is put in that order. */
AW_INLINE void top_arrange_by_index(local top_block_pool *pool, top_row row, uint held)
{
    row.ignores_keys = true;
    top_block_rank_pool(row, pool, held, 0, held);
    top_entry own[TOP_POOL_ROWS];
    AW_EACH(j, TOP_POOL_ROWS)
        if (aw_holds_striped(j, held))
            own[j] = top_block_ranked(pool, aw_striped_place(j));
    aw_group_sync(); /* All have read the cells. */
    AW_EACH(j, TOP_POOL_ROWS)
        if (aw_holds_striped(j, held))
            pool->cells[aw_striped_place(j)] = own[j];
}

/* Returns a window that the pool holds whole, ranked up to the k-th entry. */
AW_INLINE top_window top_search(local top_storage *storage, top_source *source, top_index k,
                                bool sorts)
{
    local top_block_pool *const pool = &storage->pool;
    const bool can_draw = !(TOP_REPEATS && source->is_list);
    bool has_leaders = can_draw && top_suits_leaders(source->count, k);
    uint held = 0;
    if (has_leaders)
        held = top_draw_leaders(pool, *source, k);
    else if (can_draw)
        held = top_draw_sample(pool, *source, top_balanced_spacing(source->count, k));

    top_window known = {.counts = {0, source->count}};
    for (uint round = 0;; round++) {
        /* A whole window gives the k-th entry itself. If there are entries before the window that
         * must be sorted too, one more pass then pools exactly the first k. */
        const bool is_whole = held == known.counts.within;
        const bool is_done = is_whole && !(sorts && known.counts.before);
        top_ranks ranks = {-1, k - known.counts.before - 1};
        if (!is_whole && !has_leaders)
            ranks = top_likely_ranks(known, k, held);
        const uint end = min(ranks.high + 1U, held);
        const uint begin = is_done && sorts ? 0 : ranks.low >= 0 ? ranks.low : sub_sat(end, 1U);
        top_block_rank_pool(source->row, pool, held, begin, end);
        if (is_done)
            return known;

        top_window tried = top_between(pool, held, ranks, known);
        tried.has_low &= !is_whole;
        const bool is_cut = ranks.low >= 0 || ranks.high + 1 < held;
        const float part = is_cut ? native_divide((float)(ranks.high - ranks.low), (float)held) : 1;
        const float expected = is_whole || has_leaders ? k : part * known.counts.within;
        held = top_sift(storage, *source, &tried, expected, aw_scramble32(round));
        has_leaders = false;

        const top_index most = is_whole ? k : known.counts.within - is_cut;
        const bool hits = top_has_rank(tried.counts, k);
        known = top_narrow(known, tried, k);
        held = hits ? held : 0;
        /* Under a true order, a cut window shrinks, and any other keeps its counts. */
        const bool is_sound = top_has_rank(known.counts, k) && known.counts.within <= most &&
                              (is_whole ? held == k : hits || is_cut);
        if (TOP_DOUBTS_ORDER && !is_sound) {
            source->row.ignores_keys = true;
            known.has_low = known.has_high = false;
            known.counts = (top_counts){0, source->count};
            held = 0;
        }
        if (TOP_REPEATS)
            top_arrange_by_index(pool, source->row, held);
    }
}

/* Emits the first k entries, or all if there are fewer. If it `sorts` them, the source must fit the
 * pool, or k half of it. */
AW_INLINE void top_select(local top_storage *storage, top_source source, uint k, bool sorts,
                          top_results results)
{
    k = min((top_index)k, source.count);
    if (k == 0)
        return;
    const top_window last = top_search(storage, &source, k, sorts);
    const uint before = last.counts.before;
    TOP_EACH_SHARED(rank, k - before)
        top_emit(source.row, results, before + rank, top_block_ranked(&storage->pool, rank));
    if (before)
        top_emit_before(storage, source, last, results);
}
