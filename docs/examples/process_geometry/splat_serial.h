/* A frame for splat.h, and its lists as the host makes them. */
#ifndef EXAMPLES_SPLAT_SERIAL_H
#define EXAMPLES_SPLAT_SERIAL_H

#include "../made_up.h"
#include "splat.h"

#include <math.h>

/* Room for the lists of n such splats, which touch 4.5 tiles on average. */
#define LIST_ROOM(n) (5 * (n) + TILES)

/* Most are small and near the middle of the frame. A few are large, and some lie outside. */
static inline void make_splats(splat *splats, uint32_t n)
{
    uint64_t state = 1;
    for (uint32_t i = 0; i < n; i++) {
        splats[i].x = (float)(960 + 400 * next_normal(&state));
        splats[i].y = (float)(540 + 225 * next_normal(&state));
        splats[i].radius = (float)(4.4 * exp(next_normal(&state)));
        splats[i].depth = (float)(8 * exp(next_normal(&state)));
    }
}

typedef struct span {
    int first, end;
} span;

static inline span tiles_along(float centre, float radius, int tiles)
{
    const float low = centre - radius, high = centre + radius;
    const int first = (int)floorf(low / TILE_SIDE), end = (int)ceilf(high / TILE_SIDE);
    return (span){first > 0 ? first : 0, end < tiles ? end : tiles};
}

typedef struct ranked {
    float depth;
    uint32_t index;
} ranked;

static inline int by_depth(const void *left, const void *right)
{
    const ranked *const a = left, *const b = right;
    return a->depth != b->depth ? (a->depth > b->depth) - (a->depth < b->depth)
                                : (a->index > b->index) - (a->index < b->index);
}

/* Goes through the splats nearest first. Each must be next in the list of each of its tiles. */
static inline bool are_right_bins(const splat *splats, uint32_t n, const uint32_t *listed,
                                  const uint32_t *starts)
{
    ranked *const order = zeroed(n, sizeof *order);
    uint32_t *const lengths = zeroed(TILES, sizeof *lengths);
    for (uint32_t i = 0; i < n; i++)
        order[i] = (ranked){splats[i].depth, i};
    qsort(order, n, sizeof *order, by_depth);

    bool is_right = starts[0] == 0;
    for (uint32_t k = 0; k < n; k++) {
        const splat s = splats[order[k].index];
        const span across = tiles_along(s.x, s.radius, TILES_ACROSS);
        const span down = tiles_along(s.y, s.radius, TILES_DOWN);
        for (int y = down.first; y < down.end; y++)
            for (int x = across.first; x < across.end; x++) {
                const int tile = y * TILES_ACROSS + x;
                const uint64_t place = (uint64_t)starts[tile] + lengths[tile]++;
                is_right &= place < LIST_ROOM((uint64_t)n) && listed[place] == order[k].index;
            }
    }
    for (size_t tile = 0; tile < TILES; tile++)
        is_right &= starts[tile] + lengths[tile] == starts[tile + 1];
    free(order);
    free(lengths);
    return is_right;
}

#endif
