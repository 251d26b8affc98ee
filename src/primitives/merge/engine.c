#include "primitives/merge/engine.h"

#include "expr/operand.h"
#include "support/numbers.h"

enum {
    SERIAL_STAGE_BYTES = 16384,
    /* The stage has this many entries more than a tile. */
    SPARE_ENTRIES = 2
};

/* Searches wait on memory, and small groups spread them over the device. */
static const awi_tuning_row seeker_rows[] = {{"", 4, {64, 1, 1, 1024}},
                                             {"serial", 4, {1, 1, 1, 4}}};
static const awi_family seeker_family = AWI_FAMILY("seek", seeker_rows);

const awi_range *awi_entries(awi_call *call, awi_pairs pairs)
{
    return pairs.values ? awi_zip(call, AWI_RANGES(pairs.keys, pairs.values)) : pairs.keys;
}

const awi_range *awi_indices_of(awi_call *call, const awi_range *model)
{
    const uint64_t capacity = model->capacity;
    return awi_as_long_as(call, awi_counting(call, awi_count_type(capacity), 0, capacity), model);
}

static awi_tile choose_tile(awi_call *call, const awi_family *family, aw_type type, bool stretches)
{
    const uint32_t bytes = awi_size_of(type);
    /* Set operations reuse the stage for 16-bit places. */
    const uint32_t staged =
        (uint32_t)awi_max(bytes <= AWI_MAX_STAGED_BYTES ? bytes : 0, sizeof(uint16_t));
    const uint32_t seams = awi_facts_of(call)->info.lane_width * (uint32_t)sizeof(uint16_t);
    const uint32_t largest_so_far = call->tile_items;
    awi_tile tile = awi_choose_tile(call, family,
                                    (awi_demand){.item_bytes = bytes,
                                                 .local_per_item = staged,
                                                 .local_per_warp = sizeof(uint64_t) + seams,
                                                 .local_fixed = SPARE_ENTRIES * bytes,
                                                 .max_packet = 1});
    if (stretches && awi_facts_of(call)->info.path == AW_PATH_SERIAL)
        tile.rows = SERIAL_STAGE_BYTES / (uint32_t)awi_max(bytes, sizeof(uint64_t));
    tile.rows -= tile.rows % 2 == 0;
    tile.items = tile.group_size * tile.rows;
    call->tile_items = (uint32_t)awi_max(largest_so_far, tile.items);
    return tile;
}

awi_tile awi_stage_tile(awi_call *call, const awi_family *family, aw_type type)
{
    return choose_tile(call, family, type, false);
}

awi_tile awi_merge_tile(awi_call *call, const awi_family *family, aw_type type)
{
    return choose_tile(call, family, type, true);
}

awi_tile awi_seeker_tile(awi_call *call, aw_type type)
{
    return awi_choose_tile(call, &seeker_family,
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

void awi_require_both(awi_call *call, const char *first_label, const awi_range *first,
                      const char *second_label, const awi_range *second)
{
    if (!first != !second)
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: is required, since `%s` is given",
                   first ? second_label : first_label, first ? first_label : second_label);
}

awi_pairs awi_pair_up(awi_call *call, const awi_range *keys, const awi_range *values)
{
    if (!values)
        return (awi_pairs){keys, NULL};
    keys = awi_pair_with(call, keys, values);
    return (awi_pairs){keys, awi_as_long_as(call, values, keys)};
}

static void fills_if_shortest(awi_call *call, const awi_range *out, const awi_range *other,
                              const awi_range *count)
{
    if (out && (!other || (!other->dynamic && other->capacity >= out->capacity)))
        awi_fills_counted(call, out, count);
}

void awi_fills_pairs(awi_call *call, awi_pairs out, const awi_range *count)
{
    fills_if_shortest(call, out.keys, out.values, count);
    fills_if_shortest(call, out.values, out.keys, count);
}
