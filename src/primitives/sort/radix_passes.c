/* The stable radix sort: a pass for each digit, from the least significant. */
#include "primitives/sort/radix_program.h"

#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix.h"
#include "runtime/tile_state.h"
#include "support/numbers.h"

enum { TAG_BITS = 2, SIGN_BITS = 1, MAX_BURST = 64, ROW_STEPS = 6 };

typedef struct plan {
    const awi_radix_sort *sort;
    uint32_t passes;
    awi_tile tile;
    uint64_t groups;
    uint64_t burst; /* 0 unless keys queue; see cl/device/sort/radix/serial_pass.cl. */
    bool is_long;   /* Whether the keys give most compute units a full tile. */
    aw_type count_type;
    /* NULL except on the single-pass path; see cl/device/sort/radix/onesweep_state.cl. */
    const awi_range *onesweep_state;
    const awi_range *table; /* A count for each digit, and each tile or chunk. */
} plan;

static awi_program *new_program(awi_call *call, const plan *p, const char *file, awi_tile tile,
                                const awi_range *keys)
{
    awi_program *const program = awi_radix_program(call, file, tile, p->sort, keys);
    awi_define_radix_count(program, p->count_type);
    return program;
}

static void plan_digit_histogram(awi_call *call, const plan *p)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    const awi_range *const keys = p->sort->in.keys;
    const uint32_t copy_bytes = p->passes * AWI_RADIX_DIGITS * (uint32_t)sizeof(uint32_t);
    const uint64_t copies = awi_min(
        device->lane_width, awi_floor_power_of_two(device->local_bytes * 3 / 4 / copy_bytes));
    const awi_tile tile = awi_choose_tile(call, AWI_FAMILY_DIGIT_HISTOGRAM,
                                          (awi_demand){.item_bytes = awi_size_of(keys->type)});
    awi_program *const program =
        new_program(call, p, "device/sort/radix/digit_histogram.cl", tile, keys);
    awi_define(program, "RADIX_PASSES", p->passes);
    awi_define(program, "RADIX_COPIES", (int64_t)copies);
    AWI_LAUNCH(program, "radix_digit_histogram", awi_chunk_count(tile, keys->capacity),
               awi_arg_u32(p->sort->begin_bit), awi_arg_u32(p->sort->end_bit),
               awi_arg_scratch(p->onesweep_state), awi_arg_scratch(p->table),
               awi_arg_u32(p->tile.items));
}

static bool are_joined(const plan *p, awi_pairs pairs)
{
    return p->sort->in.values && !pairs.values;
}

static void plan_pass(awi_call *call, const plan *p, uint32_t number, awi_pairs from, awi_pairs to)
{
    const char *const file =
        p->onesweep_state ? "device/sort/radix/single_pass.cl" : "device/sort/radix/multi_pass.cl";
    /* On a side that is joined, the slots for keys and values only give the types. */
    const awi_pairs in = are_joined(p, from) ? p->sort->in : from;
    awi_program *const program = new_program(call, p, file, p->tile, in.keys);
    awi_radix_move_slots(program, in, are_joined(p, to) ? p->sort->out : to);
    if (are_joined(p, from) || are_joined(p, to)) {
        awi_define(program, are_joined(p, from) ? "RADIX_READS_JOINED" : "RADIX_WRITES_JOINED", 1);
        awi_range_slot(program, "joined", are_joined(p, from) ? from.keys : to.keys);
    }
    if (p->burst)
        awi_define(program, "RADIX_BURST", (int64_t)p->burst);
    const awi_argument begin = awi_arg_u32(p->sort->begin_bit), end = awi_arg_u32(p->sort->end_bit),
                       pass = awi_arg_u32(number), table = awi_arg_scratch(p->table);
    if (p->onesweep_state)
        AWI_LAUNCH(program, "radix_onesweep", p->groups, begin, end, pass,
                   awi_arg_scratch(p->onesweep_state), table);
    else
        awi_plan_chunk_pass(call, program, p->groups, p->table,
                            (awi_argument[]){begin, end, pass, table}, 4);
}

/* Each digit's queue holds two bursts, and a tile must not overflow it. */
static uint64_t choose_burst(awi_call *call, awi_tile tile, awi_pairs pairs)
{
    const uint64_t room = awi_facts_of(call)->info.local_bytes * 3 / 4 / AWI_RADIX_DIGITS;
    const uint64_t fitting = awi_min(room / 2 / awi_radix_entry_bytes(call, pairs), MAX_BURST);
    const uint64_t burst = awi_floor_power_of_two(fitting);
    return tile.group_size == 1 && fitting && burst >= tile.rows ? burst : 0;
}

/* Where a compute unit takes one tile at a time, a pass lasts as long as its rounds of tiles, full
 * or not. So tiles lose the rows that those rounds can spare, in a few steps, each a program. */
static awi_tile fit_to_length(awi_call *call, awi_tile tile, awi_pairs pairs, bool is_long)
{
    const uint64_t capacity = pairs.keys->capacity, units = awi_facts_of(call)->info.compute_units;
    const uint64_t rounds = awi_divide_up(awi_tile_count(tile, capacity), units);
    const uint64_t step = awi_divide_up(tile.rows, ROW_STEPS);
    const uint64_t steps = awi_divide_up(capacity, rounds * units * tile.group_size * step);
    const bool has_rounds = tile.max_groups == units;
    if (has_rounds ? rounds == 1 && steps <= 1 : !is_long)
        return awi_radix_tile(call, AWI_FAMILY_RADIX_SHORT_PASS, pairs);
    if (has_rounds && steps * step < tile.rows) {
        tile.rows = (uint32_t)(steps * step);
        tile.items = tile.group_size * tile.rows;
    }
    return tile;
}

static plan prepare(awi_call *call, const awi_radix_sort *sort, const awi_range *zeros)
{
    const uint64_t capacity = sort->in.keys->capacity;
    const bool is_single_pass = awi_is_single_pass(call, sizeof(uint64_t));
    plan p = {.sort = sort,
              .passes =
                  (uint32_t)awi_divide_up(sort->end_bit - sort->begin_bit, AWI_RADIX_DIGIT_BITS),
              .tile = awi_radix_tile(call, AWI_FAMILY_RADIX_PASS, sort->in),
              .count_type = awi_count_type(capacity << (is_single_pass ? TAG_BITS : SIGN_BITS))};
    p.is_long = 2 * awi_tile_count(p.tile, capacity) >= awi_facts_of(call)->info.compute_units;
    if (is_single_pass)
        p.tile = fit_to_length(call, p.tile, sort->in, p.is_long);
    p.groups = awi_chunk_count(p.tile, capacity);
    p.burst = is_single_pass ? 0 : choose_burst(call, p.tile, sort->in);
    const uint64_t columns = is_single_pass ? awi_tile_count(p.tile, capacity) : p.groups;
    p.table = awi_scratch(call, p.count_type, columns * AWI_RADIX_DIGITS);
    if (is_single_pass) {
        p.onesweep_state =
            zeros ? zeros : awi_scratch(call, p.count_type, AWI_ONESWEEP_STATE_COUNTS);
        if (!zeros)
            awi_plan_zero(call, p.onesweep_state);
        plan_digit_histogram(call, &p);
    }
    return p;
}

/* Longer runs are written faster. So where a key and its value make one 64-bit word, the spare
 * buffer holds them joined, as keys that have no values. */
static bool should_join(awi_call *call, const plan *p)
{
    const awi_pairs in = p->sort->in;
    return p->sort->is_whole_call && p->onesweep_state && p->is_long && in.values &&
           awi_size_of(in.keys->type) == sizeof(uint32_t) &&
           awi_size_of(in.values->type) == sizeof(uint32_t) &&
           in.keys->capacity <= awi_facts_of(call)->info.max_buffer_bytes / sizeof(uint64_t);
}

void awi_plan_radix_passes(awi_call *call, const awi_radix_sort *sort, const awi_range *zeros)
{
    const plan p = prepare(call, sort, zeros);
    /* With an odd number of moves, the first would write the output. If that overlaps the input, a
     * final copy makes the number even. */
    const bool ends_with_copy = p.passes % 2 && awi_pairs_overlap(call, sort->in, sort->out);
    awi_ping_pong buffers = {sort->out, p.passes + ends_with_copy};
    if (p.passes > 1 && !ends_with_copy && should_join(call, &p))
        buffers.spare.keys = awi_scratch(call, AW_VECTOR(AW_U32, 2), sort->in.keys->capacity);
    buffers = awi_take_ping_pong(call, sort->in, buffers);

    awi_pairs from = sort->in;
    for (uint32_t pass = 0; pass < p.passes; pass++) {
        const awi_pairs to = awi_destination(&buffers, pass);
        plan_pass(call, &p, pass, from, to);
        from = to;
    }
    if (ends_with_copy)
        awi_plan_copy_pairs(call, from, sort->out);
}
