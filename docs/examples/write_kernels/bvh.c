/* Runs bvh.h on a made-up scene. */
#include "../example.h"

#include "bvh_serial.h"

enum { BOXES = 30000, BRANCHES = 2 * BOXES - 1 };

int main(void)
{
    static box boxes[BOXES];
    static branch branches[BRANCHES];
    static uint32_t codes[BOXES], order[BOXES];
    make_boxes(boxes, BOXES);

    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);
    aw_program program;
    require(aw_build(aw, &program, AW_BUILD(.file = SOURCE_DIR "bvh.cl", .group = {BVH_GROUP})) ==
            AW_OK);
    const bvh tree = {.branches = aw_host(BRANCH, branches, BRANCHES),
                      .codes = aw_host(AW_U32, codes, BOXES),
                      .order = aw_host(AW_U32, order, BOXES),
                      .arrivals = allocate(aw, AW_U32, BOXES),
                      .scene = allocate(aw, BOX, 1)};
    build_bvh(aw, program, aw_host(BOX, boxes, BOXES), &tree);
    require(aw_wait(aw) == AW_OK);
    aw_close(aw);

    require(is_right_bvh(&(host_bvh){boxes, branches, codes, order}, BOXES));
    const branch *const halves = &branches[2 * (size_t)branches[BRANCHES - 1].target];
    printf("the root has %u boxes on the left and %u on the right\n", halves[0].leaves,
           halves[1].leaves);
    return EXIT_SUCCESS;
}
