/* Sorts each tile of buckets in local memory: roughly by bins.cl, and then by settle.cl. Packets
 * are one item. Slots: those of overfull.cl.
 *
 * A tile with a crowded bin gets a radix sort. If that need not be stable, the tile starts again,
 * and the bins make the first pass, which is quicker and has a longer digit. */
#pragma once

#include "bins.cl"
#include "origin.cl"
#include "plan.cl"
#include "settle.cl"

#include <anywarp/device/sort/radix/entry.cl>

typedef struct local_sort_storage {
    union {
        settle_storage settle;
        struct {
            keys_t keys[AW_TILE_ITEMS];
#if RADIX_HAS_VALUES
            values_t values[AW_TILE_ITEMS];
#endif
        };
    };
    bucket_tile next;
} local_sort_storage;

/* Rows that were left unset would hold their registers from one tile to the next. */
AW_INLINE void local_sort_load(const aw_env *env, bucket_tile tile, keys_t *keys)
{
    AW_EACH(row, AW_ROWS)
        keys[row] = 0;
    BUCKET_LOAD_ROWS(keys, env, tile.first, tile.count, keys[row]);
}

/* Pieces go to the spare buffer. Values move as packets, which have the widest words. */
AW_INLINE void local_sort_store(const aw_env *env, bucket_tile tile, const radix_entry *entries)
{
    if (tile.whole_count)
        BUCKET_STORE_ROWS(spare_keys, env, tile.first, tile.count, entries[row].key);
    else
        BUCKET_STORE_ROWS(sorted_keys, env, tile.first, tile.count, entries[row].key);
#if RADIX_HAS_VALUES
    AW_EACH(row, AW_ROWS) {
        const ulong index = aw_striped_index(tile.first, row);
        if (aw_holds_striped(row, tile.count) && tile.whole_count)
            spare_values_store_packet(env, index, &entries[row].value);
        else if (aw_holds_striped(row, tile.count))
            sorted_values_store_packet(env, index, &entries[row].value);
    }
#endif
}

#if BUCKET_IS_STABLE
AW_INLINE void local_sort_write(const aw_env *env, local local_sort_storage *storage,
                                bucket_tile tile)
{
    uint sources[AW_ROWS];
    radix_entry entries[AW_ROWS];
    AW_EACH(row, AW_ROWS) {
        const uint place = min(aw_striped_place(row), tile.count - 1);
        entries[row] = radix_entry_at(env, tile.first + place);
        sources[row] = settle_tags(&storage->settle)[place].place;
    }
    aw_group_sync(); /* All have read the tags, whose memory the entries take. */
    AW_EACH(row, AW_ROWS) {
        storage->keys[aw_striped_place(row)] = entries[row].key;
#if RADIX_HAS_VALUES
        storage->values[aw_striped_place(row)] = entries[row].value;
#endif
    }
    aw_group_sync_global(); /* The entries are there, and the input may be overwritten. */
    AW_EACH(row, AW_ROWS) {
        entries[row].key = storage->keys[sources[row]];
#if RADIX_HAS_VALUES
        entries[row].value = storage->values[sources[row]];
#endif
    }
    local_sort_store(env, tile, entries);
    aw_group_sync(); /* All have read the entries, whose memory the bins take. */
}
#else
AW_INLINE void local_sort_write(const aw_env *env, local local_sort_storage *storage,
                                bucket_tile tile)
{
    radix_entry entries[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        entries[row].key = bucket_key_of(settle_tags(&storage->settle)[aw_striped_place(row)]);
    local_sort_store(env, tile, entries);
}
#endif

typedef struct local_sort_list {
    global const bucket_tile *pieces, *tiles;
    uint piece_count, tile_count;
} local_sort_list;

/* Pieces come first. Past the end, tiles are empty. */
AW_INLINE bucket_tile local_sort_tile_of(local_sort_list list, uint ticket)
{
    const uint tile = ticket - list.piece_count;
    return ticket < list.piece_count ? list.pieces[ticket]
           : tile < list.tile_count  ? list.tiles[tile]
                                     : (bucket_tile){0};
}

AW_INLINE void local_sort_crowded(local settle_storage *storage, bins_range range, uint count)
{
    const crowded c = {&storage->lanes, &storage->crowded, settle_tags(storage), count,
                       range.lowest};
    crowded_sort(&c, BUCKET_IS_STABLE ? 0 : bins_digit_bits(), range.highest - range.lowest);
}

/* Work-groups share out the tiles by an atomic ticket, after tile number `share`. Each step of
 * finding the next tile, from its ticket to its keys, overlaps a step of sorting the last. */
AW_INLINE void local_sort(const aw_env *env, local local_sort_storage *storage,
                          global bucket_plan *plan, local_sort_list list, uint share)
{
    const bucket_map map = plan->map;
    const bool is_leader = aw_local_id() == 0;
    global uint *const tickets = &plan->tickets[BUCKET_LOCAL_SORT];
    bucket_tile tile = local_sort_tile_of(list, share);
    uint ticket = is_leader ? aw_increment_early(tickets) : 0;
    keys_t keys[AW_ROWS];
    local_sort_load(env, tile, keys);
    for (bool is_second_try = false; tile.count;) {
        bucket_tile next = {0};
        if (is_leader)
            next = local_sort_tile_of(list, ticket + get_num_groups(0));
        radix_bits own[AW_ROWS];
        AW_EACH(row, AW_ROWS)
            own[row] = bucket_bits_of(map, keys[row]);
        const bins_outcome binned =
            bins_sort(&storage->settle.lanes, &storage->settle.bins, map, own, tile.count,
                      is_second_try, settle_tags(&storage->settle));
        if (is_leader)
            storage->next = next;
        /* This syncs, so the next tile is there. */
        const bool is_crowded = !settle(&storage->settle, binned);
        if (BUCKET_IS_STABLE ? is_crowded : is_second_try)
            local_sort_crowded(&storage->settle, binned.range, tile.count);
        is_second_try = !BUCKET_IS_STABLE && is_crowded;
        next = is_second_try ? tile : storage->next;
        if (is_leader && !is_second_try)
            ticket = aw_increment_early(tickets);
        if (!BUCKET_IS_STABLE) /* Entries would leave no registers for it. */
            local_sort_load(env, next, keys);
        if (!is_second_try)
            local_sort_write(env, storage, tile);
        if (BUCKET_IS_STABLE)
            local_sort_load(env, next, keys);
        tile = next;
    }
}
