/* Where a pass finds its entries, and where it leaves them. Slots: those of entry.cl, which are the
 * two ends of the way.
 *
 * A kernel that makes several passes defines RADIX_STOPS. From 2 on it has the slots spare_keys and
 * spare_values, and with 3 also rest_keys and rest_values; see awi_ping_pong. If
 * RADIX_SPARE_IS_JOINED, the items of spare_keys are whole entries, and if RADIX_REST_IS_JOINED, so
 * are those of rest_keys. */
#pragma once

#include "entry.cl"

#include <anywarp/port/copies.cl>

#ifndef RADIX_STOPS
#define RADIX_STOPS 1
#define RADIX_SPARE_IS_JOINED 0
#define RADIX_REST_IS_JOINED 0
#define RADIX_KEYS_ARE_COMPUTED 0
#endif

/* The entries of a range that are sorted together: at most AW_TILE_ITEMS. */
typedef struct radix_tile {
    ulong first;
    uint count;
} radix_tile;

typedef enum radix_stop { RADIX_END, RADIX_SPARE, RADIX_REST } radix_stop;

/* Runs the statement, compiled for each value that the variable `stop` can have. */
#define RADIX_FOR_STOP(stop, statement)                            \
    if (RADIX_STOPS > RADIX_REST && stop == RADIX_REST) {          \
        stop = RADIX_REST;                                         \
        statement;                                                 \
    } else if (RADIX_STOPS > RADIX_SPARE && stop == RADIX_SPARE) { \
        stop = RADIX_SPARE;                                        \
        statement;                                                 \
    } else {                                                       \
        stop = RADIX_END;                                          \
        statement;                                                 \
    }

/* An entry as a stop holds it. */
typedef union radix_stored {
    radix_entry entry;
#if RADIX_SPARE_IS_JOINED
    uint2 joined;
#endif
} radix_stored;

/* RADIX_MOVE() for a radix_stored, and the slots of a stop. */
#define RADIX_MOVE_APART(how, stop, env, index, stored) \
    RADIX_MOVE(how, stop##_keys, stop##_values, env, index, stored.entry)
#define RADIX_MOVE_JOINED(how, stop, env, index, stored) how(stop##_keys, env, index, stored.joined)
#define RADIX_MOVE_NOTHING(how, stop, env, index, stored) (void)0

#if RADIX_SPARE_IS_JOINED
#define RADIX_MOVE_SPARE RADIX_MOVE_JOINED
#elif RADIX_STOPS > 1
#define RADIX_MOVE_SPARE RADIX_MOVE_APART
#else
#define RADIX_MOVE_SPARE RADIX_MOVE_NOTHING
#endif

#if RADIX_REST_IS_JOINED
#define RADIX_MOVE_REST RADIX_MOVE_JOINED
#elif RADIX_STOPS > 2
#define RADIX_MOVE_REST RADIX_MOVE_APART
#else
#define RADIX_MOVE_REST RADIX_MOVE_NOTHING
#endif

AW_INLINE radix_entry radix_load_from(const aw_env *env, radix_stop stop, ulong index)
{
    radix_stored stored;
    if (stop == RADIX_END)
        stored.entry = radix_entry_at(env, index);
    if (stop == RADIX_SPARE)
        RADIX_MOVE_SPARE(RADIX_GET, spare, env, index, stored);
    if (stop == RADIX_REST)
        RADIX_MOVE_REST(RADIX_GET, rest, env, index, stored);
    return stored.entry;
}

AW_INLINE void radix_store_to(const aw_env *env, radix_stop stop, ulong index, radix_entry entry)
{
    const radix_stored stored = {entry};
    if (stop == RADIX_END)
        radix_store(env, index, entry);
    if (stop == RADIX_SPARE)
        RADIX_MOVE_SPARE(RADIX_PUT, spare, env, index, stored);
    if (stop == RADIX_REST)
        RADIX_MOVE_REST(RADIX_PUT, rest, env, index, stored);
}

/* The work-group asks for those members of a tile's entries that lie in memory. */
AW_INLINE void radix_prefetch_from(const aw_env *env, radix_stop stop, radix_tile tile)
{
#define RADIX_PREFETCH(slot, env, tile, item)          \
    aw_prefetch_in_bulk(slot##_bytes(env, tile.first), \
                        slot##_word_bytes ? tile.count * sizeof(slot##_t) : 0)
    if (stop == RADIX_END)
        RADIX_MOVE(RADIX_PREFETCH, keys, values, env, tile, unused);
    if (stop == RADIX_SPARE)
        RADIX_MOVE_SPARE(RADIX_PREFETCH, spare, env, tile, unused);
    if (stop == RADIX_REST)
        RADIX_MOVE_REST(RADIX_PREFETCH, rest, env, tile, unused);
}
