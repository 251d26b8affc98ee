/* The stable radix sort: a pass for each digit, from the least significant. */
#include "primitives/sort/radix_program.h"

#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix.h"
#include "runtime/tile_state.h"
#include "support/numbers.h"

enum {
    TAG_BITS = 2,
    MAX_BURST = 64,
    MOST_STOPS = 3,
    MOST_RUN_ROWS = 5,
    LEAST_ROWS = 4, /* A batch of cl/device/sort/radix/tile_sort.cl. */
    /* Off the single-pass path, two passes always run and the others drop out in pairs. */
    LEAST_PASSES_TO_SKIP = 4
};

typedef struct plan {
    const awi_radix_sort *sort;
    uint32_t passes;
    awi_tile tile;
    uint32_t stage_items; /* Of a tile, those that local memory holds at once. */
    bool is_short;        /* Whether the longest tiles would leave most compute units idle. */
    bool overlaps;        /* Whether the output overlaps the input. */
    bool is_joined, rests_joined; /* Whether `spare` holds whole entries, and `rest`. */
    bool may_be_few;
    awi_ping_pong buffers;
} plan;

static awi_program *new_program(awi_call *call, const plan *p, const char *file, awi_pairs from,
                                awi_pairs to, aw_type count_type)
{
    awi_program *const program = awi_radix_program(call, file, p->tile, p->sort, from.keys);
    awi_radix_move_slots(program, from, to);
    awi_define_radix_count(program, count_type);
    return program;
}

/* Of each counter of cl/device/sort/radix/digit_histogram.cl. Work-groups that share a compute unit
 * take no more local memory for them than for their tiles. */
static uint64_t choose_copies(awi_call *call, const plan *p)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    const uint64_t digit_bytes = AWI_RADIX_DIGITS * sizeof(uint32_t);
    const uint64_t room = p->tile.max_groups == device->compute_units
                              ? device->local_bytes * 3 / 4
                              : (uint64_t)p->stage_items * awi_radix_cell_bytes(call, p->sort->in) +
                                    p->tile.group_size / device->lane_width * digit_bytes;
    const uint64_t copies = room / digit_bytes / awi_size_of(p->sort->in.keys->type);
    return awi_min(device->lane_width, awi_floor_power_of_two(copies));
}

/* Of the keys that one work-group sorts by itself, in no more local memory than a stage takes. An
 * odd number needs no padding. */
static uint64_t choose_run_rows(awi_call *call, const plan *p)
{
    const awi_pairs in = p->sort->in;
    const uint64_t fitting = p->stage_items / p->tile.group_size * awi_radix_cell_bytes(call, in) /
                             awi_radix_entry_bytes(call, in);
    return fitting ? (awi_min(fitting, MOST_RUN_ROWS) - 1) | 1 : 0;
}

static void stop_slots(awi_program *program, const char *keys, const char *values, awi_pairs stop)
{
    awi_range_slot(program, keys, awi_uncut(stop.keys));
    if (stop.values)
        awi_range_slot(program, values, awi_uncut(stop.values));
}

static void plan_onesweep(awi_call *call, const plan *p)
{
    const awi_radix_sort *const sort = p->sort;
    const uint64_t capacity = sort->in.keys->capacity;
    const aw_type count_type = awi_count_type(capacity << TAG_BITS);
    const bool has_phases = awi_posts_order_memory(call, 0);
    awi_program *const program =
        new_program(call, p, "device/sort/radix/single_pass.cl", sort->in,
                    awi_destination(&p->buffers, p->passes - 1), count_type);
    awi_define(program, "RADIX_HAS_PHASES", has_phases);
    awi_define(program, "RADIX_STAGE_ITEMS", p->stage_items);
    awi_define(program, "RADIX_COPIES", (int64_t)choose_copies(call, p));
    awi_define(program, "RADIX_RUN_ROWS", p->may_be_few ? (int64_t)choose_run_rows(call, p) : 0);
    awi_define(program, "RADIX_STOPS", (int64_t)awi_min(p->passes, MOST_STOPS));
    awi_define(program, "RADIX_SPARE_IS_JOINED", p->is_joined);
    awi_define(program, "RADIX_REST_IS_JOINED", p->rests_joined);
    awi_define(program, "RADIX_KEYS_ARE_COMPUTED", !awi_is_storage(sort->in.keys));
    awi_define(program, "RADIX_MAY_STOP_EARLY", sort->needed_digits != NULL);
    if (sort->needed_digits)
        awi_range_slot(program, "needed_digits", sort->needed_digits);
    if (p->passes > 1)
        stop_slots(program, "spare_keys", "spare_values",
                   awi_destination(&p->buffers, p->passes - 2));
    if (p->passes > 2)
        stop_slots(program, "rest_keys", "rest_values",
                   awi_destination(&p->buffers, p->passes - 3));

    /* Tiles shrink to give every work-group one in each round. */
    const uint64_t groups =
        awi_max(1, awi_min(p->tile.max_groups, capacity / p->tile.group_size / LEAST_ROWS));
    const uint64_t tiles = awi_round_up(awi_tile_count(p->tile, capacity), groups);
    const awi_range *const state = awi_scratch(call, count_type, AWI_ONESWEEP_STATE_COUNTS);
    const awi_argument begin = awi_arg_u32(sort->begin_bit), end = awi_arg_u32(sort->end_bit),
                       parity = awi_arg_u32(p->overlaps), shared = awi_arg_scratch(state),
                       posts =
                           awi_arg_scratch(awi_scratch(call, count_type, tiles * AWI_RADIX_DIGITS));
    if (has_phases) {
        AWI_LAUNCH(program, "radix_sort_in_phases", groups, begin, end, parity, shared, posts,
                   awi_take_tile_slots(call, 0, 0).words);
        return;
    }
    awi_plan_zero(call, state);
    AWI_LAUNCH(program, "radix_count_digits", groups, begin, end, parity, shared, posts);
    for (uint32_t pass = 0; pass < p->passes; pass++)
        AWI_LAUNCH(program, "radix_onesweep", groups, begin, end, parity, shared, posts,
                   awi_arg_u32(pass));
}

/* Each digit's queue holds two bursts, and a tile must not overflow it. */
static uint64_t choose_burst(awi_call *call, awi_tile tile, awi_pairs pairs)
{
    const uint64_t room = awi_facts_of(call)->info.local_bytes * 3 / 4 / AWI_RADIX_DIGITS;
    const uint64_t fitting = awi_min(room / 2 / awi_radix_entry_bytes(call, pairs), MAX_BURST);
    const uint64_t burst = awi_floor_power_of_two(fitting);
    return tile.group_size == 1 && fitting && burst >= tile.rows ? burst : 0;
}

/* One u32, with a bit for each digit that may need a pass. */
static const awi_range *plan_varying_digits(awi_call *call, const plan *p)
{
    const awi_radix_sort *const sort = p->sort;
    const awi_range *const keys = sort->in.keys;
    const uint32_t all[AWI_INLINE_WRITE_BYTES / sizeof(uint32_t)] = {(1U << p->passes) - 1};
    if (awi_size_of(keys->type) < LEAST_PASSES_TO_SKIP || p->is_short)
        return awi_value(call, AW_U32, all);
    const awi_range *const digits =
        awi_slice(call, awi_scratch(call, AW_U32, AWI_COUNT_OF(all)), 0, 1);
    if (awi_ok(call) && p->passes < LEAST_PASSES_TO_SKIP) {
        /* In memory too, so that sorts by any number of these keys' bits share a program. */
        awi_plan_inline_write(call, digits->memory->buffer, sizeof all,
                              awi_value(call, AW_VECTOR(AW_U64, 16), all)->bytes);
        return digits;
    }
    awi_plan_zero(call, digits);
    const awi_tile tile = awi_choose_tile(call, AWI_FAMILY_DIGIT_HISTOGRAM,
                                          (awi_demand){.item_bytes = awi_size_of(keys->type)});
    AWI_LAUNCH(awi_radix_program(call, "device/sort/radix/varying_digits.cl", tile, sort, keys),
               "radix_find_varying_digits", awi_chunk_count(tile, keys->capacity),
               awi_arg_u32(sort->begin_bit), awi_arg_u32(sort->end_bit), awi_arg_scratch(digits));
    return digits;
}

/* The part of `table` that the length on the device needs. */
static const awi_range *used_part(awi_call *call, const plan *p, const awi_range *table)
{
    const awi_range *const length = awi_length(call, p->sort->in.keys);
    const awi_function *cells = awi_expr(call, "(a + items - 1) / items * digits");
    cells = awi_bind_number(call, cells, "items", p->tile.items);
    cells = awi_bind_number(call, cells, "digits", AWI_RADIX_DIGITS);
    return awi_take(call, table, awi_map(call, AW_U64, cells, &length, 1));
}

static void plan_chunk_passes(awi_call *call, const plan *p)
{
    const awi_radix_sort *const sort = p->sort;
    const uint64_t capacity = sort->in.keys->capacity;
    const bool is_serial = p->tile.group_size == 1;
    const uint64_t groups = (is_serial ? awi_chunk_count : awi_tile_count)(p->tile, capacity);
    const uint64_t burst = choose_burst(call, p->tile, sort->in);
    const aw_type count_type = awi_count_type(capacity);
    const awi_range *varying = plan_varying_digits(call, p);
    if (sort->needed_digits)
        varying = awi_map(call, AW_U32, awi_expr(call, "a & ((1 << b) - 1)"),
                          AWI_RANGES(varying, sort->needed_digits));
    const awi_range *const table = awi_scratch(call, count_type, groups * AWI_RADIX_DIGITS);
    const awi_range *const used =
        sort->in.keys->dynamic && !is_serial ? used_part(call, p, table) : table;
    for (uint32_t pass = 0; pass < p->passes; pass++) {
        const awi_pairs from = pass ? awi_destination(&p->buffers, pass - 1) : sort->in;
        awi_program *const program = new_program(call, p, "device/sort/radix/multi_pass.cl", from,
                                                 awi_destination(&p->buffers, pass), count_type);
        awi_range_slot(program, "varying", varying);
        if (burst)
            awi_define(program, "RADIX_BURST", (int64_t)burst);
        const awi_argument arguments[] = {awi_arg_u32(sort->begin_bit), awi_arg_u32(sort->end_bit),
                                          awi_arg_u32(pass), awi_arg_scratch(table)};
        awi_plan_chunk_pass(call, program, groups, used, arguments, AWI_COUNT_OF(arguments));
    }
}

/* The tile that local memory would not limit, if it is so much longer that a second stage pays. */
static awi_tile lengthen_by_stages(awi_call *call, const plan *p)
{
    const awi_demand demand = {.item_bytes = awi_radix_cell_bytes(call, p->sort->in),
                               .max_packet = 1};
    const awi_tile whole = awi_choose_tile(call, AWI_FAMILY_RADIX_PASS, demand);
    const bool pays = whole.group_size == p->tile.group_size && 2 * whole.rows >= 3 * p->tile.rows;
    return pays ? whole : p->tile;
}

void awi_plan_radix_passes(awi_call *call, const awi_radix_sort *sort, bool may_be_few)
{
    const bool looks_back = awi_is_single_pass(call, sizeof(uint64_t));
    plan p = {sort, awi_radix_passes(sort), awi_radix_tile(call, AWI_FAMILY_RADIX_PASS, sort->in),
              .overlaps = awi_pairs_overlap(call, sort->in, sort->out), .may_be_few = may_be_few};
    p.stage_items = p.tile.items;
    if (looks_back)
        p.tile = lengthen_by_stages(call, &p);
    p.is_short = awi_leaves_units_idle(call, p.tile, sort->in.keys->capacity);
    if (p.is_short && !looks_back) /* On the single-pass path, the kernel shortens its tiles. */
        p.tile = awi_radix_tile(call, AWI_FAMILY_RADIX_SHORT_PASS, sort->in);
    /* With an odd number of moves, the first would write the output. If that overlaps the input, a
     * final copy makes the number even. */
    const bool ends_with_copy = p.passes % 2 && p.overlaps;
    p.buffers = (awi_ping_pong){sort->out, p.passes + ends_with_copy};
    p.is_joined = looks_back && p.passes > 1 && !ends_with_copy && sort->is_whole_call &&
                  awi_can_join(call, sort->in);
    if (p.is_joined)
        p.buffers.spare.keys = awi_scratch(call, AW_VECTOR(AW_U32, 2), sort->in.keys->capacity);
    p.buffers = awi_take_ping_pong(call, sort->in, p.buffers);
    p.rests_joined = p.is_joined && p.passes > 2 && sort->out_as_words;
    if (p.rests_joined)
        p.buffers.rest = (awi_pairs){sort->out_as_words};
    (looks_back ? plan_onesweep : plan_chunk_passes)(call, &p);
    if (ends_with_copy)
        awi_plan_copy_pairs(call, awi_destination(&p.buffers, p.passes - 1), sort->out);
}
