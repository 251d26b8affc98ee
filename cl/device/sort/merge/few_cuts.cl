/* Finds a pass's cuts with the least latency: one work-group a cut.
 *
 * The cut lies in a window of each run. Work-items load evenly spaced probes of all the windows,
 * and each finds its own probe's place among the others'. That bounds the probe's rank, and tells
 * for all but a few which side of the cut they are on. So the windows shrink by about half the
 * number of probes, which must be at least twice SORT_WAYS. */
#pragma once

#include "bundle.cl"

/* One short of a power of two, if the group's size is one, which saves a step of each search. */
enum { SORT_PROBES = AW_GROUP_SIZE / SORT_WAYS - 1 };

/* Its probes are the last of every `step` entries. */
typedef struct sort_window {
    merge_index first, length, step;
    uint probe_count;
} sort_window;

typedef struct sort_probe_storage {
    merge_entry probes[SORT_WAYS][SORT_PROBES];
    sort_window windows[SORT_WAYS];
    uint lows[SORT_WAYS], highs[SORT_WAYS]; /* The probes that are sure to be on each side. */
} sort_probe_storage;

AW_INLINE sort_window sort_window_of(merge_index first, merge_index length)
{
    const merge_index step = length / (SORT_PROBES + 1) + 1;
    return (sort_window){first, length, step, length / step};
}

/* Of equal entries, that of the earlier run goes first. */
AW_INLINE bool sort_goes_before(const aw_env *env, merge_entry other, merge_entry own,
                                bool is_earlier_run)
{
    merge_entry first = other, second = own;
    if (is_earlier_run) {
        first = own;
        second = other;
    }
    return merge_precedes(env, first, second) != is_earlier_run;
}

/* Counts probe `k` of `own_way` as low or high, if that is sure. The searches of the runs go side
 * by side and have no branches, so that their loads overlap. */
AW_INLINE void sort_judge_probe(const aw_env *env, local sort_probe_storage *storage, uint own_way,
                                uint k, merge_index cut_rank)
{
    const merge_entry own = storage->probes[own_way][k];
    uint before[SORT_WAYS] = {0};
    AW_ROLLED
    for (uint choices = SORT_PROBES + 1; choices > 1; choices -= choices / 2)
        AW_EACH(way, SORT_WAYS) {
            const uint end = before[way] + choices / 2;
            const bool passes =
                sort_goes_before(env, storage->probes[way][end - 1], own, way < own_way);
            before[way] = passes & (end <= storage->windows[way].probe_count) ? end : before[way];
        }
    merge_index most = 0, doubt = 0; /* The rank is at most `doubt` below `most`. */
    AW_EACH(way, SORT_WAYS) {
        const sort_window window = storage->windows[way];
        most += window.first + ((way == own_way ? k : before[way]) + 1) * window.step - 1;
        doubt += way == own_way ? 0 : window.step - 1;
    }
    if (most < cut_rank)
        atomic_inc(&storage->lows[own_way]);
    if (most - doubt >= cut_rank)
        atomic_inc(&storage->highs[own_way]);
}

/* Under a faulty order, the windows may close in the wrong places, or not at all. This makes a cut
 * that took too many entries or too few take just its rank. */
AW_INLINE void sort_store_cut(const aw_env *env, sort_pass pass, sort_cut cut,
                              local const sort_window *windows)
{
    merge_index total = 0;
    AW_EACH(way, SORT_WAYS)
        total += windows[way].first;
    const merge_index rank = min(cut.rank, cut.bundle_items);
    AW_EACH(way, SORT_WAYS) {
        const merge_index others = total - windows[way].first;
        const merge_index own = min(rank - min(others, rank), sort_run_length(pass, cut, way));
        cuts_store(env, get_group_id(0) * SORT_WAYS + way, own);
        total = others + own;
    }
}

AW_KERNEL void sort_find_cuts(AW_BINDINGS, SORT_PASS_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sort_probe_storage storage;
    const sort_cut cut = sort_cut_at(env, SORT_PASS, get_group_id(0));
    const uint way = min(aw_local_id() / (SORT_PROBES + 1), SORT_WAYS - 1U);
    const uint k = aw_local_id() - way * (SORT_PROBES + 1);
    const bool is_inner = cut.rank > 0 && cut.rank < cut.bundle_items;
    sort_window own = sort_window_of(0, is_inner ? sort_run_length(SORT_PASS, cut, way) : 0);
    uint lows = 0, highs = 0; /* The counters only rise. */
    if (k == 0)
        storage.lows[way] = storage.highs[way] = 0;

    AW_ROLLED
    for (ulong unsure = ULONG_MAX;;) {
        /* Past a window's probes lies some other entry, which is safe to compare. */
        const ulong index = way * run_items + own.first + (k + 1) * own.step - 1;
        if (is_inner && k < SORT_PROBES)
            storage.probes[way][k] =
                in_load(env, cut.bundle_first + min(index, cut.bundle_items - 1));
        if (k == 0)
            storage.windows[way] = own;
        aw_group_sync(); /* Every window and its probes are there. */
        merge_index left = 0;
        AW_EACH(other, SORT_WAYS)
            left += storage.windows[other].length;
        if (left == 0 || left == unsure)
            break;
        unsure = left;
        if (k < own.probe_count)
            sort_judge_probe(env, &storage, way, k, cut.rank);
        aw_group_sync(); /* Every probe is judged. */
        const uint low = storage.lows[way] - lows, high = storage.highs[way] - highs;
        const merge_index end = high ? (own.probe_count - high + 1) * own.step - 1 : own.length;
        own = sort_window_of(own.first + low * own.step, end - low * own.step);
        lows += low;
        highs += high;
    }
    if (aw_local_id() == 0)
        sort_store_cut(env, SORT_PASS, cut, storage.windows);
}
