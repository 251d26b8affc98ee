/* A linear bounding volume hierarchy: boxes are sorted along a Morton curve, and the kernel in
 * bvh.cl grows a binary tree over them. Nothing is read back. */
#ifndef EXAMPLES_BVH_H
#define EXAMPLES_BVH_H

#include <anywarp/anywarp.h>

/* Most work-items end early, and a small group is the sooner rid of the few that climb on. */
enum { BVH_GROUP = 64 };

typedef struct box {
    float low[3], high[3];
} box;

static const aw_member box_members[] = {AW_ARRAY_MEMBER(box, low, AW_F32),
                                        AW_ARRAY_MEMBER(box, high, AW_F32)};
static const aw_layout box_layout = AW_LAYOUT(box, box_members);

/* A subtree. If it has one leaf, `target` is a box's index. Otherwise it is a node, whose children
 * are branch 2 * target and the next. */
typedef struct branch {
    box bounds;
    uint32_t target, leaves;
} branch;

#define BOX aw_struct(&box_layout)
#define BRANCH AW_VECTOR(AW_U32, 8)

typedef struct bvh {
    aw_view branches; /* 2n - 1 for n boxes. The root is the last. */
    aw_view codes;    /* n u32: the leaves' Morton codes. */
    aw_view order;    /* n u32: the leaves' boxes. */
    aw_view arrivals; /* n u32 of scratch. */
    aw_view scene;    /* One box of scratch. */
} bvh;

/* Puts two zeros between each of ten bits and the next. */
static const char morton_source[] = "uint spread(uint bits)"
                                    "{"
                                    "    bits = (bits | bits << 16) & 0x030000ff;"
                                    "    bits = (bits | bits << 8) & 0x0300f00f;"
                                    "    bits = (bits | bits << 4) & 0x030c30c3;"
                                    "    return (bits | bits << 2) & 0x09249249;"
                                    "}";

/* `program` is bvh.cl, built for BVH_GROUP. */
static inline aw_status build_bvh(aw_context *aw, aw_program program, aw_view boxes,
                                  const bvh *tree)
{
    const aw_function enclose = aw_body("for (int k = 0; k < 3; k++) {"
                                        "    a.low[k] = fmin(a.low[k], b.low[k]);"
                                        "    a.high[k] = fmax(a.high[k], b.high[k]);"
                                        "}"
                                        "return a;");
    const aw_function morton =
        aw_body("uint code = 0;"
                "for (int k = 0; k < 3; k++) {"
                "    const float offset = (a.low[k] + a.high[k]) / 2 - scene.low[k];"
                "    const float cell = 1024 * offset / (scene.high[k] - scene.low[k]);"
                "    code |= spread((uint)fmin(cell, 1023)) << k;"
                "}"
                "return code;");
    const aw_function code_of = aw_bind(aw_helpers(morton, morton_source), "scene", tree->scene);
    const uint64_t n = aw_view_capacity(boxes);

    aw_reduce(aw, boxes, tree->scene, AW_REDUCE(.op = enclose));
    aw_copy(aw, aw_zip(aw_map(AW_U32, code_of, boxes), aw_constant(aw_u32(0), n)),
            aw_zip(tree->codes, tree->arrivals));
    aw_sort(aw, tree->codes, tree->codes, AW_SORT(.indices = tree->order));
    return aw_launch(aw, program, "grow", aw_over_items(n, 1, 1), aw_arg_in(boxes),
                     aw_arg_in(tree->codes), aw_arg_in(tree->order), aw_arg_out(tree->arrivals),
                     aw_arg_out(tree->branches));
}

#endif
