/* The last step of counting, copying or a bucket sort; see plan.cl. Slots: length, and those of
 * local_sort.cl. Only if BUCKET_SORTS_IN_PLACE is the input the output.
 *
 * Buckets take three phases: a share of the tiles for each work-group, a share of the pieces to
 * merge, and one task for the ties. If BUCKET_HAS_PHASES they are one launch, and otherwise a
 * launch each. */
#include "expand.cl"
#include "ties.cl"

#if BUCKET_MAY_MOVE
#include "local_sort.cl"
#include "overfull.cl"

/* Of the keys that histogram.cl has found in order. */
AW_INLINE void output_copy(const aw_env *env, uint length)
{
    AW_ROLLED
    for (uint tile = get_group_id(0); tile < aw_tile_count(length); tile += get_num_groups(0)) {
        const uint first = tile * AW_TILE_ITEMS, count = aw_items_in_tile(tile, length);
        keys_t keys[AW_ROWS];
        BUCKET_LOAD_ROWS(spare_keys, env, first, count, keys[row]);
        BUCKET_STORE_ROWS(sorted_keys, env, first, count, keys[row]);
    }
}

AW_INLINE void output_sort_share(const aw_env *env, local local_sort_storage *storage,
                                 global bucket_plan *plan, local_sort_list list, uint share)
{
    const uint common = BUCKET_SORTS_IN_PLACE ? 0 : plan->common_count;
    for (uint i = aw_striped_place(share); i < common; i += get_global_size(0))
        radix_store(env, plan->common_first + i, radix_entry_at(env, plan->common_first + i));
    local_sort(env, storage, plan, list, share);
}
#endif

AW_KERNEL void bucket_output(AW_BINDINGS, global bucket_plan *plan, global uint *starts,
                             global const bucket_tile *tiles, global const bucket_tile *pieces,
                             BUCKET_PHASE_PARAMETER)
{
    AW_OPEN_ENVIRONMENT(env);
    const uint method = plan->method, length = length_load(env, 0);
    if (!BUCKET_IS_STABLE && method == BUCKET_BY_COUNTING && BUCKET_IS_FIRST_LAUNCH)
        expand_counts(env, plan, starts, length);
#if BUCKET_MAY_MOVE
    local union {
        local_sort_storage sort;
        radix_bits other[AW_TILE_ITEMS];
    } storage;
    if (!BUCKET_IS_STABLE && method == BUCKET_BY_COPYING && BUCKET_IS_FIRST_LAUNCH)
        output_copy(env, length);
    if (method != BUCKET_BY_BUCKETS)
        return;
    const local_sort_list list = {pieces, tiles, plan->piece_count, plan->tile_count};
    const bool has_ties = BUCKET_HAS_TIES && plan->ties.are_mixed;
#if BUCKET_HAS_PHASES
    local uint ticket;
    const uint sorted = get_num_groups(0), merged = list.piece_count ? 2 * sorted : sorted;
    const bool is_one_phase = merged + has_ties == sorted; /* As is usual. Then none need wait. */
    uint task = is_one_phase ? get_group_id(0) : phase_first_task(phases, &ticket);
    for (; task < sorted; task = phase_next_task(phases, &ticket)) {
        output_sort_share(env, &storage.sort, plan, list, task);
        if (is_one_phase)
            return;
    }
    for (; task < merged; task = phase_next_task(phases, &ticket)) {
        phase_await(phases, sorted);
        overfull_merge_share(env, storage.other, plan->map, pieces, list.piece_count,
                             task - sorted);
    }
    if (has_ties && task == merged) {
        phase_await(phases, merged);
        ties_restore(env, &plan->ties, length);
    }
    phase_leave(phases);
#else
    if (phase == 0)
        output_sort_share(env, &storage.sort, plan, list, get_group_id(0));
    else if (phase == 1)
        overfull_merge_share(env, storage.other, plan->map, pieces, list.piece_count,
                             get_group_id(0));
    else if (has_ties)
        ties_restore(env, &plan->ties, length);
#endif
#endif
}
