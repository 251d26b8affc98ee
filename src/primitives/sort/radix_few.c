/* Sorts of keys so few that launches are most of the cost. These methods do more work than a pass
 * for each digit, but in one launch or two. */
#include "primitives/sort/radix_program.h"

#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/radix.h"
#include "runtime/tile_state.h"
#include "support/numbers.h"

static awi_program *new_program(awi_call *call, const char *file, awi_tile tile,
                                const awi_radix_sort *sort, awi_pairs from, awi_pairs to)
{
    awi_program *const program = awi_radix_program(call, file, tile, sort, from.keys);
    awi_radix_move_slots(program, from, to);
    return program;
}

static void launch(awi_program *program, const char *kernel, uint64_t groups,
                   const awi_radix_sort *sort)
{
    AWI_LAUNCH(program, kernel, groups, awi_arg_u32(sort->begin_bit), awi_arg_u32(sort->end_bit));
}

void awi_plan_tile_sorts(awi_call *call, const awi_radix_sort *sort, awi_tile tile, uint64_t run,
                         awi_pairs to)
{
    AWI_LAUNCH(new_program(call, "device/sort/radix/small.cl", tile, sort, sort->in, to),
               "radix_sort_small", awi_divide_up(sort->in.keys->capacity, run),
               awi_arg_u32(sort->begin_bit), awi_arg_u32(sort->end_bit),
               awi_arg_u32((uint32_t)run));
}

static void plan_one_tile(awi_call *call, const awi_radix_sort *sort, awi_tile tile)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    const uint64_t rows = awi_divide_up(sort->in.keys->capacity, device->lane_width);
    if (rows > device->compute_units || awi_pairs_overlap(call, sort->in, sort->out))
        awi_plan_tile_sorts(call, sort, tile, tile.items, sort->out);
    else
        launch(
            new_program(call, "device/sort/radix/count_below.cl", tile, sort, sort->in, sort->out),
            "radix_count_below", rows, sort);
}

static void plan_runs(awi_call *call, const awi_radix_sort *sort, awi_tile run)
{
    const awi_pairs runs = awi_scratch_pairs(call, sort->in);
    awi_plan_tile_sorts(call, sort, run, run.items, runs);
    const awi_tile tile =
        awi_choose_tile(call, AWI_FAMILY_RADIX_INTERLEAVE,
                        (awi_demand){.item_bytes = awi_size_of(runs.keys->type), .max_packet = 1});
    awi_program *const program =
        new_program(call, "device/sort/radix/interleave.cl", tile, sort, runs, sort->out);
    AWI_LAUNCH(program, "radix_interleave", awi_divide_up(sort->in.keys->capacity, tile.group_size),
               awi_arg_u32(sort->begin_bit), awi_arg_u32(sort->end_bit), awi_arg_u32(run.items));
}

/* Interleaving searches every run for every run's keys, so its work is the square of the runs. This
 * many pairs of runs take as long as the passes would, which is least where they share a launch. */
static uint64_t most_run_pairs(const awi_call *call, const awi_radix_sort *sort)
{
    const uint64_t tenths_a_unit = awi_posts_order_memory(call, 0) ? 4 : 15;
    return tenths_a_unit * awi_radix_passes(sort) * awi_facts_of(call)->info.compute_units / 10;
}

bool awi_plan_if_few(awi_call *call, const awi_radix_sort *sort)
{
    const awi_tile tile = awi_radix_tile(call, AWI_FAMILY_RADIX_SMALL, sort->in);
    const uint64_t runs = awi_tile_count(tile, sort->in.keys->capacity);
    if (tile.group_size == 1 || runs > awi_max(1, most_run_pairs(call, sort) / runs))
        return false;
    (runs == 1 ? plan_one_tile : plan_runs)(call, sort, tile);
    return true;
}
