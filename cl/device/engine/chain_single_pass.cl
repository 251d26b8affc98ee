/* chain.cl in one launch. A tile posts its aggregate, and looks back for the sum of earlier ones.
 *
 * In place. A chain that packs items overwrites the input of earlier tiles, so the host defines
 * CARRY_ORDERS_MEMORY. A tile's loads then come before its posts, which are releases; a look-back
 * acquires them, and comes before the tile's stores and before its posts for higher levels. So a
 * tile stores only after every earlier one has loaded. chain_tile() must load before it posts.
 *
 * Without waiting. Where a work-group may starve the one that it waits for, the host sets
 * LOOK_BACK_GIVES_UP. A work-group that finds a node late then drops its tile, runs the tile that
 * should have posted the node, without emitting, and starts again. That posts the same bits as the
 * owner will, or finds an earlier node late, so a work-group can always finish by itself. The idea
 * is the decoupled fallback of Smith, Levien and Owens (2025). No input may be overwritten.
 */
#pragma once

#include <anywarp/port/loads.cl>

AW_INLINE void chain_post(const aw_env *env, chain_link *link, aw_strip strip, carry_t sum)
{
    chain_share_strips(link, strip, sum);
    if (aw_local_id() != 0 || chain_is_last_tile(link))
        return;
    link->strips = AW_WARPS; /* Already true; this lets the compiler fold the tests. */
    link->tile_sum = chain_fold_strips(env, link, AW_WARPS);
    if (link->before_tile.exists)
        link->tile_sum = carry_op(env, link->before_tile.value, link->tile_sum);
    look_back_post(link->state, (uint)link->tile, 0, link->tile_sum);
}

/* Whether this work-item must post the tile's node of `level`. */
AW_INLINE bool chain_posts_node(const chain_link *link, uint level)
{
    return aw_local_id() == 0 && look_back_completes((uint)link->tile, level) &&
           !chain_is_last_tile(link);
}

/* The warps take a part each, and leave its sum in the storage. */
AW_INLINE void chain_look_back(const aw_env *env, const chain_link *link)
{
    const uint tile = (uint)link->tile;
    AW_ROLLED
    for (uint p = aw_warp(); p < look_back_part_count(tile); p += AW_WARPS) {
        const look_back_part part = look_back_part_of(tile, p);
        if (part.count == 0)
            continue;
        uint late;
        const carry_t sum = look_back_read(env, &link->storage->lanes, link->state, part, &late);
        if (late != LOOK_BACK_NO_TILE) {
            if (aw_lane() == 0)
                atomic_min(&link->storage->late, late);
            break;
        }
        carry_warp_sync_after_peeks(); /* What any lane has acquired comes before lane 0's post. */
        /* At once: if it waited for the other parts, each such node would wait for the last. */
        if (p == 0 && chain_posts_node(link, 1))
            look_back_post(link->state, tile, 1, carry_op(env, sum, link->tile_sum));
        if (aw_lane() == 0)
            link->storage->parts[p] = sum;
    }
}

/* Posts the nodes above level 1 that the tile completes. All their parts have nodes. */
AW_INLINE void chain_post_high_nodes(const aw_env *env, const chain_link *link)
{
    carry_t sum = link->tile_sum;
    AW_ROLLED
    for (uint p = 0, level = 2; chain_posts_node(link, level); p++) {
        sum = carry_op(env, link->storage->parts[p], sum);
        if (p + 1 == LOOK_BACK_LAG + level)
            look_back_post(link->state, (uint)link->tile, level++, sum);
    }
}

AW_INLINE carry_sum chain_prefix(const aw_env *env, chain_link *link)
{
    const uint tile = (uint)link->tile;
    carry_sum before = {link->before_tile.value, link->before_tile.exists};
    chain_append_strips(env, link, &before);
    uint parts = 0; /* A bit for each that has nodes, found before the wait rather than after it. */
    AW_EACH(p, LOOK_BACK_PARTS)
        parts |= (uint)(look_back_part_of(tile, p).count > 0) << p;
    parts = aw_opaque(parts);
    chain_look_back(env, link);
    /* Orders the parts' sums before their readers, and the look-back before every warp's stores. */
    carry_sync_after_peeks();
    if (LOOK_BACK_GIVES_UP && link->storage->late != LOOK_BACK_NO_TILE) {
        link->emits = false;
        return (carry_sum){before.value, before.exists};
    }
    chain_post_high_nodes(env, link);
    AW_ROLLED
    for (uint p = 0; parts >> p; p++)
        if (parts >> p & 1)
            carry_prepend(env, link->storage->parts[p], &before);
    return (carry_sum){before.value, before.exists};
}

AW_KERNEL void chain_emit(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local chain_storage storage;
    const uint tiles = aw_tile_count(chain_length(env));
    if (get_group_id(0) >= tiles)
        return;
#ifdef CHAIN_PREFETCHES
    /* Tickets are taken in nearly the work-groups' order, so one of them soon reads this tile. */
    const ulong likely_first = (ulong)get_group_id(0) * AW_TILE_ITEMS;
    if (CHAIN_PREFETCHES && in_word_bytes && likely_first + AW_TILE_ITEMS <= in_length(env))
        aw_prefetch(in_bytes(env, likely_first), AW_TILE_ITEMS * sizeof(in_t));
#endif
    if (aw_local_id() == 0)
        storage.ticket = tiles == 1 ? 0 : carry_take_ticket_among(CARRY_TILE_STATE, tiles);
    const carry_sum seed = chain_seed(env);
    aw_group_sync(); /* Work-item 0's ticket comes before all read it. */
    for (uint tile = storage.ticket;;) {
        if (LOOK_BACK_GIVES_UP && aw_local_id() == 0)
            storage.late = LOOK_BACK_NO_TILE; /* The barrier in chain_post() publishes it. */
        /* The seed is part of the first tile's sum. */
        chain_link link = {&storage,
                           CARRY_TILE_STATE,
                           chain_length(env),
                           0,
                           !LOOK_BACK_GIVES_UP || tile == storage.ticket,
                           {seed.value, seed.exists && tile == 0}};
        chain_run(env, &link, tile);
        if (link.emits || !LOOK_BACK_GIVES_UP)
            break;
        tile = min(storage.late, storage.ticket);
        aw_group_sync(); /* All reads of the storage come before the next tile's writes. */
    }
}
