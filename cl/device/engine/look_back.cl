/* A look-back through a tree of sums, whose shape the tiles' numbers alone fix.
 *
 * The nodes of level 0 are the tiles. A node of the next level is the sum of 32 of them, and so on
 * up. Each is posted by its last tile. So each base-32 digit of a tile's number counts the
 * nodes of one level that lie before it within their parent, and together those are all earlier
 * tiles. Such a row of siblings is a *part*, and a warp reads each.
 *
 * A node is posted a hand-over later than its children. So the nearest LOOK_BACK_LAG nodes of level
 * 1 are not waited for: their tiles are read, as parts of their own.
 *
 * Decoupled look-back (Merrill and Garland, 2016) goes back to whichever running sum is ready. Here
 * timing changes no bit of a float, rounding errors grow only with the tree's height, and all the
 * parts can be read at the same time.
 */
#pragma once

#include "carry.cl"

enum {
    LOOK_BACK_DIGIT_BITS = 5,
    LOOK_BACK_RADIX = 1 << LOOK_BACK_DIGIT_BITS,
    LOOK_BACK_LEVELS = AW_DIVIDE_UP(32, LOOK_BACK_DIGIT_BITS),
    LOOK_BACK_LAG = 2, /* On an H100, none costs up to 15%, one 3%, and three gain little. */
    LOOK_BACK_PARTS = LOOK_BACK_LAG + LOOK_BACK_LEVELS,
    LOOK_BACK_POLLS = 256 /* After so many a node is late. One that is under way needs a few. */
};

#define LOOK_BACK_NO_TILE UINT_MAX

/* Emulated lanes cannot work while other warps wait, so there lane 0 reads alone. */
#define LOOK_BACK_LANES (AW_NATIVE_LANES ? AW_LANES : 1)

/* The node of `level` that `tile` belongs to. */
AW_INLINE uint look_back_node(uint tile, uint level)
{
    return level < LOOK_BACK_LEVELS ? tile >> level * LOOK_BACK_DIGIT_BITS : 0;
}

/* Whether `tile` is the last of its node of `level`, which it must then post. */
AW_INLINE bool look_back_completes(uint tile, uint level)
{
    return look_back_node(tile + 1, level) != look_back_node(tile, level);
}

/* The levels lie one after another in the tile state; there is a work-group for each tile. */
AW_INLINE uint look_back_slot(uint level, uint node)
{
    AW_ROLLED
    for (uint below = 0; below < level; below++)
        node += look_back_node(get_num_groups(0), below);
    return node;
}

AW_INLINE void look_back_post(carry_tile_state state, uint tile, uint level, carry_t sum)
{
    carry_publish(state, look_back_slot(level, look_back_node(tile, level)), sum);
}

/* `count` nodes of a level from `first` on. There may be none. */
typedef struct look_back_part {
    uint level, first, count;
} look_back_part;

/* Parts are numbered from the nearest. */
AW_INLINE look_back_part look_back_part_of(uint tile, uint part)
{
    const uint start = tile & -LOOK_BACK_RADIX;
    if (part == 0)
        return (look_back_part){0, start, tile - start};
    if (part <= LOOK_BACK_LAG) {
        const uint distance = part * LOOK_BACK_RADIX;
        return (look_back_part){0, start - distance, start >= distance ? LOOK_BACK_RADIX : 0};
    }
    const uint level = part - LOOK_BACK_LAG;
    const uint end = look_back_node(sub_sat(start, (uint)LOOK_BACK_LAG * LOOK_BACK_RADIX), level);
    return (look_back_part){level, end & -LOOK_BACK_RADIX, end % LOOK_BACK_RADIX};
}

/* The parts from this one on have no nodes. */
AW_INLINE uint look_back_part_count(uint tile)
{
    return LOOK_BACK_LAG + AW_DIVIDE_UP(32 - clz(tile), LOOK_BACK_DIGIT_BITS);
}

/* Appends the part's node `k` to `sum`. If LOOK_BACK_GIVES_UP and the node is late, this instead
 * sets `late` to the tile that should post it. */
AW_INLINE void look_back_append(const aw_env *env, carry_tile_state state, look_back_part part,
                                uint k, carry_sum *sum, uint *late)
{
    const uint slot = look_back_slot(part.level, part.first) + k;
    carry_words split;
    AW_ROLLED
    for (uint polls = 1; !carry_poll(state, slot, &split); polls++) {
        if (LOOK_BACK_GIVES_UP && polls == LOOK_BACK_POLLS) {
            *late = ((part.first + k + 1) << part.level * LOOK_BACK_DIGIT_BITS) - 1;
            return;
        }
        aw_pause();
    }
    carry_append(env, sum, split.item);
}

/* Reads the nodes of a part that has some. A whole warp calls it, and lane 0 gets their sum, unless
 * every lane gets a `late` tile in place of LOOK_BACK_NO_TILE. */
AW_INLINE carry_t look_back_read(const aw_env *env, local aw_lanes *lanes, carry_tile_state state,
                                 look_back_part part, uint *late)
{
    const uint each = AW_DIVIDE_UP(LOOK_BACK_RADIX, LOOK_BACK_LANES), own = aw_lane() * each;
    carry_sum sum = carry_none();
    *late = LOOK_BACK_NO_TILE;
    AW_ROLLED
    for (uint k = 0; k < each; k++)
        if (own + k < part.count && *late == LOOK_BACK_NO_TILE)
            look_back_append(env, state, part, own + k, &sum, late);
    if (LOOK_BACK_LANES == 1)
        return sum.value;
    const aw_mask gave_up = LOOK_BACK_GIVES_UP ? aw_ballot(lanes, *late != LOOK_BACK_NO_TILE) : 0;
    if (gave_up) {
        *late = aw_shuffle(lanes, *late, aw_first_lane(gave_up));
        return sum.value;
    }
    return carry_warp_reduce(env, lanes, sum.value, AW_DIVIDE_UP(part.count, each));
}
