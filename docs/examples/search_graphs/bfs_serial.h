/* A graph for bfs.h, and its search on the host. */
#ifndef EXAMPLES_BFS_SERIAL_H
#define EXAMPLES_BFS_SERIAL_H

#include "../made_up.h"
#include "bfs.h"

#include <math.h>
#include <string.h>

enum { MEAN_DEGREE = 16 };

/* A permutation, which scatters the busiest vertices. */
static inline uint32_t vertex_of_rank(uint64_t rank, uint32_t n)
{
    return (uint32_t)(rank * 2654435761 % n);
}

/* Both ends of an edge have the rank n * u^3, for a uniform u. So degrees follow a power law with
 * the exponent 2.5. `offsets` must be zeroed. */
static inline void make_graph(uint32_t *offsets, uint32_t n, uint32_t *targets, uint32_t edges)
{
    require(n > 0);
    uint64_t state = 1;
    for (uint32_t rank = 0, before = 0; rank < n; rank++) {
        const uint32_t through = (uint32_t)(edges * cbrt((rank + 1.0) / n));
        offsets[vertex_of_rank(rank, n) + 1] = through - before;
        before = through;
    }
    for (uint32_t v = 0; v < n; v++)
        offsets[v + 1] += offsets[v];
    for (uint32_t edge = 0; edge < edges; edge++) {
        const double u = next_uniform(&state);
        targets[edge] = vertex_of_rank((uint32_t)(n * u * u * u), n);
    }
}

static inline bool are_right_depths(const uint32_t *offsets, uint32_t n, const uint32_t *targets,
                                    uint32_t source, const uint32_t *depths)
{
    uint32_t *const expected = zeroed(n, sizeof *expected), *const queue = zeroed(n, sizeof *queue);
    for (uint32_t v = 0; v < n; v++)
        expected[v] = v == source ? 0 : UNREACHED;
    queue[0] = source;
    for (uint32_t head = 0, tail = 1; head < tail; head++)
        for (uint32_t v = queue[head], edge = offsets[v]; edge < offsets[v + 1]; edge++)
            if (expected[targets[edge]] == UNREACHED) {
                expected[targets[edge]] = expected[v] + 1;
                queue[tail++] = targets[edge];
            }
    const bool is_right = memcmp(depths, expected, n * sizeof *depths) == 0;
    free(expected);
    free(queue);
    return is_right;
}

#endif
