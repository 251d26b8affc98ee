/* What a primitive that can be drawn is written with. A family's file lists its own with
 * ROWS_AND_PRIMITIVES(); reduce.c is a short example. */
#ifndef BENCH_PRIMITIVE_H
#define BENCH_PRIMITIVE_H

#include "distributions.h"

typedef struct dice {
    uint64_t random;
    uint64_t longest; /* The most items in a draw. */
} dice;

#define WITH(name) (UINT32_C(1) << SET_##name)

typedef struct primitive {
    const char *name;
    /* As in a row. They find the draw in the job's `drawn`. */
    void (*prepare)(job *j);
    aw_status (*run)(job *j);
    bool (*check)(const job *j);
    const char *peer_name;
    peer_finder *find_peer; /* PEER(function), or NULL. */

    /* Chooses types, a length and settings for the sweep: only such as have a peer, if any do. */
    void (*vary)(draw *d, dice *roll);
    /* How often the sweep draws it. With 0, only when it is asked for by name. */
    unsigned weight;

    uint32_t takes, needs; /* Settings, by WITH(). All take `n` and `offset`. */
    bool needs_scalars;
    /* Why a draw cannot be run, as "setting: cause", or NULL. May be NULL itself. */
    const char *(*objection)(const draw *d);
    void (*finish)(job *j);
} primitive;

/* These return NULL if there is no such primitive. */
const primitive *primitive_at(size_t index);
const primitive *primitive_named(const char *name);

/* A setting of the job's draw, or `otherwise` if it is not set. */
static inline uint64_t setting_or(const job *j, setting which, uint64_t otherwise)
{
    return j->drawn.of[which] ? j->drawn.of[which] : otherwise;
}

/* The draw of this number in a sweep, among `count` primitives, or with 0, all. */
draw sweep_draw(uint64_t seed, uint64_t number, uint64_t longest, const primitive *const *among,
                size_t count);

bool roll_chance(dice *roll, unsigned percent);

/* A number from `least` to `most`, uniform in its logarithm. One in eight is a power of two. */
uint64_t roll_size(dice *roll, uint64_t least, uint64_t most);

/* From 1 to 99, and more often near either end. */
uint64_t roll_percent(dice *roll);

/* A number of the draw's items, whose bytes are capped. */
uint64_t roll_length(const draw *d, dice *roll);

/* Chooses types from a list of draw_types.h, and then a length. */
void roll_items_among(draw *d, dice *roll, const char *const (*types)[2], size_t count);
#define TYPE_NAMES(item, value) {#item, #value},
#define TYPE_TABLE(LIST) ((const char *const[][2]){LIST(TYPE_NAMES)})
#define ROLL_ITEMS(d, roll, LIST) \
    roll_items_among(d, roll, TYPE_TABLE(LIST), COUNT_OF(TYPE_TABLE(LIST)))

/* May replace a sort's values by indices, if they are u32. */
void roll_indices(draw *d, dice *roll);

/* Chooses a distribution that suits the items. */
void roll_data(draw *d, dice *roll);

#endif
