/* Finds a pass's cuts with the fewest loads: one work-item a cut, and one load at a time. */
#pragma once

#include "bundle.cl"

/* A search for the lowest entries of a bundle, which takes `step` of them at a time. */
typedef struct sort_search {
    merge_index left[SORT_WAYS];   /* Entries of each run that are not taken, */
    merge_index next[SORT_WAYS];   /* and the first of them, within the bundle. */
    merge_entry probes[SORT_WAYS]; /* The last of the next `step`, if there are that many. */
} sort_search;

/* Takes `step` entries from the run whose probe is lowest; on a tie, from the first such run. */
AW_INLINE void sort_take_step(const aw_env *env, sort_search *search, ulong first, merge_index step)
{
    uint best = 0; /* One bit a way. Given a number, compilers index the arrays, and spill them. */
    merge_index next = 0, left = 0;
    merge_entry probe = search->probes[0];
    AW_EACH(way, SORT_WAYS)
        if (search->left[way] >= step &&
            (!best || merge_precedes(env, search->probes[way], probe))) {
            best = 1U << way;
            probe = search->probes[way];
            next = search->next[way] + step;
            left = search->left[way] - step;
        }
    if (left >= step)
        probe = in_load(env, first + next + step - 1);
    AW_EACH(way, SORT_WAYS)
        if (best >> way & 1) {
            search->probes[way] = probe;
            search->next[way] = next;
            search->left[way] = left;
        }
}

/* Finds how many entries of each run go before the cut, with steps that halve. In each other run,
 * fewer than `step` of the entries left go before the lowest probe. So while more than
 * ways * (step - 1) entries are still wanted, all up to that probe are among them. */
AW_INLINE void sort_find_cut(const aw_env *env, sort_pass pass, sort_cut cut, ulong number)
{
    const bool takes_all = cut.rank >= cut.bundle_items;
    sort_search search;
    AW_EACH(way, SORT_WAYS) {
        search.next[way] = way * pass.run_items;
        search.left[way] = takes_all ? 0 : sort_run_length(pass, cut, way);
    }
    merge_index wanted = takes_all ? 0 : cut.rank;
    const uint doublings = 63 - (uint)clz((ulong)(wanted / pass.ways | 1));
    for (merge_index step = (merge_index)1 << doublings; wanted > 0; step /= 2) {
        AW_EACH(way, SORT_WAYS)
            if (search.left[way] >= step)
                search.probes[way] = in_load(env, cut.bundle_first + search.next[way] + step - 1);
        for (; wanted > pass.ways * (step - 1); wanted -= step)
            sort_take_step(env, &search, cut.bundle_first, step);
    }
    AW_EACH(way, SORT_WAYS)
        cuts_store(env, number * SORT_WAYS + way,
                   sort_run_length(pass, cut, way) - search.left[way]);
}

AW_KERNEL void sort_find_cuts(AW_BINDINGS, SORT_PASS_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong number = get_global_id(0);
    if (number * SORT_WAYS < cuts_length(env))
        sort_find_cut(env, SORT_PASS, sort_cut_at(env, SORT_PASS, number), number);
}
