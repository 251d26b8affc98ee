/* Which segments a work-group of sort_mixed.cl takes. */
#pragma once

#include "sort_steps.cl"

#if SPANS_ARE_APART
/* Such segments have no order to search, so they are dealt out, some neighbours at a time. */
#define SORT_MOST_DEALT 64

typedef struct sort_shares {
    uint count, dealt;
} sort_shares;

/* Its segments are numbered from `next` up to `end`. */
typedef struct sort_share {
    sort_index next, end;
    sort_shares all;
    uint number;
} sort_share;

AW_INLINE sort_shares sort_divide(const aw_env *env, uint count)
{
    /* More neighbours coalesce better, and more rounds even out the shares. */
    const ulong segments = segment_count_load(env, 0);
    uint dealt = 1;
    while (dealt < SORT_MOST_DEALT && segments >= 8UL * dealt * dealt * count)
        dealt *= 8;
    return (sort_shares){count, dealt};
}

AW_INLINE sort_share sort_find_share(const aw_env *env, local sort_storage *storage,
                                     sort_shares all, uint number)
{
    const sort_index segments = segment_count_load(env, 0), a_round = all.count * all.dealt;
    const uint in_last_round = aw_items_from(number * all.dealt, segments % a_round, all.dealt);
    return (sort_share){0, segments / a_round * all.dealt + in_last_round, all, number};
}

/* The segment `k` places after the share's next; unspecified past its end. */
AW_INLINE sort_segment sort_segment_of(const aw_env *env, sort_share share, uint k)
{
    const sort_index own = min(share.next + k, share.end - 1), rest = own & (share.all.dealt - 1);
    const sort_index segment =
        (own - rest) * share.all.count + share.number * share.all.dealt + rest;
    const ulong begin = offsets_load(env, segment), end = ends_load(env, segment);
    return (sort_segment){segment, begin, end, begin <= end && end <= item_count_load(env, 0)};
}
#else
/* Shares are the chunks of load balancing. Offsets that fall would make segments overlap, and a
 * sort in place would then lose items. So a segment is bad unless it lies between its chunk's cuts.
 */
typedef balance_path sort_shares;

typedef struct sort_share {
    sort_index next, end;
    sort_index first_item, end_item;
} sort_share;

AW_INLINE sort_shares sort_divide(const aw_env *env, uint count)
{
    return balance_path_of(env, count);
}

AW_INLINE sort_share sort_find_share(const aw_env *env, local sort_storage *storage,
                                     sort_shares all, uint number)
{
    const balance_cuts cuts = balance_find_cuts(env, &storage->lanes, all, number);
    return (sort_share){cuts.first.segment, cuts.last.segment, cuts.first.offset, cuts.last.offset};
}

AW_INLINE sort_segment sort_segment_of(const aw_env *env, sort_share share, uint k)
{
    const sort_index begin = balance_offset(env, min(share.next + k, share.end));
    const sort_index end = balance_offset(env, min(share.next + k + 1, share.end));
    return (sort_segment){share.next + k, begin, end,
                          share.first_item <= begin && begin <= end && end <= share.end_item};
}
#endif
