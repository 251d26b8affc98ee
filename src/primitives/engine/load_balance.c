#include "primitives/engine/load_balance.h"

#include "primitives/engine/tile.h"
#include "support/numbers.h"

/* A lane has one 32-bit word of marks, with a bit for each of its items. */
enum { MAX_PACKET = 16, MAX_HELD_ITEMS = 32 };

uint32_t awi_marks_bytes(const awi_call *call)
{
    return awi_facts_of(call)->info.lane_width * (uint32_t)sizeof(uint32_t);
}

awi_tile awi_balance_tile(awi_call *call, awi_family family, awi_demand demand)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    demand.max_packet = demand.max_packet ? demand.max_packet : MAX_PACKET;
    awi_tile tile = awi_choose_tile(call, family, demand);
    tile.rows = (uint32_t)awi_min(tile.rows, MAX_HELD_ITEMS / tile.packet);
    /* Warps loop independently. Plain lanes are built on barriers, so a group must be one warp. */
    if (device->backend == AW_BACKEND_PLAIN) {
        tile.max_groups *= tile.group_size / device->lane_width;
        tile.group_size = device->lane_width;
    }
    tile.items = tile.group_size * tile.rows * tile.packet;
    return tile;
}

static awi_balance share_out(const awi_call *call, awi_program *program, awi_tile tile,
                             uint64_t steps)
{
    const uint64_t groups = awi_chunk_count(tile, steps);
    const awi_balance balance = {program, tile, awi_index_type(steps), groups,
                                 groups * tile.group_size / awi_facts_of(call)->info.lane_width};
    awi_define_type(program, "balance_index", balance.index);
    return balance;
}

awi_balance awi_balance_counts(awi_call *call, awi_program *program, awi_tile tile,
                               const awi_range *segments, const awi_range *items)
{
    awi_count_slots(call, program, segments, items);
    return share_out(call, program, tile, segments->capacity + items->capacity);
}

awi_balance awi_balance_of(awi_call *call, awi_program *program, awi_tile tile,
                           awi_segments segments, const awi_range *items)
{
    awi_span_slots(call, program, segments, items);
    return share_out(call, program, tile, segments.each->capacity + items->capacity);
}
