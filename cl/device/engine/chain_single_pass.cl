/* chain.cl in one launch. A tile posts its aggregate, looks back, and posts its inclusive sum.
 *
 * Spans. That adds tile after tile to one running sum, which would drift if it rounds. So unless
 * CARRY_IS_EXACT, the look-back starts afresh with each span of tiles. Only a span's last tile
 * posts the sum from the very start, and every tile of the next span adds that to what it found.
 *
 * In place. A chain that packs items overwrites the input of earlier tiles, so the host defines
 * CARRY_ORDERS_MEMORY. A tile's loads then come before its posts, which are releases; a look-back
 * acquires them, and comes before the tile's stores and before its own inclusive post. By
 * induction, a tile stores only after every earlier one has loaded. chain_tile() must load before
 * it posts.
 */
#pragma once

#include "look_back.cl"

enum { CHAIN_SPAN_TILES = 4096 };

/* The first tile of this one's span. Exact sums have one span, so all tests of this fold away. */
AW_INLINE uint chain_span(const chain_link *link)
{
    return CARRY_IS_EXACT ? 0 : (uint)link->tile & -CHAIN_SPAN_TILES;
}

/* Whether the tile ends a span that is not the first. */
AW_INLINE bool chain_joins_spans(const chain_link *link)
{
    return chain_span(link) > 0 && ((uint)link->tile + 1) % CHAIN_SPAN_TILES == 0;
}

/* For the first warp. */
AW_INLINE void chain_set_state(const chain_link *link, carry_status status, carry_t sum)
{
    if (aw_lane() == 0 && !chain_is_last_tile(link))
        carry_post(link->state, (uint)link->tile, status, sum);
}

AW_INLINE void chain_post(const aw_env *env, chain_link *link, aw_strip strip, carry_t sum)
{
    chain_share_strips(link, strip, sum);
    link->tile_sum = carry_none();
    if (aw_warp() == 0)
        link->tile_sum = chain_fold_strips(env, link, AW_WARPS);
    /* A span's first tile posts only an inclusive sum, so no look-back passes it. */
    if (aw_warp() == 0 && link->tile > chain_span(link))
        chain_set_state(link, CARRY_AGGREGATE, link->tile_sum.value);
}

/* The first warp finds the sum of the span's earlier tiles, and leaves it in the storage. */
AW_INLINE void chain_look_back(const aw_env *env, const chain_link *link)
{
    carry_sum before = link->before_tile;
    if (chain_span(link) > 0)
        before.exists = false; /* The seed is in the first span. */
    if (link->tile > chain_span(link))
        before =
            carry_some(carry_look_back(env, &link->storage->lanes, link->state, (uint)link->tile));
    carry_warp_sync_after_peeks(); /* What any lane has acquired comes before lane 0's release. */
    if (aw_lane() == 0) {
        if (!chain_joins_spans(link))
            chain_set_state(link, CARRY_INCLUSIVE, carry_join(env, before, link->tile_sum).value);
        link->storage->before_tile = before;
    }
}

AW_INLINE carry_sum chain_prefix(const aw_env *env, chain_link *link)
{
    const carry_sum before_strip = chain_earlier_strips(env, link);
    if (aw_warp() == 0)
        chain_look_back(env, link);
    /* In the last warp, so that this load overlaps the look-back's. */
    if (chain_span(link) > 0 && aw_local_id() == AW_GROUP_SIZE - 1)
        link->storage->before_span = carry_await_inclusive(link->state, chain_span(link) - 1);
    /* Orders both sums before their readers, and the look-back before every warp's stores. */
    carry_sync_after_peeks();
    carry_sum before = link->storage->before_tile;
    if (chain_span(link) > 0)
        before = carry_join(env, carry_some(link->storage->before_span), before);
    if (chain_joins_spans(link) && aw_warp() == 0)
        chain_set_state(link, CARRY_INCLUSIVE, carry_join(env, before, link->tile_sum).value);
    return carry_join(env, before, before_strip);
}

AW_KERNEL void chain_emit(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local chain_storage storage;
    if (aw_local_id() == 0)
        storage.ticket = get_num_groups(0) == 1 ? 0 : carry_take_ticket(CARRY_TILE_STATE);
    chain_link link = {&storage, CARRY_TILE_STATE, in_length(env), 0, true, chain_seed(env)};
    aw_group_sync(); /* Work-item 0's ticket comes before all read it. */
    if (storage.ticket < aw_tile_count(link.length))
        chain_run(env, &link, storage.ticket);
}
