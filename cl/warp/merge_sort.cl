/* A stable sort of a blocked tile by AW_BEFORE. A template; see team.cl and instance.cl. */

/* Odd-even transposition swaps only neighbours, so it is stable, and its indices are constants. */
AW_INLINE void AW_TEAMED(sort_own)(AW_CONTEXT_PARAMETER AW_TYPE *items, uint count)
{
    AW_EACH(turn, AW_ITEMS)
        AW_EACH(pair, (AW_ITEMS) / 2) {
            const uint k = 2 * pair + turn % 2;
            if (k + 1 < (AW_ITEMS) && AW_TEAMED(blocked_place)(k + 1) < count) {
                const AW_TYPE left = items[k], right = items[k + 1];
                const bool swaps = AW_BEFORE(right, left);
                items[k] = AW_NAMED(choose)(swaps, right, left);
                items[k + 1] = AW_NAMED(choose)(swaps, left, right);
            }
        }
}

/* Of the first `taken` items of the merge of [begin, middle) and [middle, end), how many come from
 * the left. This is the merge path of Odeh, Green, Mwassi, Shmueli and Birk (2012). */
AW_INLINE uint AW_TEAMED(split_merge)(AW_CONTEXT_PARAMETER local AW_NAMED(tile_storage) * storage,
                                      uint begin, uint middle, uint end, uint taken)
{
    uint low = sub_sat(taken, end - middle), high = min(taken, middle - begin);
    while (low < high) {
        const uint guess = (low + high) / 2;
        const AW_TYPE left = *AW_TEAMED(cell)(storage, begin + guess);
        const AW_TYPE right = *AW_TEAMED(cell)(storage, middle + taken - 1 - guess);
        if (AW_BEFORE(right, left))
            high = guess;
        else
            low = guess + 1;
    }
    return low;
}

/* The item at a place up to the tile's end. The cell past a warp's tile is the next warp's. */
AW_INLINE AW_TYPE AW_TEAMED(peek)(local AW_NAMED(tile_storage) * storage, uint place)
{
    const uint last = AW_TEAMED(tile_items) - 1;
    return *AW_TEAMED(cell)(storage, AW_TEAM_SIZE == AW_GROUP_SIZE ? place : min(place, last));
}

/* Takes this work-item's share of the merge of two stored runs, each of `members` work-items.
 * Notes where in the left run the share starts, and returns where it ends. */
AW_INLINE uint AW_TEAMED(merge_runs)(AW_CONTEXT_PARAMETER local AW_NAMED(tile_storage) * storage,
                                     AW_TYPE *items, uint count, uint members)
{
    const uint run = members * (AW_ITEMS);
    const uint begin = min((AW_TEAM_MEMBER & ~(2 * members - 1)) * (AW_ITEMS), count);
    const uint middle = min(begin + run, count), end = min(middle + run, count);
    const uint taken = min(AW_TEAMED(blocked_place)(0), count) - begin;
    const uint from_left =
        AW_TEAMED(split_merge)(AW_CONTEXT_ARGUMENT storage, begin, middle, end, taken);

    /* Past the end of its run, `left` or `right` is read but never used. */
    uint a = begin + from_left, b = middle + taken - from_left;
    storage->share_starts[aw_local_id()] = a;
    AW_TYPE left = AW_TEAMED(peek)(storage, a), right = AW_TEAMED(peek)(storage, b);
    AW_EACH(k, AW_ITEMS) {
        const bool takes_right = b < end && (a >= middle || AW_BEFORE(right, left));
        if (AW_TEAMED(blocked_place)(k) < count)
            items[k] = AW_NAMED(choose)(takes_right, right, left);
        a += !takes_right;
        b += takes_right;
        const AW_TYPE next = AW_TEAMED(peek)(storage, takes_right ? b : a);
        left = AW_NAMED(choose)(takes_right, left, next);
        right = AW_NAMED(choose)(takes_right, next, right);
    }
    return a;
}

/* If each share of a merge ends where the next starts, each item is taken once. Only a strict weak
 * order ensures that, so under any other, a round that would lose items is undone. */
AW_INLINE void AW_TEAMED(merge_sort)(AW_CONTEXT_PARAMETER local AW_NAMED(tile_storage) * storage,
                                     AW_TYPE *items, uint count)
{
    local uint *const is_torn = &storage->is_torn[(aw_local_id() - AW_TEAM_MEMBER) / AW_LANES];
    const uint next = AW_TEAM_MEMBER + 1;
    const bool next_has_items = next < AW_TEAM_SIZE && next * (AW_ITEMS) < count;
    if (AW_TEAM_MEMBER == 0)
        *is_torn = 0;
    AW_TEAMED(sort_own)(AW_CONTEXT_ARGUMENT items, count);
    AW_ROLLED
    for (uint members = 1; members < AW_TEAM_SIZE; members *= 2) {
        AW_TEAMED(put_blocked)(storage, items, count);
        AW_TEAM_SYNC(); /* Every run is there. */
        const ushort end =
            AW_TEAMED(merge_runs)(AW_CONTEXT_ARGUMENT storage, items, count, members);
        AW_TEAM_SYNC(); /* Every start is noted, and all have read the runs. */
        const bool has_next = next_has_items & ((next & (2 * members - 1)) != 0);
        if ((storage->share_starts[aw_local_id() + has_next] != end) & has_next)
            atomic_xchg(is_torn, members);
        AW_TEAM_SYNC(); /* Every share is checked. */
        if (*is_torn == members)
            AW_TEAMED(get_blocked)(storage, items, count);
    }
}
