/* The last step of counting, or of a bucket sort; see plan.cl. Slots: length, and those of
 * local_sort.cl. Only if BUCKET_SORTS_IN_PLACE is the input the output. */
#include "expand.cl"
#include "ties.cl"

#if BUCKET_MAY_MOVE
#include "local_sort.cl"
#include "overfull.cl"

AW_INLINE void output_copy_common(const aw_env *env, global const bucket_plan *plan)
{
    for (uint i = get_global_id(0); i < plan->common_count; i += get_global_size(0))
        radix_store(env, plan->common_first + i, radix_entry_at(env, plan->common_first + i));
}
#endif

AW_KERNEL void bucket_output(AW_BINDINGS, global bucket_plan *plan, global const uint *starts,
                             global const bucket_tile *tiles, global const bucket_tile *pieces)
{
    AW_OPEN_ENVIRONMENT(env);
    const uint method = plan->method;
    if (BUCKET_MAY_COUNT && method == BUCKET_BY_COUNTING)
        expand_counts(env, plan, starts, length_load(env, 0));
#if BUCKET_MAY_MOVE
    local local_sort_storage storage;
    if (method != BUCKET_BY_BUCKETS)
        return;
    if (!BUCKET_SORTS_IN_PLACE)
        output_copy_common(env, plan);
    bucket_load_chart(plan, &storage.chart);
    if (aw_local_id() == 0)
        storage.nan = BUCKET_HAS_TIES ? plan->ties.usual_nan : 0;
    aw_group_sync(); /* Both are there. */
    const uint piece_count = plan->piece_count, tile_count = piece_count + plan->tile_count;
    BUCKET_FOR_TICKETS(ticket, tile_count, &plan->tickets[BUCKET_LOCAL_SORT], storage.ticket,
                       local_sort_tile(env, &storage,
                                       *(ticket < piece_count ? pieces + ticket
                                                              : tiles + (ticket - piece_count))));
#endif
}

#if BUCKET_HAS_TIES
AW_KERNEL void bucket_restore_ties(AW_BINDINGS, global const bucket_plan *plan)
{
    AW_OPEN_ENVIRONMENT(env);
    const bool is_needed = plan->method == BUCKET_BY_BUCKETS && plan->ties.are_mixed;
    ties_restore(env, &plan->ties, is_needed ? plan->ties.count : 0, length_load(env, 0));
}
#endif
