#include "expr/copy.h"

#include "expr/footprint.h"
#include "expr/known.h"
#include "expr/program.h"
#include "support/numbers.h"

enum {
    LINE_BYTES = 128,
    /* A lane stores narrower items at full speed by itself, and wider ones would leave local memory
     * for too few lanes. */
    LEAST_STAGED_BYTES = 33,
    MOST_STAGED_BYTES = 256,
    FEW_ITEMS_A_UNIT = 256
};

/* How many items of contiguous memory come before one that starts a cache line, if any does. */
static uint64_t items_before_line(const awi_range *memory)
{
    const uint64_t bytes = awi_size_of(memory->type), lowest = bytes & -bytes;
    uint64_t count = 0;
    for (uint64_t bit = lowest; bit < LINE_BYTES; bit *= 2)
        count += (awi_address_of(memory) + count * bytes) & bit ? bit / lowest : 0;
    return count;
}

/* The items to copy one by one, so that the packets after them are aligned on both sides. */
static uint64_t head_of(const awi_range *in, const awi_range *out, uint32_t packet)
{
    if (!awi_is_contiguous(out) || awi_aligns_packets(out, 0, packet))
        return 0;
    const uint64_t head = items_before_line(out);
    return awi_aligns_packets(in, head, packet) && awi_aligns_packets(out, head, packet) ? head : 0;
}

static bool stages_items(const awi_call *call, const awi_range *out)
{
    const uint32_t bytes = awi_size_of(out->type);
    return bytes >= LEAST_STAGED_BYTES && bytes <= MOST_STAGED_BYTES && awi_is_contiguous(out) &&
           awi_facts_of(call)->info.path != AW_PATH_SERIAL;
}

/* So few items leave a GPU idle, and the launch then lasts as long as one work-item's share of
 * them. So each takes just one. */
static bool has_few_items(const awi_call *call, const awi_range *in)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    return device->device_class != AW_DEVICE_CPU &&
           in->capacity <= (uint64_t)FEW_ITEMS_A_UNIT * device->compute_units;
}

void awi_plan_copy_where(awi_call *call, const awi_range *in, const awi_range *out,
                         const awi_range *where)
{
    const uint32_t item_bytes = (uint32_t)awi_max(awi_widest_item(in), awi_widest_item(out));
    const bool stages = !where && stages_items(call, out);
    const uint32_t lanes = awi_facts_of(call)->info.lane_width;
    const bool searches = awi_searches(in), is_short = !searches && has_few_items(call, in);
    const awi_tile tile = awi_choose_tile(
        call, searches || is_short ? AWI_FAMILY_EACH : AWI_FAMILY_COPY,
        (awi_demand){.item_bytes = item_bytes,
                     .max_packet = is_short,
                     .local_per_warp = stages ? lanes * awi_size_of(out->type) : 0});
    const uint64_t head = where ? 0 : head_of(in, out, tile.packet);
    awi_program *const program = awi_program_new(call, "device/engine/copy.cl", tile);
    awi_start_packets_at(program, head);
    awi_define(program, "COPY_STAGES_ITEMS", stages);
    awi_range_slot(program, "in", awi_convert(call, in, out->type));
    awi_range_slot(program, "out", out);
    awi_define(program, "COPY_HAS_WHERE", where != NULL);
    if (where)
        awi_range_slot(program, "where",
                       awi_map(call, AW_BOOL, awi_builtin(call, AW_OPERATOR_NONZERO), &where, 1));
    const uint64_t tiles = awi_divide_up(in->capacity, tile.items);
    awi_launch(program, "copy", awi_min(tiles, tile.max_groups), NULL, 0);
}

void awi_plan_copy(awi_call *call, const awi_range *in, const awi_range *out)
{
    awi_plan_copy_where(call, in, out, NULL);
}

const awi_range *awi_plan_stash(awi_call *call, const awi_range *in)
{
    const awi_range *const stash = awi_scratch_like(call, in);
    awi_plan_copy(call, in, stash);
    return stash;
}

const awi_range *awi_plan_safe_input(awi_call *call, const awi_range *in, const awi_range *out)
{
    return in && out && awi_overlaps(call, in, out) ? awi_plan_stash(call, in) : in;
}
