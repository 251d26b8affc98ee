/* Where a pass finds its entries, and where it leaves them. Slots: those of entry.cl, which are the
 * two ends of the way.
 *
 * A kernel that makes several passes defines RADIX_STOPS. From 2 on it has the slots spare_keys and
 * spare_values, and with 3 also rest_keys and rest_values; see awi_ping_pong. If
 * RADIX_SPARE_IS_JOINED, the items of spare_keys are whole entries, and if RADIX_REST_IS_JOINED, so
 * are those of rest_keys. */
#pragma once

#include "entry.cl"

#ifndef RADIX_STOPS
#define RADIX_STOPS 1
#define RADIX_SPARE_IS_JOINED 0
#define RADIX_REST_IS_JOINED 0
#define RADIX_KEYS_ARE_COMPUTED 0
#endif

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

typedef union radix_joined {
    radix_entry entry;
    uint2 word;
} radix_joined;

AW_INLINE radix_entry radix_load_from(const aw_env *env, radix_stop stop, ulong index)
{
    radix_entry entry;
    if (stop == RADIX_END)
        entry = radix_entry_at(env, index);
#if RADIX_SPARE_IS_JOINED
    if (stop == RADIX_SPARE)
        entry = (radix_joined){.word = spare_keys_load(env, index)}.entry;
#elif RADIX_STOPS > 1
    if (stop == RADIX_SPARE)
        RADIX_MOVE(RADIX_GET, spare_keys, spare_values, env, index, entry);
#endif
#if RADIX_REST_IS_JOINED
    if (stop == RADIX_REST)
        entry = (radix_joined){.word = rest_keys_load(env, index)}.entry;
#elif RADIX_STOPS > 2
    if (stop == RADIX_REST)
        RADIX_MOVE(RADIX_GET, rest_keys, rest_values, env, index, entry);
#endif
    return entry;
}

AW_INLINE void radix_store_to(const aw_env *env, radix_stop stop, ulong index, radix_entry entry)
{
    if (stop == RADIX_END)
        radix_store(env, index, entry);
#if RADIX_SPARE_IS_JOINED
    if (stop == RADIX_SPARE)
        spare_keys_store(env, index, (radix_joined){entry}.word);
#elif RADIX_STOPS > 1
    if (stop == RADIX_SPARE)
        RADIX_MOVE(RADIX_PUT, spare_keys, spare_values, env, index, entry);
#endif
#if RADIX_REST_IS_JOINED
    if (stop == RADIX_REST)
        rest_keys_store(env, index, (radix_joined){entry}.word);
#elif RADIX_STOPS > 2
    if (stop == RADIX_REST)
        RADIX_MOVE(RADIX_PUT, rest_keys, rest_values, env, index, entry);
#endif
}
