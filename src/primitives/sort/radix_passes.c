/* The stable radix sort: a pass for each digit, from the least significant. */
#include "primitives/sort/radix_program.h"

#include "primitives/engine/accumulator.h"
#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/scan.h"
#include "primitives/sort/radix.h"
#include "runtime/tile_state.h"
#include "support/numbers.h"

enum { MAX_PASSES = 64 / AWI_RADIX_DIGIT_BITS, TAG_BITS = 2, SIGN_BITS = 1, MAX_BURST = 64 };

typedef struct plan {
    const awi_radix_sort *sort;
    uint32_t passes;
    awi_tile tile;
    uint64_t groups;
    uint64_t burst; /* 0 unless keys queue; see cl/device/sort/radix/serial_pass.cl. */
    bool is_long;   /* Whether the keys give most compute units a full tile. */
    aw_type count_type;
    const awi_range
        *ledger; /* NULL unless tiles look back; see cl/device/sort/radix/onesweep_state.cl. */
    const awi_range *table; /* A count for each digit, and each tile or chunk. */
} plan;

static awi_program *new_program(awi_call *call, const plan *p, const char *file, awi_tile tile,
                                const awi_range *keys)
{
    awi_program *const program = awi_radix_program(call, file, tile, p->sort, keys);
    awi_define_type(program, "radix_count", p->count_type);
    awi_define(program, "RADIX_COUNTS_ARE_WIDE", p->count_type == AW_U64);
    return program;
}

static void plan_totals(awi_call *call, const plan *p)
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
    awi_plan_zero(call, p->ledger);
    AWI_LAUNCH(program, "radix_totals", awi_chunk_count(tile, keys->capacity),
               awi_arg_u32(p->sort->begin_bit), awi_arg_u32(p->sort->end_bit),
               awi_arg_scratch(p->ledger), awi_arg_scratch(p->table), awi_arg_u32(p->tile.items));
}

static bool are_joined(const plan *p, awi_pairs pairs)
{
    return p->sort->in.values && !pairs.values;
}

static void plan_pass(awi_call *call, const plan *p, uint32_t number, awi_pairs from, awi_pairs to)
{
    const char *const file = p->ledger  ? "device/sort/radix/onesweep.cl"
                             : p->burst ? "device/sort/radix/serial_pass.cl"
                                        : "device/sort/radix/multi_pass.cl";
    /* Beside joined pairs, the usual slots only give the types. */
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
    if (p->ledger) {
        AWI_LAUNCH(program, "radix_sweep", p->groups, begin, end, pass, awi_arg_scratch(p->ledger),
                   table);
        return;
    }
    AWI_LAUNCH(program, "radix_upsweep", p->groups, begin, end, pass, table);
    const uint64_t mark = awi_scratch_mark(call);
    awi_plan_scan(call, (awi_scan){.in = p->table, .out = p->table, .exclusive = true});
    awi_scratch_release(call, mark);
    AWI_LAUNCH(program, "radix_downsweep", p->groups, begin, end, pass, table);
}

/* Each digit's queue holds two bursts, and a tile must not overflow it. */
static uint64_t choose_burst(awi_call *call, awi_tile tile, awi_pairs pairs)
{
    const uint64_t room = awi_facts_of(call)->info.local_bytes * 3 / 4 / AWI_RADIX_DIGITS;
    const uint64_t fitting = awi_min(room / 2 / awi_radix_entry_bytes(call, pairs), MAX_BURST);
    const uint64_t burst = awi_floor_power_of_two(fitting);
    return tile.group_size == 1 && fitting && burst >= tile.rows ? burst : 0;
}

static plan prepare(awi_call *call, const awi_radix_sort *sort)
{
    const uint64_t capacity = sort->in.keys->capacity;
    const bool is_single_pass = awi_is_single_pass(call, sizeof(uint64_t));
    plan p = {.sort = sort,
              .passes =
                  (uint32_t)awi_divide_up(sort->end_bit - sort->begin_bit, AWI_RADIX_DIGIT_BITS),
              .tile = awi_radix_tile(call, AWI_FAMILY_RADIX_PASS, sort->in),
              .count_type = awi_count_type(capacity << (is_single_pass ? TAG_BITS : SIGN_BITS))};
    p.is_long = 2 * awi_tile_count(p.tile, capacity) >= awi_facts_of(call)->info.compute_units;
    if (is_single_pass && !p.is_long)
        p.tile = awi_radix_tile(call, AWI_FAMILY_RADIX_SHORT_PASS, sort->in);
    p.groups = awi_chunk_count(p.tile, capacity);
    p.burst = is_single_pass ? 0 : choose_burst(call, p.tile, sort->in);
    const uint64_t columns = is_single_pass ? awi_tile_count(p.tile, capacity) : p.groups;
    p.table = awi_scratch(call, p.count_type, columns * AWI_RADIX_DIGITS);
    if (is_single_pass) {
        p.ledger = awi_scratch(call, p.count_type, (uint64_t)MAX_PASSES * (AWI_RADIX_DIGITS + 1));
        plan_totals(call, &p);
    }
    return p;
}

/* Where the output cannot hold the pairs between passes, scratch does. */
static awi_pairs resting_place(awi_call *call, const awi_radix_sort *sort)
{
    awi_pairs place = sort->out;
    if (!awi_radix_is_storage(place.keys))
        place.keys = awi_scratch_like(call, sort->in.keys);
    if (place.values && !awi_radix_is_storage(place.values))
        place.values = awi_scratch_like(call, sort->in.values);
    return place;
}

/* Longer runs are written faster. So where a key and its value make one word, the spare copy holds
 * them joined, as keys that have no values. */
static awi_pairs spare_place(awi_call *call, const plan *p, bool is_copied)
{
    const awi_pairs in = p->sort->in;
    const bool joins =
        p->sort->is_whole_call && p->ledger && p->is_long && !is_copied && in.values &&
        awi_size_of(in.keys->type) == sizeof(uint32_t) &&
        awi_size_of(in.values->type) == sizeof(uint32_t) &&
        in.keys->capacity <= awi_facts_of(call)->info.max_buffer_bytes / sizeof(uint64_t);
    return joins ? (awi_pairs){awi_scratch(call, AW_VECTOR(AW_U32, 2), in.keys->capacity), NULL}
                 : awi_scratch_pairs(call, in);
}

void awi_plan_radix_passes(awi_call *call, const awi_radix_sort *sort)
{
    const plan p = prepare(call, sort);
    /* Passes alternate so that the last writes the output. If that would have the first overwrite
     * its input, they alternate the other way, and end with a copy. */
    const bool ends_with_copy = p.passes % 2 && awi_pairs_overlap(call, sort->in, sort->out);
    const uint32_t moves = p.passes + ends_with_copy;
    const awi_pairs spare = moves > 1 ? spare_place(call, &p, ends_with_copy) : sort->out;
    const awi_pairs rest = moves > 2 ? resting_place(call, sort) : sort->out;

    awi_pairs from = sort->in;
    for (uint32_t pass = 0; pass < p.passes; pass++) {
        const uint32_t moves_left = moves - pass - 1;
        const awi_pairs to = !moves_left ? sort->out : moves_left % 2 ? spare : rest;
        plan_pass(call, &p, pass, from, to);
        from = to;
    }
    if (ends_with_copy)
        awi_plan_copy_pairs(call, from, sort->out);
}
