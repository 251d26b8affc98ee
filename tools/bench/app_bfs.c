/* Breadth-first search of a power-law graph. Its items are edges. */
#include "apps.h"
#include "row.h"

#include "examples/search_graphs/bfs_serial.h"

static void prepare(job *j)
{
    const uint64_t vertices = j->numbers[BFS_VERTICES] = j->n / MEAN_DEGREE + 1;
    j->numbers[BFS_SOURCE] = vertices / 2;
    uint32_t *const offsets = add_input(j, AW_U32, vertices + 1);
    make_graph(offsets, (uint32_t)vertices, add_input(j, AW_U32, j->n), (uint32_t)j->n);
    add_output(j, AW_U32, vertices);
    frontier *const f = j->state = must_allocate(1, sizeof *f);
    f->vertices = add_scratch(j, AW_U32, vertices);
    f->size = add_scratch(j, AW_U32, 1);
}

static aw_status run(job *j)
{
    const graph g = {j->in[BFS_OFFSETS], j->in[BFS_TARGETS]};
    return search_graph(j->aw, &g, (uint32_t)j->numbers[BFS_SOURCE], j->out[0], j->state);
}

static bool check(const job *j)
{
    return are_right_depths(j->host_in[BFS_OFFSETS], (uint32_t)j->numbers[BFS_VERTICES],
                            j->host_in[BFS_TARGETS], (uint32_t)j->numbers[BFS_SOURCE],
                            j->host_out[0]);
}

static const row rows[] = {
    {"app/bfs", prepare, run, check, "CUB", PEER(cub_bfs), .items = 64000000},
};
ROWS(app_bfs, rows);
