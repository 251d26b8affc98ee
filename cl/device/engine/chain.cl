/* The engine of every primitive in which a warp needs the sum of all strips before its own.
 *
 * The including file defines what carry.cl needs, a struct `chain_stash` for its own local memory,
 * and then, after including this file, chain_seed() and chain_tile(). The latter
 * loads a strip, calls chain_post() and chain_prefix(), and if `link->emits`, writes its output.
 * It may set CHAIN_PREFETCHES, to ask for a tile of the slot `in` while a ticket is awaited.
 * chain_tile() is compiled a second time for whole tiles, unless the file defines
 * CHAIN_SPECIALISES_ITSELF and uses AW_SPECIALISE() on just the steps that test bounds.
 *
 * If CARRY_IS_SINGLE_PASS that is one launch, in which each work-group takes one tile and looks
 * back. Otherwise each takes a chunk of tiles: `chain_count` sums each chunk, and `chain_emit`
 * starts from those sums.
 *
 * If the input has a head, that is padded to fill tile 0, so that the other tiles' packets are
 * aligned. `link->length` then counts the padding, and an empty strip must post the identity.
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
#if CARRY_IS_SINGLE_PASS
    carry_t parts[LOOK_BACK_PARTS];
    uint ticket, late;
#endif
} chain_storage;

typedef struct chain_link {
    local chain_storage *storage;
    carry_tile_state state;
    ulong length, tile;
    bool emits;
    carry_sum before_tile;
    uint strips;      /* How many of the tile's strips have items. */
    carry_t tile_sum; /* In a single pass, only work-item 0 has it. */
} chain_link;

/* What comes before the first item, if anything. */
AW_INLINE carry_sum chain_seed(const aw_env *env);
AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip);

/* Takes lane 0's sum of the strip, which is ignored if the strip is empty. Later tiles wait for
 * it, so work that the sum does not need belongs between this and chain_prefix(). */
AW_INLINE void chain_post(const aw_env *env, chain_link *link, aw_strip strip, carry_t sum);

/* The sum of the seed and every item before this warp's strip. It may instead clear `link->emits`.
 */
AW_INLINE carry_sum chain_prefix(const aw_env *env, chain_link *link);

AW_INLINE bool chain_is_last_tile(const chain_link *link)
{
    return link->tile == aw_tile_count(link->length) - 1;
}

/* Whether this is the work-item that writes what is known only at the end, such as a count. */
AW_INLINE bool chain_closes(const chain_link *link)
{
    return chain_is_last_tile(link) && aw_local_id() == AW_GROUP_SIZE - 1;
}

/* The sum of the tile's first `warps` strips, at least one; unspecified if the tile is empty. */
AW_INLINE carry_t chain_fold_strips(const aw_env *env, const chain_link *link, uint warps)
{
    carry_t sum = link->storage->strips.totals[0];
    AW_EACH(warp, AW_WARPS - 1) {
        /* Loaded outside the test, so that the loads overlap. */
        const carry_t next = link->storage->strips.totals[warp + 1];
        if (warp + 1 < min(warps, link->strips))
            sum = carry_op(env, sum, next);
    }
    return sum;
}

/* Shares the strips' sums within the work-group. */
AW_INLINE void chain_share_strips(chain_link *link, aw_strip strip, carry_t sum)
{
    if (aw_lane() == 0)
        link->storage->strips.totals[aw_warp()] = sum;
    /* Orders the strips' sums before their readers, and the tile's loads before its posts and its
     * stores. */
    carry_sync_before_post();
    link->strips = strip.is_whole
                       ? AW_WARPS
                       : AW_DIVIDE_UP(aw_items_in_tile(link->tile, link->length), AW_STRIP_ITEMS);
}

/* Appends the sum of the tile's strips before this warp's. */
AW_INLINE void chain_append_strips(const aw_env *env, const chain_link *link, carry_sum *sum)
{
    if (aw_warp() > 0 && link->strips > 0)
        carry_append(env, sum, chain_fold_strips(env, link, aw_warp()));
}

AW_INLINE ulong chain_length(const aw_env *env)
{
#ifdef AW_HAS_HEAD
    return in_length(env) + (AW_TILE_ITEMS - AW_HEAD_OF(in, env));
#else
    return in_length(env);
#endif
}

AW_INLINE aw_strip chain_strip(const aw_env *env, const chain_link *link)
{
#ifdef AW_HAS_HEAD
    const ulong head = AW_HEAD_OF(in, env);
    aw_strip strip = aw_strip_of(link->tile, link->tile == 0 ? head : link->length);
    if (link->tile > 0)
        strip.first -= AW_TILE_ITEMS - head;
    return strip;
#else
    return aw_strip_of(link->tile, link->length);
#endif
}

AW_INLINE void chain_run(const aw_env *env, chain_link *link, ulong tile)
{
    link->tile = tile;
    aw_strip strip = chain_strip(env, link);
#ifdef CHAIN_SPECIALISES_ITSELF
    chain_tile(env, link, strip);
#else
    AW_SPECIALISE(strip, chain_tile(env, link, strip));
#endif
}

#if CARRY_IS_SINGLE_PASS
#include "chain_single_pass.cl"
#else
#include "chain_multi_pass.cl"
#endif
