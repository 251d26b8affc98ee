/* A linear bounding volume hierarchy. */
#include "apps.h"
#include "row.h"

#include "examples/write_kernels/bvh_serial.h"

extern const char bvh_source[];

typedef struct builder {
    aw_program program;
    bvh tree;
} builder;

static void prepare(job *j)
{
    make_boxes(add_input(j, BOX, j->n), (uint32_t)j->n);
    add_output(j, BRANCH, 2 * j->n - 1);
    add_output(j, AW_U32, j->n);
    add_output(j, AW_U32, j->n);
    builder *const b = j->state = must_allocate(1, sizeof *b);
    b->tree = (bvh){j->out[BVH_BRANCHES], j->out[BVH_CODES], j->out[BVH_ORDER]};
    b->tree.arrivals = add_scratch(j, AW_U32, j->n);
    b->tree.scene = add_scratch(j, BOX, 1);
    aw_build(j->aw, &b->program, AW_BUILD(.text = bvh_source, .group = {BVH_GROUP}));
}

static aw_status run(job *j)
{
    const builder *const b = j->state;
    return build_bvh(j->aw, b->program, j->in[0], &b->tree);
}

static bool check(const job *j)
{
    const host_bvh tree = {j->host_in[0], j->host_out[BVH_BRANCHES], j->host_out[BVH_CODES],
                           j->host_out[BVH_ORDER]};
    return is_right_bvh(&tree, (uint32_t)j->n);
}

static const row rows[] = {
    {"app/bvh", prepare, run, check, "CUB", PEER(cub_bvh), .items = 4000000},
};
ROWS(app_bvh, rows);
