/* Finds a pass's cuts with the least latency: one work-group a cut.
 *
 * The search is that of many_cuts.cl, which takes `step` entries from the run with the lowest
 * probe. But here each work-item loads one probe, the group ranks them all, and it takes as many
 * steps at once as a run has probes. A run must have at least SORT_WAYS of them. */
#pragma once

#include "bundle.cl"

/* One short of a power of two, if the group's size is one, which saves a step of each search. */
enum { SORT_PROBES = AW_GROUP_SIZE / SORT_WAYS - 1 };

typedef struct sort_probe_storage {
    merge_entry probes[SORT_PROBES][SORT_WAYS];
    uint probe_counts[SORT_WAYS];
    uint steps[SORT_WAYS]; /* Taken from each run, of any size. */
    merge_index taken[SORT_WAYS];
} sort_probe_storage;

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

/* Whether probe `k` of `own_way` is among the lowest `wanted`. The searches of the runs go side by
 * side, so that their loads overlap. Most probes are far too high, and learn that in one step. */
AW_INLINE bool sort_is_low_probe(const aw_env *env, local const sort_probe_storage *storage,
                                 uint own_way, uint k, uint wanted)
{
    const merge_entry own = storage->probes[k][own_way];
    uint before[SORT_WAYS], counts[SORT_WAYS], rank = k;
    AW_EACH(way, SORT_WAYS) {
        before[way] = 0;
        counts[way] = way == own_way ? 0 : storage->probe_counts[way];
    }
    AW_ROLLED
    for (uint leap = 1U << (31 - clz(wanted)); leap > 0 && rank < wanted; leap /= 2)
        AW_EACH(way, SORT_WAYS) {
            const uint end = before[way] + leap;
            const merge_entry other = storage->probes[min(end, (uint)SORT_PROBES) - 1][way];
            if (end <= counts[way] && sort_goes_before(env, other, own, way < own_way)) {
                before[way] = end;
                rank += leap;
            }
        }
    return rank < wanted;
}

/* Under a faulty order, the probes' ranks may repeat or have gaps. This makes a cut that took too
 * many entries or too few take just its rank. */
AW_INLINE void sort_store_cut(const aw_env *env, sort_pass pass, sort_cut cut,
                              local const merge_index *taken)
{
    merge_index total = 0;
    AW_EACH(way, SORT_WAYS)
        total += taken[way];
    const merge_index rank = min(cut.rank, cut.bundle_items);
    AW_EACH(way, SORT_WAYS) {
        const merge_index others = total - taken[way];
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
    const uint way = aw_local_id() % SORT_WAYS, k = aw_local_id() / SORT_WAYS;
    const merge_index length = sort_run_length(SORT_PASS, cut, way);
    const ulong first = cut.bundle_first + way * run_items;
    if (k == 0)
        storage.steps[way] = 0;

    merge_index taken = 0;
    uint steps_so_far = 0;
    AW_ROLLED
    for (merge_index wanted = cut.rank < cut.bundle_items ? cut.rank : 0; wanted > 0;) {
        /* The shortest step of which no more than SORT_PROBES are safe to take. */
        const merge_index step = AW_DIVIDE_UP(wanted + ways, SORT_PROBES + ways);
        const uint steps = AW_DIVIDE_UP(wanted - ways * (step - 1), step);
        const uint probe_count = min((length - taken) / step, (merge_index)steps);
        if (k < probe_count)
            storage.probes[k][way] = in_load(env, first + taken + (k + 1) * step - 1);
        if (k == 0)
            storage.probe_counts[way] = probe_count;
        aw_group_sync(); /* Every probe is there. */
        if (k < probe_count && sort_is_low_probe(env, &storage, way, k, steps))
            atomic_inc(&storage.steps[way]);
        aw_group_sync(); /* Every probe is ranked. */
        taken += (storage.steps[way] - steps_so_far) * step;
        steps_so_far = storage.steps[way];
        wanted -= steps * step;
    }
    if (k == 0)
        storage.taken[way] = taken;
    aw_group_sync(); /* Every run's part of the cut is there. */
    if (aw_local_id() == 0)
        sort_store_cut(env, SORT_PASS, cut, storage.taken);
}
