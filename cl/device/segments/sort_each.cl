/* A share for each of a few segments, which spares the search and the layout of batches. Any
 * further shares are empty.
 *
 * Offsets that fall would make segments overlap, and a sort in place would then lose items. So
 * every work-group checks them all, and if any is bad, all shares are empty. */
#pragma once

#include <anywarp/device/engine/spans.cl>

#include "sort_steps.cl"

/* Whether this work-item has found a bad offset. */
typedef bool sort_shares;
typedef sort_segment sort_share;

/* The last work-items go first, as the first may have a ticket to wait for. */
AW_INLINE sort_shares sort_divide(const aw_env *env, uint count)
{
    bool has_bad = false;
    for (uint segment = AW_GROUP_SIZE - 1 - aw_local_id();
         !SPANS_ARE_APART && segment < segment_count_load(env, 0); segment += AW_GROUP_SIZE)
        has_bad |= span_at(env, segment).is_bad;
    return has_bad;
}

AW_INLINE sort_share sort_find_share(const aw_env *env, local sort_storage *storage,
                                     sort_shares has_bad, uint number)
{
    const bool is_spoiled = aw_block_any(&storage->lanes, &storage->tally, has_bad);
    const span_bounds span = span_at(env, is_spoiled ? ULONG_MAX : number);
    return (sort_share){number, span.begin, span.begin + span.length, true};
}

AW_INLINE void sort_own_share(const aw_env *env, local sort_storage *storage, sort_share share,
                              global sort_list_header *header, global sort_stretch *list)
{
    const bool is_long = share.end - share.begin > AW_TILE_ITEMS;
    const uint length = is_long ? 0 : share.end - share.begin;
    const sort_batch batch = {share.begin, 1, length, length};
    sort_lone_batch(env, storage, batch);
    sort_write_batch(env, &storage->runs, batch);
    sort_list_segment(env, storage, share, is_long, header, list);
}
