#include "primitives/segments/walk.h"

#include <anywarp/segments.h>

#include "expr/operand.h"
#include "primitives/chain.h"
#include "runtime/faults.h"
#include "support/numbers.h"

/* A lane marks its items in one word. */
enum { MAX_PACKET = 16, MAX_HELD_ITEMS = 32 };

aw_view aw_even_offsets(uint64_t count, uint64_t length)
{
    if (count > INT64_MAX / awi_max(length, 1)) {
        aw_view invalid = {0};
        awi_invalidate(&invalid.parts, AW_ERROR_LIMIT, "aw_even_offsets: the last is past 2^63");
        return invalid;
    }
    return length ? aw_stride(aw_counting(AW_U64, 0, count * length + 1), length)
                  : aw_constant(aw_u64(0), count + 1);
}

awi_segments awi_segments_of(awi_call *call, const awi_range *offsets)
{
    awi_range ends = *awi_window(call, offsets, awi_min(offsets->capacity, 1), 1,
                                 awi_max(offsets->capacity, 1) - 1);
    ends.label = "offsets[1..]";
    return (awi_segments){offsets, awi_keep_range(call, ends)};
}

const awi_range *awi_integers_input(awi_call *call, const char *label, const aw_view *view)
{
    const awi_range *const range = awi_input(call, label, view);
    awi_require_integers(call, range, 0);
    return range;
}

uint32_t awi_marks_bytes(const awi_call *call)
{
    return awi_facts_of(call)->info.lane_width * (uint32_t)sizeof(uint32_t);
}

awi_tile awi_walk_tile(awi_call *call, const awi_family *family, awi_demand demand)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    demand.max_packet = demand.max_packet ? demand.max_packet : MAX_PACKET;
    awi_tile tile = awi_choose_tile(call, family, demand);
    tile.rows = (uint32_t)awi_min(tile.rows, MAX_HELD_ITEMS / tile.packet);
    /* Emulated lanes can go their own way only if they are the whole work-group. */
    if (device->backend == AW_BACKEND_PLAIN) {
        tile.max_groups *= tile.group_size / device->lane_width;
        tile.group_size = device->lane_width;
    }
    tile.items = tile.group_size * tile.rows * tile.packet;
    return tile;
}

void awi_site_slot(awi_call *call, awi_program *program, const char *name, uint32_t site)
{
    awi_range_slot(program, name, awi_value(call, AW_U32, &site));
}

awi_walk awi_walk_of(awi_call *call, awi_program *program, awi_tile tile, awi_segments segments,
                     const awi_range *items)
{
    const uint64_t steps = segments.each->capacity + items->capacity;
    const uint64_t groups = awi_chunk_count(tile, steps);
    const awi_walk walk = {program, awi_index_type(steps), groups,
                           groups * tile.group_size / awi_facts_of(call)->info.lane_width};
    awi_define_type(walk.program, "walk_index", walk.index);
    awi_range_slot(walk.program, "offsets", awi_convert(call, segments.offsets, AW_U64));
    awi_range_slot(walk.program, "segment_count", awi_length(call, segments.each));
    awi_range_slot(walk.program, "item_count", awi_length(call, items));
    awi_site_slot(call, walk.program, "bad_offsets",
                  awi_fault(call, AW_ERROR_DATA, segments.offsets->label,
                            "an offset falls, or is outside the items"));
    return walk;
}

awi_walk awi_sums_new(awi_call *call, const char *file, const awi_family *family,
                      awi_segments segments, const awi_range *items, const awi_function *op)
{
    const uint32_t bytes = awi_size_of(items->type);
    awi_tile tile = awi_walk_tile(call, family,
                                  (awi_demand){.item_bytes = bytes,
                                               .local_per_item = bytes,
                                               .local_per_warp = awi_marks_bytes(call)});
    /* A warp adds to its running sum once a row. */
    if (!awi_is_exact(op, items->type))
        tile.max_groups = (uint32_t)awi_rounding_chunk_count(
            tile, segments.each->capacity + items->capacity, tile.rows);
    const awi_walk walk =
        awi_walk_of(call, awi_program_new(call, file, tile), tile, segments, items);
    awi_range_slot(walk.program, "in", items);
    awi_function_slot(walk.program, "op", op, awi_operator_on(items->type));
    awi_define(walk.program, "SUMS_COMMUTE", awi_commutes(op, items->type));
    return walk;
}

void awi_launch_fold(awi_call *call, awi_walk walk, aw_type type)
{
    const awi_argument arguments[] = {
        awi_arg_scratch(awi_scratch(call, walk.index, 2 * walk.warps)),
        awi_arg_scratch(awi_scratch(call, type, walk.warps)),
        awi_arg_scratch(awi_scratch(call, type, walk.warps)),
    };
    awi_launch(walk.program, "fold_chunks", walk.groups, arguments, AWI_COUNT_OF(arguments));
    awi_launch(walk.program, "fold_stubs", walk.groups, arguments, AWI_COUNT_OF(arguments));
}
