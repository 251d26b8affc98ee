#include "primitives/engine/fixed_tree.h"

#include "expr/program.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/tile.h"
#include "support/numbers.h"

/* What all levels of cl/device/engine/fixed_tree.cl share. */
typedef struct tree {
    awi_tile tile;
    const awi_function *op;
    const awi_range *length, *init, *identity;
    bool scans;
} tree;

typedef struct level {
    const awi_range *in, *out;
    uint32_t shift;
    bool is_exclusive;
    const awi_range *total; /* Or NULL. */
} level;

/* A tile of a power of two items, and at least two, so that each level is shorter than the last. */
static awi_tile choose_tile(awi_call *call, aw_type type)
{
    const uint32_t bytes = awi_size_of(type);
    /* The heap has two nodes a packet, which is at worst one item. */
    awi_tile tile = awi_choose_tile(call, AWI_FAMILY_FIXED_TREE,
                                    (awi_demand){.item_bytes = bytes, .local_per_item = 2 * bytes});
    tile.group_size = (uint32_t)awi_floor_power_of_two(tile.group_size);
    tile.rows = (uint32_t)awi_max(awi_floor_power_of_two(tile.rows),
                                  tile.group_size * tile.packet == 1 ? 2 : 1);
    call->tile_items = tile.items = tile.group_size * tile.rows * tile.packet;
    return tile;
}

static awi_program *new_program(awi_call *call, const tree *t, level at)
{
    awi_program *const program = awi_program_new(call, "device/engine/fixed_tree.cl", t->tile);
    awi_define(program, "AW_IS_REPRODUCIBLE", true);
    awi_define(program, "TREE_SCANS", t->scans);
    awi_define(program, "TREE_HAS_INIT", t->init != NULL);
    awi_define(program, "TREE_HAS_IDENTITY", t->identity != NULL);
    awi_define(program, "TREE_HAS_TOTAL", at.total != NULL);
    if (at.total)
        awi_range_slot(program, "total", at.total);
    awi_range_slot(program, "in", at.in);
    awi_range_slot(program, "out", at.out);
    awi_range_slot(program, "whole_length", t->length);
    awi_function_slot(program, "op", t->op, awi_operator_on(at.out->type));
    if (t->init)
        awi_range_slot(program, "init", t->init);
    if (t->identity)
        awi_range_slot(program, "identity", t->identity);
    return program;
}

static void plan_level(awi_call *call, const tree *t, level at)
{
    awi_program *const program = new_program(call, t, at);
    const awi_argument shift = awi_arg_u32(at.shift);
    const uint64_t full_tiles = at.in->capacity / t->tile.items;
    awi_argument above = awi_arg_buffer(NULL);
    if (full_tiles) {
        /* The level above scans the tiles' sums in place, or reduces them into the first. */
        const awi_range *const sums = awi_scratch(call, at.out->type, full_tiles);
        above = awi_arg_scratch(sums);
        AWI_LAUNCH(program, "tree_sum_tiles", full_tiles, shift, above);
        plan_level(call, t, (level){sums, sums, at.shift + awi_bit_width(t->tile.items - 1)});
    }
    if (t->scans)
        AWI_LAUNCH(program, "tree_scan_tiles", awi_tile_count(t->tile, at.in->capacity), shift,
                   above, awi_arg_u32(at.is_exclusive));
    else
        AWI_LAUNCH(program, "tree_add_tail", 1, shift, above);
}

static void plan_tree(awi_call *call, tree t, level first)
{
    if (!awi_ok(call))
        return;
    t.tile = choose_tile(call, first.out->type);
    t.length = awi_length(call, first.in);
    first.in = awi_convert(call, first.in, first.out->type);
    const uint64_t mark = awi_scratch_mark(call);
    plan_level(call, &t, first);
    awi_scratch_release(call, mark);
}

void awi_plan_reproducible_reduce(awi_call *call, const awi_range *in, const awi_range *out,
                                  const awi_function *op, const awi_range *init)
{
    const awi_range *const identity =
        init ? NULL : awi_empty_sum(call, (awi_scan){in, out, .op = op});
    plan_tree(call, (tree){.op = op, .init = init, .identity = identity}, (level){in, out});
}

void awi_plan_reproducible_scan(awi_call *call, awi_scan scan)
{
    const awi_range *const init = awi_scan_seed(call, scan);
    const awi_range *const identity = scan.total && !init ? awi_empty_sum(call, scan) : NULL;
    plan_tree(call, (tree){.op = scan.op, .init = init, .identity = identity, .scans = true},
              (level){scan.in, scan.out, .is_exclusive = scan.exclusive, .total = scan.total});
}
