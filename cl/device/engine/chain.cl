/* The engine of every primitive in which a warp needs the sum of all strips before its own.
 *
 * The including file defines what carry.cl needs, a struct `chain_stash` for its own local memory,
 * and then, after including this file, the two functions declared at the end. Its `chain_tile`
 * loads a strip, calls chain_post() and chain_prefix(), and if `link->emits`, writes its output.
 *
 * With a live board that is one launch, with a tile a work-group. Otherwise each work-group takes a
 * chunk of tiles: `chain_count` sums each chunk, and `chain_emit` starts from those sums.
 *
 * A live board adds tile after tile to one running sum, which would drift if it rounds. So unless
 * CARRY_IS_EXACT, the look-back starts afresh with each span of tiles. Only a span's last tile
 * posts the sum from the very start, and every tile of the next span adds that to what it found.
 *
 * A chain that packs items in place overwrites the input of earlier tiles, so the host defines
 * CARRY_ORDERS_MEMORY. A tile's loads then come before its posts, which are releases; a look-back
 * acquires them, and comes before the tile's stores and before its own inclusive post. By
 * induction, a tile stores only after every earlier one has loaded. `chain_tile` must load before
 * it posts.
 */
#pragma once

#include "carry.cl"
#if CARRY_IS_SINGLE_PASS
#include "look_back.cl"
#endif

typedef struct chain_storage {
    chain_stash stash;
    aw_lanes lanes;
    carry_block_storage strips;
    carry_sum before_tile;
#if CARRY_IS_SINGLE_PASS && !CARRY_IS_EXACT
    carry_t before_span;
#endif
    uint ticket;
} chain_storage;

typedef struct chain_link {
    local chain_storage *storage;
    carry_tile_state state;
    ulong length, tile;
    bool emits;
    carry_sum before_tile;
    uint strips; /* Of the tile, that have items. */
    carry_sum tile_sum;
} chain_link;

AW_INLINE bool chain_is_last_tile(const chain_link *link)
{
    return link->tile == aw_tile_count(link->length) - 1;
}

/* Whether this is the work-item that writes what is known only at the end, such as a count. */
AW_INLINE bool chain_closes(const chain_link *link)
{
    return chain_is_last_tile(link) && aw_local_id() == AW_GROUP_SIZE - 1;
}

/* The sum of the tile's first `warps` strips. */
AW_INLINE carry_sum chain_fold_strips(const aw_env *env, const chain_link *link, uint warps)
{
    carry_sum sum = carry_none();
    AW_EACH(warp, AW_WARPS)
        if (warp < min(warps, link->strips))
            sum = carry_then(env, sum, link->storage->strips.totals[warp]);
    return sum;
}

#if CARRY_IS_SINGLE_PASS
AW_INLINE void chain_tell(const chain_link *link, carry_status status, carry_t sum)
{
    if (aw_lane() == 0 && !chain_is_last_tile(link))
        carry_post(link->state, (uint)link->tile, status, sum);
}

enum { CHAIN_SPAN_TILES = 4096 };

/* The first tile of this one's span. */
AW_INLINE uint chain_span(const chain_link *link)
{
    return CARRY_IS_EXACT ? 0 : (uint)link->tile & -CHAIN_SPAN_TILES;
}

/* Whether the tile ends a span that is not the first. */
AW_INLINE bool chain_joins_spans(const chain_link *link)
{
    return chain_span(link) > 0 && ((uint)link->tile + 1) % CHAIN_SPAN_TILES == 0;
}

AW_INLINE void chain_hand_on(const aw_env *env, const chain_link *link)
{
    carry_sum before = link->before_tile;
    if (chain_span(link) > 0)
        before.exists = false; /* The seed is in the first span. */
    if (link->tile > chain_span(link))
        before =
            carry_some(carry_look_back(env, &link->storage->lanes, link->state, (uint)link->tile));
#ifdef CARRY_ORDERS_MEMORY
    aw_warp_sync(); /* What any lane has acquired comes before lane 0's release. */
#endif
    if (aw_lane() == 0) {
        if (!chain_joins_spans(link))
            chain_tell(link, CARRY_INCLUSIVE, carry_join(env, before, link->tile_sum).value);
        link->storage->before_tile = before;
    }
}

/* The seed and every item before this tile. */
AW_INLINE carry_sum chain_look_back(const aw_env *env, const chain_link *link)
{
    if (aw_warp() == 0)
        chain_hand_on(env, link);
#if !CARRY_IS_EXACT
    /* In the last warp, so that this load overlaps the look-back's. */
    if (aw_local_id() == AW_GROUP_SIZE - 1 && chain_span(link) > 0)
        link->storage->before_span = carry_await_inclusive(link->state, chain_span(link) - 1);
#endif
#ifdef CARRY_ORDERS_MEMORY
    aw_group_sync_global(); /* The look-back is over, and comes before every warp's stores. */
#else
    aw_group_sync(); /* The look-back is over. */
#endif
    carry_sum before = link->storage->before_tile;
#if !CARRY_IS_EXACT
    if (chain_span(link) > 0)
        before = carry_join(env, carry_some(link->storage->before_span), before);
    if (aw_warp() == 0 && chain_joins_spans(link))
        chain_tell(link, CARRY_INCLUSIVE, carry_join(env, before, link->tile_sum).value);
#endif
    return before;
}
#endif

/* Hands in lane 0's sum of the strip, which is ignored if the strip is empty. Later tiles wait for
 * it, so work that the sum does not need belongs between this and chain_prefix(). */
AW_INLINE void chain_post(const aw_env *env, chain_link *link, aw_strip strip, carry_t sum)
{
    if (aw_lane() == 0)
        link->storage->strips.totals[aw_warp()] = sum;
#ifdef CARRY_ORDERS_MEMORY
    aw_group_sync_device(); /* The sums are there, and the tile's loads come before its posts. */
#else
    aw_group_sync_global(); /* The sums are there, and this work-group may overwrite its tile. */
#endif
    link->strips = strip.is_whole
                       ? AW_WARPS
                       : AW_DIVIDE_UP(aw_items_in_tile(link->tile, link->length), AW_STRIP_ITEMS);
    link->tile_sum = carry_none();
    if (!CARRY_IS_SINGLE_PASS || aw_warp() == 0)
        link->tile_sum = chain_fold_strips(env, link, AW_WARPS);
#if CARRY_IS_SINGLE_PASS
    /* A span's first tile posts only an inclusive sum, so no look-back passes it. */
    if (aw_warp() == 0 && link->tile > chain_span(link))
        chain_tell(link, CARRY_AGGREGATE, link->tile_sum.value);
#endif
}

/* The seed and every item before this warp's strip. */
AW_INLINE carry_sum chain_prefix(const aw_env *env, chain_link *link)
{
    carry_sum before_strip = carry_none();
    if (aw_warp() > 0)
        before_strip = chain_fold_strips(env, link, aw_warp());
#if CARRY_IS_SINGLE_PASS
    const carry_sum before = chain_look_back(env, link);
#else
    aw_group_sync();        /* The strips' sums may be overwritten. */
    const carry_sum before = link->before_tile;
    link->before_tile = carry_join(env, before, link->tile_sum);
#endif
    return carry_join(env, before, before_strip);
}

/* What comes before the first item, if anything. */
AW_INLINE carry_sum chain_seed(const aw_env *env);
AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip);

AW_INLINE void chain_run(const aw_env *env, chain_link *link, ulong tile)
{
    link->tile = tile;
    aw_strip strip = aw_strip_of(tile, link->length);
    AW_SPECIALISE(strip, chain_tile(env, link, strip));
}

#if CARRY_IS_SINGLE_PASS

AW_KERNEL void chain_emit(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local chain_storage storage;
    if (aw_local_id() == 0)
        storage.ticket = get_num_groups(0) == 1 ? 0 : carry_take_ticket(CARRY_TILE_STATE);
    chain_link link = {&storage, CARRY_TILE_STATE, in_length(env), 0, true, chain_seed(env)};
    aw_group_sync(); /* The ticket is there. */
    if (storage.ticket < aw_tile_count(link.length))
        chain_run(env, &link, storage.ticket);
}

#else

AW_KERNEL void chain_count(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local chain_storage storage;
    chain_link link = {&storage, CARRY_TILE_STATE, in_length(env), 0, false, carry_none()};
    const aw_chunk chunk = aw_own_chunk(link.length);
    if (chunk.end == aw_tile_count(link.length))
        return; /* No later chunk will ask. */
    for (ulong tile = chunk.begin; tile < chunk.end; tile++)
        chain_run(env, &link, tile);
    if (aw_local_id() == 0)
        carry_publish(link.state, get_group_id(0), link.before_tile.value);
}

AW_KERNEL void chain_emit(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local chain_storage storage;
    chain_link link = {&storage, CARRY_TILE_STATE, in_length(env), 0, true, chain_seed(env)};
    const aw_chunk chunk = aw_own_chunk(link.length);
    if (chunk.begin >= chunk.end)
        return;
    if (chunk.begin > 0) {
        const carry_t earlier =
            carry_fold_published(env, &storage.lanes, &storage.strips, link.state, get_group_id(0));
        link.before_tile = carry_then(env, link.before_tile, earlier);
        aw_group_sync(); /* The fold's storage is free for the strips' sums. */
    }
    for (ulong tile = chunk.begin; tile < chunk.end; tile++)
        chain_run(env, &link, tile);
}

#endif
