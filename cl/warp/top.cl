/* The items of chosen ranks by AW_BEFORE, such as the first k. A template; see team.cl and
 * instance.cl.
 *
 * It is one round of a sample sort that sorts only the buckets in which those ranks fall. A few
 * items become splitters, each item finds its bucket by binary search, and an item's rank is the
 * number of items in its bucket that go before it. Ties go by place, so buckets are about even
 * whatever the keys. Items stay in their cells: what is arranged is their places. */
#include "top_buckets.cl"

enum { AW_TEAMED(most_buckets) = AW_MOST_BUCKETS(AW_TEAMED(tile_items)) };

/* One team's storage. */
typedef struct {
    AW_TYPE cells[AW_TEAMED(tile_items)];
    AW_TYPE splitters[AW_IS_TOTAL_ORDER ? AW_TEAMED(most_buckets) : 1];      /* Copies, in order. */
    ushort by_bucket[AW_TEAMED(tile_items)], by_rank[AW_TEAMED(tile_items)]; /* Places. */
    uchar buckets[AW_TEAMED(tile_items)];                                    /* Of each place. */
    uint counts[AW_TEAMED(most_buckets)], starts[AW_TEAMED(most_buckets) + 1];
    uint begin, end; /* Of the buckets to sort. */
    /* A bit for each rank that an item has claimed. Only a faulty order gives two the same. */
    uint claims[AW_DIVIDE_UP(AW_TEAMED(tile_items), 32)], has_clash;
} AW_TEAMED(pool);

typedef struct {
    AW_TEAMED(pool) pools[AW_GROUP_SIZE / AW_TEAM_SIZE];
} AW_TEAMED(top_storage);

#define AW_EACH_SHARED(i, begin, end) \
    AW_ROLLED                         \
    for (uint i = (begin) + AW_TEAM_MEMBER; i < (end); i += AW_TEAM_SIZE)

/* Whether the item at `place` goes before `own`, which is at `own_place`. */
AW_INLINE bool AW_TEAMED(outranks)(AW_CONTEXT_PARAMETER local const AW_TEAMED(pool) * pool,
                                   uint place, AW_TYPE own, uint own_place)
{
    const AW_TYPE item = pool->cells[place];
    if (AW_IS_TOTAL_ORDER)
        return AW_NAMED(goes_before)(AW_CONTEXT_ARGUMENT item, own);
    const bool is_earlier = place < own_place;
    const AW_TYPE earlier = AW_NAMED(choose)(is_earlier, item, own);
    const AW_TYPE later = AW_NAMED(choose)(is_earlier, own, item);
    return (place != own_place) &
           (AW_NAMED(goes_before)(AW_CONTEXT_ARGUMENT later, earlier) != is_earlier);
}

/* Sorting runs by counting takes three steps: clear_claims() and a sync; rank_in_run() for each
 * item; and settle_ranks(). Runs are stretches of `by_bucket` if `is_listed`, or else of the cells.
 */
AW_INLINE void AW_TEAMED(clear_claims)(local AW_TEAMED(pool) * pool, uint end)
{
    if (AW_IS_TOTAL_ORDER)
        return;
    AW_EACH_SHARED(word, 0, AW_DIVIDE_UP(end, 32))
        pool->claims[word] = 0;
    if (AW_TEAM_MEMBER == 0)
        pool->has_clash = false;
}

AW_INLINE uint AW_TEAMED(rank_in_run)(AW_CONTEXT_PARAMETER local AW_TEAMED(pool) * pool, uint place,
                                      uint begin, uint end, bool is_listed)
{
    const AW_TYPE own = pool->cells[place];
    uint rank = begin;
    AW_UNROLL_BY_FOUR
    for (uint i = begin; i < end; i++)
        rank += AW_TEAMED(outranks)(AW_CONTEXT_ARGUMENT pool, is_listed ? pool->by_bucket[i] : i,
                                    own, place);
    const uint bit = 1U << rank % 32;
    if (!AW_IS_TOTAL_ORDER && atomic_or(&pool->claims[rank / 32], bit) & bit)
        atomic_xchg(&pool->has_clash, true);
    else
        pool->by_rank[rank] = place;
    return rank;
}

/* After a clash the first `end` ranks go to the first `end` places, so that no item comes twice. */
AW_INLINE void AW_TEAMED(settle_ranks)(local AW_TEAMED(pool) * pool, uint end)
{
    AW_TEAM_SYNC(); /* Every item has claimed its rank. */
    if (AW_IS_TOTAL_ORDER)
        return;
    AW_EACH_SHARED(i, 0, pool->has_clash ? end : 0)
        pool->by_rank[i] = i;
    AW_TEAM_SYNC(); /* The ranks are final, and all have read `has_clash`. */
}

AW_INLINE void AW_TEAMED(rank_all)(AW_CONTEXT_PARAMETER local AW_TEAMED(pool) * pool, uint count)
{
    AW_TEAMED(clear_claims)(pool, count);
    AW_TEAM_SYNC(); /* The cells are filled, and no rank is claimed. */
    AW_EACH_SHARED(place, 0, count)
        AW_TEAMED(rank_in_run)(AW_CONTEXT_ARGUMENT pool, place, 0, count, false);
    AW_TEAMED(settle_ranks)(pool, count);
}

/* Leaves the splitters at the start of `by_rank`, and the buckets empty. */
AW_INLINE void AW_TEAMED(choose_splitters)(AW_CONTEXT_PARAMETER local AW_TEAMED(pool) * pool,
                                           uint count, uint bits)
{
    const uint splitters = (1U << bits) - 1;
    AW_TEAMED(clear_claims)(pool, splitters);
    AW_EACH_SHARED(i, 0, splitters + 1) {
        pool->by_bucket[i] = aw_splitter_place(i, count, bits);
        pool->counts[i] = 0;
    }
    AW_TEAM_SYNC(); /* The cells are filled, and the splitters listed. */
    AW_EACH_SHARED(i, 0, splitters) {
        const uint place = pool->by_bucket[i];
        const uint rank =
            AW_TEAMED(rank_in_run)(AW_CONTEXT_ARGUMENT pool, place, 0, splitters, true);
        if (AW_IS_TOTAL_ORDER)
            pool->splitters[rank] = pool->cells[place];
    }
    AW_TEAMED(settle_ranks)(pool, splitters);
}

AW_INLINE void AW_TEAMED(count_buckets)(AW_CONTEXT_PARAMETER local AW_TEAMED(pool) * pool,
                                        uint count, uint bits)
{
    AW_EACH_SHARED(place, 0, count) {
        const AW_TYPE own = pool->cells[place];
        uint bucket = 0;
        if (AW_IS_TOTAL_ORDER) {
            /* Unrolled, and with no places to look up, a step is one load and a comparison. */
            AW_UNROLL
            for (uint step = AW_TEAMED(most_buckets) / 2; step; step /= 2)
                if (step < 1U << bits &&
                    AW_NAMED(goes_before)(AW_CONTEXT_ARGUMENT pool->splitters[bucket + step - 1],
                                          own))
                    bucket += step;
        } else {
            AW_ROLLED
            for (uint step = (1U << bits) / 2; step; step /= 2)
                if (AW_TEAMED(outranks)(AW_CONTEXT_ARGUMENT pool, pool->by_rank[bucket + step - 1],
                                        own, place))
                    bucket += step;
        }
        pool->buckets[place] = bucket;
        aw_local_increment(&pool->counts[bucket]);
    }
    AW_TEAM_SYNC(); /* Every item is counted, and the splitters are done with. */
}

/* Lists the places by bucket, up to the last bucket with a rank below `end_rank`. */
AW_INLINE void AW_TEAMED(fill_buckets)(local AW_TEAMED(pool) * pool, uint count, uint bits,
                                       uint begin_rank, uint end_rank)
{
    AW_TEAMED(clear_claims)(pool, count);
    AW_EACH_SHARED(bucket, 0, 1U << bits) {
        uint start = 0;
        AW_UNROLL_BY_FOUR
        for (uint earlier = 0; earlier < bucket; earlier++)
            start += pool->counts[earlier];
        const uint end = start + pool->counts[bucket];
        pool->starts[bucket + 1] = end;
        if (start <= begin_rank && begin_rank < end)
            pool->begin = start;
        if (start < end_rank && end_rank <= end)
            pool->end = end;
    }
    if (AW_TEAM_MEMBER == 0)
        pool->starts[0] = 0;
    AW_TEAM_SYNC(); /* Every bucket has its start, and all have read the counts. */
    AW_EACH_SHARED(place, 0, count) {
        const uint bucket = pool->buckets[place], start = pool->starts[bucket];
        if (start < end_rank) {
            const uint i = start + aw_local_decrement(&pool->counts[bucket]) - 1;
            pool->by_bucket[i] = pool->by_rank[i] = place;
        }
    }
    AW_TEAM_SYNC(); /* The buckets are filled. */
}

/* Finds the ranks from `begin_rank` up to `end_rank` among the first `count` cells, which the team
 * has just written. ranked() then gives the item of each, and for lower ranks, the items that have
 * those in no particular order. */
AW_INLINE void AW_TEAMED(rank_pool)(AW_CONTEXT_PARAMETER local AW_TEAMED(pool) * pool, uint count,
                                    uint begin_rank, uint end_rank)
{
    /* Warps' counts differ, and with plain lanes all must reach the same barriers. */
    if ((AW_NATIVE_LANES || AW_TEAM_SIZE == AW_GROUP_SIZE) && count <= AW_FEW_ITEMS) {
        AW_TEAMED(rank_all)(AW_CONTEXT_ARGUMENT pool, count);
        return;
    }
    const uint bits = aw_bucket_bits(count, end_rank - begin_rank, AW_TEAMED(most_buckets));
    AW_TEAMED(choose_splitters)(AW_CONTEXT_ARGUMENT pool, count, bits);
    AW_TEAMED(count_buckets)(AW_CONTEXT_ARGUMENT pool, count, bits);
    AW_TEAMED(fill_buckets)(pool, count, bits, begin_rank, end_rank);
    const uint begin = begin_rank < end_rank ? pool->begin : 0;
    const uint end = begin_rank < end_rank ? pool->end : 0;
    AW_EACH_SHARED(i, begin, end) {
        const uint place = pool->by_bucket[i];
        local const uint *const bounds = &pool->starts[pool->buckets[place]];
        AW_TEAMED(rank_in_run)(AW_CONTEXT_ARGUMENT pool, place, bounds[0], bounds[1], true);
    }
    AW_TEAMED(settle_ranks)(pool, end);
}

AW_INLINE AW_TYPE AW_TEAMED(ranked)(local const AW_TEAMED(pool) * pool, uint rank)
{
    return pool->cells[pool->by_rank[rank]];
}

/* Gives the first `k` places of a blocked tile what a stable sort would. The others keep their
 * items. For the greatest keys, AW_BEFORE is "greater". */
AW_INLINE void AW_TEAMED(top)(AW_CONTEXT_PARAMETER local AW_TEAMED(top_storage) * storage,
                              AW_TYPE *items, uint count, uint k)
{
    local AW_TEAMED(pool) *const pool = &storage->pools[aw_local_id() / AW_TEAM_SIZE];
    k = min(k, count);
    AW_EACH(i, AW_ITEMS)
        if (AW_TEAMED(blocked_place)(i) < count)
            pool->cells[AW_TEAMED(blocked_place)(i)] = items[i];
    AW_TEAMED(rank_pool)(AW_CONTEXT_ARGUMENT pool, count, 0, k);
    AW_EACH(i, AW_ITEMS)
        if (AW_TEAMED(blocked_place)(i) < k)
            items[i] = AW_TEAMED(ranked)(pool, AW_TEAMED(blocked_place)(i));
}

#undef AW_EACH_SHARED
