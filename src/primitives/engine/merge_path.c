#include "primitives/engine/merge_path.h"

#include "expr/operand.h"
#include "primitives/engine/pairs.h"
#include "support/numbers.h"

enum {
    SERIAL_STAGE_BYTES = 16384,
    /* The stage has this many entries more than a tile. */
    SPARE_ENTRIES = 2
};

static awi_tile choose_tile(awi_call *call, awi_family family, aw_type type, bool stretches)
{
    const uint32_t bytes = awi_size_of(type);
    /* Set operations reuse the stage for 16-bit places. */
    const uint32_t staged =
        (uint32_t)awi_max(bytes <= AWI_MAX_STAGED_BYTES ? bytes : 0, sizeof(uint16_t));
    /* A warp's part of aw_merge_checks. */
    const uint32_t checks =
        (uint32_t)(sizeof(uint32_t) + awi_facts_of(call)->info.lane_width * sizeof(uint16_t));
    const uint32_t largest_so_far = call->tile_items;
    awi_tile tile = awi_choose_tile(call, family,
                                    (awi_demand){.item_bytes = bytes,
                                                 .local_per_item = staged,
                                                 .local_per_warp = sizeof(uint64_t) + checks,
                                                 .local_fixed = SPARE_ENTRIES * bytes,
                                                 .max_packet = 1});
    if (stretches && awi_facts_of(call)->info.path == AW_PATH_SERIAL)
        tile.rows = SERIAL_STAGE_BYTES / (uint32_t)awi_max(bytes, sizeof(uint64_t));
    tile.rows -= tile.rows % 2 == 0;
    tile.items = tile.group_size * tile.rows;
    call->tile_items = (uint32_t)awi_max(largest_so_far, tile.items);
    return tile;
}

awi_tile awi_stage_tile(awi_call *call, awi_family family, aw_type type)
{
    return choose_tile(call, family, type, false);
}

awi_tile awi_merge_tile(awi_call *call, awi_family family, aw_type type)
{
    return choose_tile(call, family, type, true);
}

awi_tile awi_seeker_tile(awi_call *call, aw_type type)
{
    return awi_choose_tile(call, AWI_FAMILY_SEEK,
                           (awi_demand){.item_bytes = awi_size_of(type), .max_packet = 1});
}

awi_program *awi_order_program(awi_call *call, const char *file, awi_tile tile, awi_order order,
                               awi_pairs model, aw_type index_type)
{
    awi_program *const program = awi_program_new(call, file, tile);
    awi_define_type(program, "merge_entry", awi_entries(call, model)->type);
    awi_define_type(program, "merge_index", index_type);
    awi_define(program, "MERGE_HAS_VALUES", model.values != NULL);
    awi_define(program, "MERGE_BY_INDEX", order.keys != NULL);
    awi_define(program, "MERGE_REVERSES", order.reverses);
    if (order.keys)
        awi_range_slot(program, "keys", order.keys);
    awi_function_slot(program, "less",
                      order.less ? order.less : awi_builtin(call, AW_OPERATOR_LESS),
                      awi_comparison_of((order.keys ? order.keys : model.keys)->type));
    return program;
}
