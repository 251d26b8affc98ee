/* Runs bfs.h on a made-up graph. */
#include "../example.h"

#include "bfs_serial.h"

enum { VERTICES = 20000, EDGES = MEAN_DEGREE * VERTICES, SOURCE = VERTICES / 2 };

int main(void)
{
    static uint32_t offsets[VERTICES + 1], targets[EDGES], depths[VERTICES];
    make_graph(offsets, VERTICES, targets, EDGES);

    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);
    const graph g = {allocate(aw, AW_U32, VERTICES + 1), allocate(aw, AW_U32, EDGES)};
    const frontier f = {allocate(aw, AW_U32, VERTICES), allocate(aw, AW_U32, 1)};
    const aw_view found = allocate(aw, AW_U32, VERTICES);
    aw_copy(aw, aw_host(AW_U32, offsets, VERTICES + 1), g.offsets);
    aw_copy(aw, aw_host(AW_U32, targets, EDGES), g.targets);
    require(search_graph(aw, &g, SOURCE, found, &f) == AW_OK);
    aw_copy(aw, found, aw_host(AW_U32, depths, VERTICES));
    require(aw_wait(aw) == AW_OK);
    aw_close(aw);

    require(are_right_depths(offsets, VERTICES, targets, SOURCE, depths));
    uint32_t deepest = 0;
    for (size_t v = 0; v < VERTICES; v++)
        deepest = depths[v] != UNREACHED && depths[v] > deepest ? depths[v] : deepest;
    printf("the farthest vertex is %u edges away\n", deepest);
    return EXIT_SUCCESS;
}
