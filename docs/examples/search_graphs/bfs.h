/* Breadth-first search, a level at a time. A batched copy shares out the frontier's edges evenly,
 * however skewed the degrees, and what it "copies" to is a function that visits their targets. */
#ifndef EXAMPLES_BFS_H
#define EXAMPLES_BFS_H

#include <anywarp/anywarp.h>

#define UNREACHED UINT32_MAX

/* The frontier's size stays on the device. The host asks for it only to know when to stop. */
enum { LEVELS_AT_ONCE = 8 };

/* Vertex v's edges lead to `targets` from `offsets[v]` up to `offsets[v + 1]`. All are u32. */
typedef struct graph {
    aw_view offsets, targets;
} graph;

/* Scratch: a u32 for each vertex, and one u32. */
typedef struct frontier {
    aw_view vertices, size;
} frontier;

/* `depths` gets each vertex's distance from `source`, or UNREACHED. */
static inline aw_status search_graph(aw_context *aw, const graph *g, uint32_t source,
                                     aw_view depths, const frontier *f)
{
    const uint64_t n = aw_view_capacity(depths);
    const aw_view all = aw_counting(AW_U32, 0, n), current = aw_take(f->vertices, f->size);
    const aw_view begins = aw_gather(g->offsets, current);
    const aw_view ends = aw_gather(aw_slice(g->offsets, 1, n), current);
    const aw_view degrees = aw_map(AW_U32, AW_MINUS, ends, begins);
    const aw_function start = aw_bind(aw_expr("a == source ? 0 : ~0u"), "source", aw_u32(source));
    const aw_function visit = aw_bind_writable(
        aw_body("if (depths[a] > level) atomic_min(&depths[a], level);"), "depths", depths);

    aw_transform(aw, all, depths, start, NULL);
    aw_status status = aw_copy(aw, aw_zip(aw_u32(source), aw_u32(1)),
                               aw_zip(aw_slice(f->vertices, 0, 1), f->size));
    for (uint32_t level = 1, size = 1; size > 0 && status == AW_OK; level++) {
        const aw_view visits =
            aw_sink(AW_U32, aw_bind(visit, "level", aw_u32(level)), aw_view_capacity(g->targets));
        const aw_function is_new = aw_bind(aw_expr("a == level"), "level", aw_u32(level));
        aw_batched_copy(aw, g->targets, begins, degrees, visits, NULL);
        /* Selecting leaves the next frontier in order, so its edges are read in order too. */
        status = aw_select(aw, all, f->vertices, f->size, is_new, AW_SELECT(.stencil = depths));
        if (level % LEVELS_AT_ONCE == 0) {
            size = 0;
            aw_copy(aw, f->size, aw_host(AW_U32, &size, 1));
        }
    }
    return status;
}

#endif
