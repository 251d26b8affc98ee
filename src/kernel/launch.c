#include "kernel/kernel.h"

#include "expr/operand.h"
#include "support/numbers.h"

aw_grid aw_over_items(uint64_t x, uint64_t y, uint64_t z)
{
    return (aw_grid){{x, y, z}, false};
}

aw_grid aw_over_groups(uint64_t x, uint64_t y, uint64_t z)
{
    return (aw_grid){{x, y, z}, true};
}

/* Fills in the sizes of `launch`, and returns its number of work-items. */
static uint64_t lay_out_grid(awi_call *call, const aw_program *program, aw_grid grid,
                             awi_launch_step *launch)
{
    uint64_t total = grid.extent[0] && grid.extent[1] && grid.extent[2];
    launch->dimensions = AWI_COUNT_OF(grid.extent);
    for (cl_uint axis = 0; axis < launch->dimensions && total && awi_ok(call); axis++) {
        const uint32_t group = program->group[axis];
        const uint64_t groups =
            grid.counts_groups ? grid.extent[axis] : awi_divide_up(grid.extent[axis], group);
        if (groups > awi_min(AW_MAX_GRID_EXTENT, AW_MAX_GRID_SIZE / total) / group)
            awi_refuse(call, AW_ERROR_LIMIT,
                       "grid: is over the limit of 2^32 - 1 work-items along a dimension, or 2^48 "
                       "in all");
        launch->group_size[axis] = group;
        launch->global_size[axis] = groups * group;
        total *= groups * group;
    }
    return total;
}

aw_status aw_launch_n(aw_context *context, aw_program program, const char *name, aw_grid grid,
                      const aw_argument *arguments, size_t count)
{
    awi_call call = awi_call_open(context, "aw_launch");
    awi_launch_step launch = {.kernel = awi_user_kernel(&call, &program, name)};
    const uint64_t work_items = lay_out_grid(&call, &program, grid, &launch);
    awi_argument_list taken;
    awi_take_arguments(&call, arguments, count, &taken);
    awi_check_signature(&call, launch.kernel, name, &taken);
    awi_check_item_types(&call, &program, &taken);
    if (awi_accept(&call) && work_items) {
        launch.arguments = awi_plan_parameters(&call, &taken);
        launch.argument_count = taken.parameter_count;
        awi_plan_launch(&call, launch);
        awi_plan_copies_back(&call, &taken);
    }
    return awi_finish(&call);
}
