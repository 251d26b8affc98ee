/* Views that are lines of one width: a matrix by rows or by columns, and repeated items.
 * Item i is the child's item start + i / width * pitch + i % width * step. */
#pragma once

#include "nodes.cl"

/* clang-format off */

/* Declares n_spot_of(), which finds item `i`, and n_advance(), which moves on to the next. `word`
 * holds any `i`, and the width.
 *
 * `reciprocal` is ULONG_MAX / width, so a multiplication gives the quotient or one less. */
#define AW_GRID(n, word) \
    typedef struct n##_spot { ulong index; word along; } n##_spot; \
    AW_INLINE n##_spot n##_spot_of(const aw_env *env, word i) \
    { \
        const word width = env->n##_width; \
        word line = mul_hi(i, (word)(env->n##_reciprocal >> (64 - 8 * sizeof(word)))); \
        line += i - line * width >= width; \
        const word along = i - line * width; \
        return (n##_spot){env->n##_start + line * env->n##_pitch + along * env->n##_step, along}; \
    } \
    AW_INLINE void n##_advance(const aw_env *env, n##_spot *spot) \
    { \
        const bool wraps = ++spot->along == (word)env->n##_width; \
        spot->index += wraps ? env->n##_pitch - (env->n##_width - 1) * env->n##_step \
                             : env->n##_step; \
        spot->along = wraps ? 0 : spot->along; \
    }

#define AW_GRID_INDEX(n) n##_spot_of(env, i).index
#define AW_GRID_LOAD(n, child) AW_LOAD(n) { return child##_load(env, AW_GRID_INDEX(n)); }
#define AW_GRID_STORE(n, child) AW_STORE(n) { child##_store(env, AW_GRID_INDEX(n), item); }

/* Only a repeated view can have its length on the device. */
#define AW_GRID_LENGTH(n, child) AW_LENGTH(n) { return child##_length(env) * env->n##_times; }

/* A packet may cross lines. */
#define AW_GRID_EACH(n, statement) \
    n##_spot spot = n##_spot_of(env, i); \
    AW_EACH(k, AW_PACKET) { statement; n##_advance(env, &spot); }
#define AW_GRID_READER(n, child) \
    AW_GRID_LOAD(n, child) \
    AW_LOAD_PACKET(n) { AW_GRID_EACH(n, items[k] = child##_load(env, spot.index)) }
#define AW_GRID_WRITER(n, child) \
    AW_GRID_STORE(n, child) \
    AW_STORE_PACKET(n) { AW_GRID_EACH(n, child##_store(env, spot.index, items[k])) }

/* Each packet is one of the child's. */
#define AW_PACKET_GRID_LENGTH AW_GRID_LENGTH
#define AW_PACKET_GRID_READER(n, child) \
    AW_GRID_LOAD(n, child) \
    AW_LOAD_PACKET(n) { child##_load_packet(env, AW_GRID_INDEX(n), items); }
#define AW_PACKET_GRID_WRITER(n, child) \
    AW_GRID_STORE(n, child) \
    AW_STORE_PACKET(n) { child##_store_packet(env, AW_GRID_INDEX(n), items); }

/* Each packet repeats one item. */
#define AW_UNIFORM_GRID_LENGTH AW_GRID_LENGTH
#define AW_UNIFORM_GRID_READER(n, child) \
    AW_GRID_LOAD(n, child) \
    AW_LOAD_PACKET(n) { const n##_t item = n##_load(env, i); AW_EACH(k, AW_PACKET) items[k] = item; }

/* Each line is the whole of a child whose length is on the device. */
#define AW_CYCLE_LENGTH AW_GRID_LENGTH
#define AW_CYCLE_READER(n, child) AW_MOVED_READER(n, child, i % child##_length(env))

/* clang-format on */
