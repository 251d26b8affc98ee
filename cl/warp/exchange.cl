/* Loading, storing and rearranging a tile. A template; see team.cl and instance.cl.
 * Items from `count` on are neither read from memory nor written to it. */

enum { AW_TEAMED(tile_items) = AW_TEAM_SIZE * (AW_ITEMS) };

/* The place in the tile of this work-item's item `k`. */
AW_INLINE uint AW_TEAMED(blocked_place)(uint k)
{
    return AW_TEAM_MEMBER * (AW_ITEMS) + k;
}

AW_INLINE uint AW_TEAMED(striped_place)(uint k)
{
    return k * AW_TEAM_SIZE + AW_TEAM_MEMBER;
}

AW_INLINE local AW_TYPE *AW_TEAMED(cell)(local AW_NAMED(tile_storage) * storage, uint place)
{
    const uint first = (aw_local_id() - AW_TEAM_MEMBER) * (AW_ITEMS);
    return AW_NAMED(cell_at)(storage, first + place);
}

/* The halves of an exchange, which need a sync between them: put_blocked(), get_blocked(),
 * put_striped(), get_striped() and put_at(). */
#define AW_DEFINE_PUT_AND_GET(put, get, place_of)                                                \
    AW_INLINE void put(local AW_NAMED(tile_storage) * storage, const AW_TYPE *items, uint count) \
    {                                                                                            \
        AW_EACH(k, AW_ITEMS)                                                                     \
            if (place_of(k) < count)                                                             \
                *AW_TEAMED(cell)(storage, place_of(k)) = items[k];                               \
    }                                                                                            \
    AW_INLINE void get(local AW_NAMED(tile_storage) * storage, AW_TYPE * items, uint count)      \
    {                                                                                            \
        AW_EACH(k, AW_ITEMS)                                                                     \
            if (place_of(k) < count)                                                             \
                items[k] = *AW_TEAMED(cell)(storage, place_of(k));                               \
    }
AW_DEFINE_PUT_AND_GET(AW_TEAMED(put_blocked), AW_TEAMED(get_blocked), AW_TEAMED(blocked_place))
AW_DEFINE_PUT_AND_GET(AW_TEAMED(put_striped), AW_TEAMED(get_striped), AW_TEAMED(striped_place))
#undef AW_DEFINE_PUT_AND_GET

AW_INLINE void AW_TEAMED(put_at)(local AW_NAMED(tile_storage) * storage, const AW_TYPE *items,
                                 const uint *places)
{
    AW_EACH(k, AW_ITEMS)
        if (places[k] < AW_TEAMED(tile_items))
            *AW_TEAMED(cell)(storage, places[k]) = items[k];
}

AW_INLINE void AW_TEAMED(striped_to_blocked)(local AW_NAMED(tile_storage) * storage, AW_TYPE *items,
                                             uint count)
{
    AW_TEAMED(put_striped)(storage, items, count);
    AW_TEAM_SYNC(); /* Every work-item's puts come before any work-item's gets. */
    AW_TEAMED(get_blocked)(storage, items, count);
}

AW_INLINE void AW_TEAMED(blocked_to_striped)(local AW_NAMED(tile_storage) * storage, AW_TYPE *items,
                                             uint count)
{
    AW_TEAMED(put_blocked)(storage, items, count);
    AW_TEAM_SYNC(); /* Every work-item's puts come before any work-item's gets. */
    AW_TEAMED(get_striped)(storage, items, count);
}

/* Moves each item to its place, or drops it if that is outside the tile. The places must differ,
 * and cover the first `count`. */
AW_INLINE void AW_TEAMED(scatter_to_blocked)(local AW_NAMED(tile_storage) * storage, AW_TYPE *items,
                                             const uint *places, uint count)
{
    AW_TEAMED(put_at)(storage, items, places);
    AW_TEAM_SYNC(); /* Every work-item's puts come before any work-item's gets. */
    AW_TEAMED(get_blocked)(storage, items, count);
}

AW_INLINE void AW_TEAMED(scatter_to_striped)(local AW_NAMED(tile_storage) * storage, AW_TYPE *items,
                                             const uint *places, uint count)
{
    AW_TEAMED(put_at)(storage, items, places);
    AW_TEAM_SYNC(); /* Every work-item's puts come before any work-item's gets. */
    AW_TEAMED(get_striped)(storage, items, count);
}

AW_INLINE void AW_TEAMED(load_striped)(global const AW_TYPE *from, AW_TYPE *items, uint count)
{
    AW_EACH(k, AW_ITEMS)
        if (AW_TEAMED(striped_place)(k) < count)
            items[k] = from[AW_TEAMED(striped_place)(k)];
}

AW_INLINE void AW_TEAMED(store_striped)(global AW_TYPE *to, const AW_TYPE *items, uint count)
{
    AW_EACH(k, AW_ITEMS)
        if (AW_TEAMED(striped_place)(k) < count)
            to[AW_TEAMED(striped_place)(k)] = items[k];
}

/* Loads a blocked tile: coalesced striped loads, and then an exchange. Items from `count` on keep
 * their values. */
AW_INLINE void AW_TEAMED(load)(local AW_NAMED(tile_storage) * storage, global const AW_TYPE *from,
                               AW_TYPE *items, uint count)
{
    AW_TYPE striped[AW_ITEMS];
    AW_TEAMED(load_striped)(from, striped, count);
    AW_TEAMED(put_striped)(storage, striped, count);
    AW_TEAM_SYNC(); /* Every work-item's puts come before any work-item's gets. */
    AW_TEAMED(get_blocked)(storage, items, count);
}

AW_INLINE void AW_TEAMED(store)(local AW_NAMED(tile_storage) * storage, global AW_TYPE *to,
                                const AW_TYPE *items, uint count)
{
    AW_TYPE striped[AW_ITEMS];
    AW_TEAMED(put_blocked)(storage, items, count);
    AW_TEAM_SYNC(); /* Every work-item's puts come before any work-item's gets. */
    AW_TEAMED(get_striped)(storage, striped, count);
    AW_TEAMED(store_striped)(to, striped, count);
}
