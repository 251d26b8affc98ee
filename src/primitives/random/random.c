#include <anywarp/random.h>

#include "expr/operand.h"
#include "expr/program.h"
#include "primitives/engine/tile.h"
#include "primitives/random/distribution.h"

/* A packet is always one Philox block, whatever the tuning row says. */
static awi_tile choose_tile(awi_call *call, uint32_t per_block)
{
    awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_RANDOM,
        (awi_demand){.item_bytes = AWI_RANDOM_BLOCK_BYTES / per_block, .max_packet = per_block});
    tile.packet = per_block;
    call->tile_items = tile.items = tile.group_size * tile.rows * tile.packet;
    return tile;
}

static void plan_fill(awi_call *call, const awi_range *out, const awi_function *draw,
                      const aw_random_options *options)
{
    const uint32_t per_block = awi_numbers_per_block(out->type);
    const uint32_t skipped = (uint32_t)(options->offset % per_block);
    const awi_tile tile = choose_tile(call, per_block);
    awi_program *const program = awi_program_new(call, "device/random.cl", tile);
    awi_range_slot(program, "out", out);
    awi_function_slot(program, "draw", draw,
                      (awi_signature){out->type, 2, {AW_VECTOR(AW_U32, 4), AW_U32}, false});
    AWI_LAUNCH(program, "random_fill",
               out->capacity ? awi_chunk_count(tile, out->capacity + skipped) : 0,
               awi_arg_u64(options->seed), awi_arg_u64(options->stream),
               awi_arg_u64(options->offset / per_block), awi_arg_u32(skipped));
}

aw_status aw_random(aw_context *context, aw_view out, const aw_random_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_random_options *const own = AWI_OPTIONS(&call, options);
    const awi_range *const numbers = awi_output(&call, "out", &out);
    aw_function function = {0};
    if (awi_ok(&call))
        awi_check(&call, awi_random_function(numbers->type, numbers->capacity, own, AWI_FROM_BLOCK,
                                             &function));
    const awi_function *const draw = awi_function_input(&call, "options", &function);
    awi_fills(&call, numbers, numbers);
    if (awi_accept(&call))
        plan_fill(&call, numbers, draw, own);
    return awi_finish(&call);
}

aw_view aw_random_view(aw_type type, uint64_t count, const aw_random_options *options)
{
    aw_random_options own;
    aw_function function = {0};
    aw_status status = awi_read_options(&own, sizeof own, options);
    if (status == AW_OK)
        status = awi_check_type(type);
    if (status == AW_OK)
        status = awi_random_function(type, count, &own, AWI_FROM_INDEX, &function);
    if (status == AW_OK)
        return aw_map(type, function, aw_counting(AW_U64, (int64_t)own.offset, count));
    aw_view invalid = {0};
    awi_invalidate(&invalid.parts, status, "%s: %s", __func__, aw_last_error());
    return invalid;
}
