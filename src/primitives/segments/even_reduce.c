/* Shares even segments among teams of work-items; see cl/device/segments/even_reduce.cl. */
#include "primitives/segments/reduce.h"

#include "expr/known.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/tile.h"
#include "support/numbers.h"

enum {
    /* Edges are read item by item, so they pay only beside this many packets of this many items. */
    MIN_BODY_PACKETS = 8,
    MIN_BODY_PACKET = 4,
    MAX_BATCH = 4,
    MAX_SHORT_BATCH = 8, /* Of segments that have fewer packets than a tile has rows. */
    WORD_BYTES = 4,
    /* Joining sums through memory, or wide ones by shuffles, is worth it only to save more steps.
     */
    MAX_STEPS_ALONE = 8,
    MAX_NARROW_BYTES = 16,
    MIN_PART_STEPS = 2,
    /* Work-groups for each that runs at once, so that the last to finish leave little idle. */
    WAVES = 32
};

/* The kernel's `even_layout`. */
typedef struct layout {
    uint64_t first, pitch, length, packets;
    uint32_t parts, team_bits;
} layout;

typedef struct division {
    const awi_range *items;
    uint64_t count; /* Of segments, at most. */
    layout layout;
    awi_tile tile;
    bool has_edges;
    uint32_t batch;
} division;

/* Starts memory at the boundary of a packet, so that packets are wide loads. The items that this
 * adds in front are never read. */
static void align_items(awi_call *call, division *d)
{
    const awi_range *const items = d->items;
    if (!awi_is_contiguous(items))
        return;
    const uint64_t added = awi_address_of(items) / awi_size_of(items->type) % d->tile.packet;
    d->items = awi_slice(call, items, -added, items->capacity + added);
    d->layout.first += added;
}

/* Short segments get narrower packets, and make up for that with more loads at once. */
static void choose_packets(division *d, uint32_t item_bytes)
{
    layout *const l = &d->layout;
    awi_tile *const tile = &d->tile;
    const uint64_t multiples = l->first | l->pitch | l->length | tile->packet;
    const uint64_t dividing = awi_floor_power_of_two(multiples & -multiples);
    const uint64_t with_edges =
        awi_min(tile->packet, awi_floor_power_of_two(l->length / MIN_BODY_PACKETS));
    d->has_edges = with_edges > dividing && with_edges >= awi_min(MIN_BODY_PACKET, tile->packet);
    const uint32_t packet = (uint32_t)(d->has_edges ? with_edges : dividing);
    l->packets = (l->length - (d->has_edges ? packet - 1 : 0)) / packet;
    d->batch = tile->group_size > 1 ? (uint32_t)awi_min(tile->packet / packet, MAX_BATCH) : 1;
    /* Loads of a word or less coalesce without a wide team, so it is spared the shuffles. */
    while (d->batch > 1 && packet * item_bytes <= WORD_BYTES && l->packets > tile->rows) {
        d->batch /= 2;
        tile->rows *= 2;
    }
    while (tile->group_size > 1 && 2 * l->packets <= tile->rows) {
        d->batch = (uint32_t)awi_min(2 * (uint64_t)d->batch, MAX_SHORT_BATCH);
        tile->rows /= 2;
    }
    tile->packet = packet;
    tile->items = tile->group_size * tile->rows * packet;
}

/* A wider team has fewer steps, and its loads coalesce better, but it has more sums to join. */
static uint32_t choose_team(const awi_call *call, const division *d, uint32_t item_bytes)
{
    const uint32_t lanes = awi_facts_of(call)->info.lane_width;
    const uint64_t work_items = (uint64_t)d->tile.max_groups * d->tile.group_size;
    uint32_t team = 1;
    for (; team < d->tile.group_size; team *= 2) {
        const bool fills_device = d->count * team >= work_items;
        const bool is_costly = team >= lanes || item_bytes > MAX_NARROW_BYTES;
        const uint64_t steps = fills_device && is_costly ? MAX_STEPS_ALONE : 1;
        if (d->layout.packets <= steps * team * d->tile.rows)
            break;
    }
    return team;
}

/* Enough parts to fill the device, and to keep running sums that round short. None is empty. */
static uint32_t choose_parts(const division *d, bool is_exact)
{
    const uint64_t packets = d->layout.packets, items = packets * d->tile.packet;
    const uint64_t steps = awi_tile_count(d->tile, items);
    if (steps <= MAX_STEPS_ALONE || d->batch > 1)
        return 1;
    awi_tile share = d->tile;
    share.max_groups =
        (uint32_t)awi_max(1, awi_min(share.max_groups / d->count, steps / MIN_PART_STEPS));
    const uint64_t parts =
        is_exact ? awi_chunk_count(share, items) : awi_rounding_chunk_count(share, items, 1);
    return (uint32_t)awi_divide_up(packets, awi_divide_up(packets, parts));
}

static division divide(awi_call *call, awi_reduction sum, awi_even even, awi_lines lines)
{
    const aw_type held = awi_held_type(sum);
    const uint32_t bytes = awi_size_of(held);
    division d = {sum.in,
                  even.each->capacity,
                  {even.first, even.length, even.length},
                  awi_teams_tile(call, held)};
    if (lines.count && !lines.are_columns) {
        d.items = awi_as_stored(call, awi_even_span(call, even, sum.in), lines);
        d.layout = (layout){.pitch = lines.leading, .length = even.length};
    }
    align_items(call, &d);
    choose_packets(&d, bytes);
    d.layout.team_bits = awi_bit_width(choose_team(call, &d, bytes)) - 1;
    d.layout.parts = choose_parts(&d, awi_is_exact(sum.op, sum.out->type));
    return d;
}

static void launch(awi_call *call, awi_program *program, const division *d, aw_type type)
{
    const uint64_t parts = d->layout.parts > 1 ? d->count * d->layout.parts : 1;
    const awi_tile_slots state = awi_carry_tile_state(call, program, type, parts);
    const awi_argument arguments[] = {AWI_ARG_COPY(call, d->layout), state.words, state.epoch};
    if (parts == 1) {
        const uint64_t at_once = (uint64_t)(d->tile.group_size >> d->layout.team_bits) * d->batch;
        AWI_LAUNCH(program, "even_reduce",
                   awi_min(awi_divide_up(d->count, at_once), (uint64_t)d->tile.max_groups * WAVES),
                   arguments[0]);
        return;
    }
    awi_launch(program, "even_reduce_parts", parts, arguments, AWI_COUNT_OF(arguments));
    if (!awi_is_single_pass(call, awi_size_of(type)))
        awi_launch(program, "even_reduce_published", d->count, arguments, AWI_COUNT_OF(arguments));
}

void awi_plan_even_reduce(awi_call *call, awi_reduction sum, awi_even even, awi_lines lines)
{
    const aw_type type = sum.out->type;
    const division d = divide(call, sum, even, lines);
    sum.in = d.items;
    awi_program *const program =
        awi_teams_program(call, "device/segments/even_reduce.cl", d.tile, sum);
    awi_range_slot(program, "segment_count", awi_length(call, even.each));
    awi_define_type(program, "even_index", awi_index_type(d.items->capacity));
    awi_define(program, "EVEN_HAS_EDGES", d.has_edges);
    awi_define(program, "EVEN_BATCH", d.batch);
    launch(call, program, &d, type);
}
