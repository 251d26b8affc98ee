/* A scene for bvh.h, and its tree as the host builds it, from the root down. */
#ifndef EXAMPLES_BVH_SERIAL_H
#define EXAMPLES_BVH_SERIAL_H

#include "../made_up.h"
#include "bvh.h"

#include <math.h>

enum { AXIS_BITS = 10 };

/* Small boxes in clusters of many sizes, as the triangles of a scene's objects are. */
static inline void make_boxes(box *boxes, uint32_t n)
{
    uint64_t state = 1;
    for (uint32_t i = 0; i < n;) {
        const double radius = 0.5 + 4 * next_uniform(&state);
        double centre[3];
        for (size_t k = 0; k < 3; k++)
            centre[k] = 100 * next_uniform(&state);
        for (uint32_t left = n / 1000 + 20; left > 0 && i < n; left--, i++)
            for (size_t k = 0; k < 3; k++) {
                boxes[i].low[k] = (float)(centre[k] + radius * next_normal(&state));
                boxes[i].high[k] = boxes[i].low[k] + (float)(0.1 * next_uniform(&state));
            }
    }
}

static inline box enclosing(box a, box b)
{
    for (size_t k = 0; k < 3; k++) {
        a.low[k] = b.low[k] < a.low[k] ? b.low[k] : a.low[k];
        a.high[k] = b.high[k] > a.high[k] ? b.high[k] : a.high[k];
    }
    return a;
}

/* A centre within rounding of a cell's face may be on either side. */
static inline bool is_code_of(uint32_t code, box item, box scene)
{
    bool is_right = true;
    for (size_t k = 0; k < 3; k++) {
        uint32_t cell = 0;
        for (size_t bit = 0; bit < AXIS_BITS; bit++)
            cell |= (code >> (3 * bit + k) & 1) << bit;
        const double centre = ((double)item.low[k] + item.high[k]) / 2;
        const double place = (centre - scene.low[k]) / (scene.high[k] - scene.low[k]);
        is_right &= fabs(place - (cell + 0.5) / (1 << AXIS_BITS)) < 0.5 / (1 << AXIS_BITS) + 1e-6;
    }
    return is_right;
}

typedef struct host_bvh {
    const box *boxes;
    const branch *branches;
    const uint32_t *codes;
    const uint32_t *order;
} host_bvh;

static inline uint64_t gap_after(const host_bvh *tree, uint32_t k)
{
    return (uint64_t)(tree->codes[k] ^ tree->codes[k + 1]) << 32 | (k ^ (k + 1));
}

/* Whether branch `place` is the subtree of the leaves from `first` to `last`. */
static inline bool is_subtree(const host_bvh *tree, size_t place, uint32_t first, uint32_t last)
{
    branch expected = {tree->boxes[tree->order[first]], tree->order[first], last - first + 1};
    if (first < last) {
        uint32_t node = first;
        for (uint32_t k = first + 1; k < last; k++)
            node = gap_after(tree, k) > gap_after(tree, node) ? k : node;
        const size_t left = 2 * (size_t)node;
        if (!is_subtree(tree, left, first, node) || !is_subtree(tree, left + 1, node + 1, last))
            return false;
        expected.bounds = enclosing(tree->branches[left].bounds, tree->branches[left + 1].bounds);
        expected.target = node;
    }
    const branch *const found = &tree->branches[place];
    bool is_right = found->target == expected.target && found->leaves == expected.leaves;
    for (size_t k = 0; k < 3; k++)
        is_right &= found->bounds.low[k] == expected.bounds.low[k] &&
                    found->bounds.high[k] == expected.bounds.high[k];
    return is_right;
}

static inline bool is_right_bvh(const host_bvh *tree, uint32_t n)
{
    box scene = tree->boxes[0];
    for (uint32_t i = 1; i < n; i++)
        scene = enclosing(scene, tree->boxes[i]);
    const uint32_t *const codes = tree->codes;
    const uint32_t *const order = tree->order;
    bool *const is_placed = zeroed(n, sizeof *is_placed);
    bool is_right = true;
    for (uint32_t k = 0; k < n && is_right; k++) {
        is_right = order[k] < n && !is_placed[order[k]] &&
                   is_code_of(codes[k], tree->boxes[order[k]], scene) &&
                   (k == 0 || codes[k - 1] < codes[k] ||
                    (codes[k - 1] == codes[k] && order[k - 1] < order[k]));
        is_placed[is_right ? order[k] : n] = true;
    }
    free(is_placed);
    return is_right && is_subtree(tree, 2 * ((size_t)n - 1), 0, n - 1);
}

#endif
