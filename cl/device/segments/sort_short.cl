/* Sorts each segment that fits in a tile, and lists the others. Slots: those of sort_steps.cl. */
#if SORT_BY_SEGMENTS
#include "sort_each.cl"
#else
#include "sort_mixed.cl"
#endif

#if !SORT_HAS_PHASES
AW_KERNEL void sort_short(AW_BINDINGS, global sort_list_header *header, global sort_stretch *list)
{
    AW_OPEN_ENVIRONMENT(env);
    local sort_storage storage;
    const sort_shares all = sort_divide(env, get_num_groups(0));
    sort_own_share(env, &storage, sort_find_share(env, &storage, all, get_group_id(0)), header,
                   list);
}
#endif
