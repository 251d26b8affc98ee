/* The methods that a long sort may take in place of radix passes; see
 * cl/device/sort/bucket/plan.cl. */
#include "primitives/sort/radix_program.h"

#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix.h"
#include "runtime/tile_state.h"
#include "support/numbers.h"

enum {
    LEAST_FANOUT = 16,
    MOST_FANOUT = 256,
    CELLS_A_FANOUT = 4,
    CELL_BYTES = sizeof(uint32_t) * CELLS_A_FANOUT * MOST_FANOUT,
    PLAN_BYTES = 48 << 10,
    ZERO_WORDS = 2 * AWI_ONESWEEP_STATE_COUNTS,
    TILE_BYTES = 24,
    /* With fewer tiles for each compute unit, the extra launches cost more than they save. */
    LEAST_TILES_A_UNIT = 4,
    LEAST_TILES_FOR_CELLS = 32, /* The same for 32-bit keys that are not evenly spread. */
    /* Each counter takes 8 bytes of scratch, and each sweep of the counters a read of the keys. */
    KEYS_A_COUNTER = 64,
    MOST_SWEEPS = 4,
    MOST_LOCAL_COUNTERS = 75 << 10, /* Enough for 2^16 values and their margin. */
    SPARE_DEVIATIONS = 6
};
enum { COARSE_MOVE, FINE_MOVE };

typedef struct buckets {
    const awi_radix_sort *sort;
    bool is_stable, looks_back;
    bool may_move; /* If not, the keys are so narrow that only counting beats the passes. */
    bool may_have_cells;
    awi_tile histogram, partition, local_sort;
    uint32_t fanout;
    uint32_t local_counters, counter_limit;
    uint32_t load; /* The keys in a tile of the local sort, on average. */
    const awi_range *plan, *counts, *starts, *tiles, *pieces;
} buckets;

static uint32_t square_root(uint32_t value)
{
    uint32_t root = 1;
    while (root * root < value)
        root++;
    return root;
}

/* Returns whether any method here could beat the passes. */
static bool classify(const awi_call *call, buckets *b)
{
    const awi_radix_sort *const sort = b->sort;
    const aw_type type = sort->in.keys->type;
    const uint32_t bits = sort->end_bit - sort->begin_bit;
    b->is_stable =
        sort->in.values || bits < 8 * awi_size_of(type) || !awi_is_storage(sort->out.keys);
    b->looks_back = awi_is_single_pass(call, sizeof(uint64_t));
    b->may_move = b->is_stable ? bits > 32 : bits >= 32;
    /* Other calls sort keys of their own making, such as the prefixes of strings, which crowd. */
    if (b->is_stable && !sort->is_whole_call)
        return false;
    return (b->may_move || (!b->is_stable && awi_is_integer(type))) &&
           awi_facts_of(call)->info.path != AW_PATH_SERIAL &&
           sort->in.keys->capacity <= (b->is_stable ? INT32_MAX / 2 : INT32_MAX);
}

static awi_tile choose_partition(awi_call *call, const buckets *b)
{
    const uint32_t bytes = awi_radix_entry_bytes(call, b->sort->in);
    if (b->is_stable)
        return awi_choose_tile(
            call, AWI_FAMILY_RADIX_PASS,
            (awi_demand){.item_bytes = bytes,
                         .local_per_item = bytes + 1,
                         .local_per_warp = (AWI_RADIX_DIGITS + 4) * sizeof(uint32_t),
                         .local_fixed = AWI_RADIX_DIGITS * sizeof(uint32_t) + CELL_BYTES,
                         .max_packet = 1});
    return awi_choose_tile(
        call, AWI_FAMILY_BUCKET_PARTITION,
        (awi_demand){.item_bytes = bytes,
                     .local_per_item = bytes + 1,
                     .local_fixed = 8 * sizeof(uint32_t) * MOST_FANOUT + CELL_BYTES,
                     .max_packet = 1});
}

/* A work-item's bins take up to 16 bytes, and 3 more for each of its keys. */
static awi_tile choose_local_sort(awi_call *call, const buckets *b)
{
    const uint32_t key_bytes = awi_size_of(b->sort->in.keys->type);
    const uint32_t tag_bytes = key_bytes + (b->is_stable ? 4 : 0);
    const uint32_t entry_bytes = key_bytes + awi_value_bytes(b->sort->in);
    return awi_choose_tile(
        call, AWI_FAMILY_BUCKET_LOCAL_SORT,
        (awi_demand){.item_bytes = (uint32_t)awi_max(tag_bytes, entry_bytes),
                     .local_per_item = (uint32_t)awi_max(tag_bytes + 3, entry_bytes),
                     .local_per_warp = 17 * awi_facts_of(call)->info.lane_width,
                     .local_fixed = CELL_BYTES,
                     .max_packet = 1});
}

/* Whether buckets would beat the passes on keys that are not evenly spread. */
static bool suits_cells(const aw_device_info *device, const buckets *b, uint64_t tiles_a_unit)
{
    const awi_range *const keys = b->sort->in.keys;
    const bool is_wide = awi_size_of(keys->type) > 4;
    /* Buckets near the size of a tile would fill tiles badly, or overflow. */
    const uint64_t tiles = keys->capacity / b->load + 1;
    const uint64_t most = awi_min(b->counter_limit, (uint64_t)b->fanout * b->fanout);
    /* Launches cost a CPU little beside its work. */
    return 3 * tiles <= (is_wide ? 2 : 1) * most &&
           (is_wide || tiles_a_unit >= LEAST_TILES_FOR_CELLS ||
            device->device_class == AW_DEVICE_CPU);
}

/* Returns whether the keys are enough, and the device has room. */
static bool choose_sizes(awi_call *call, buckets *b)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    const uint64_t capacity = b->sort->in.keys->capacity;
    const awi_tile local_sort = choose_local_sort(call, b);
    const uint64_t tiles_a_unit = capacity / local_sort.items / device->compute_units;
    if (tiles_a_unit < LEAST_TILES_A_UNIT)
        return false;
    b->histogram = awi_choose_tile(call, AWI_FAMILY_BUCKET_HISTOGRAM,
                                   (awi_demand){.item_bytes = awi_size_of(b->sort->in.keys->type)});
    b->partition = b->may_move ? choose_partition(call, b) : b->histogram;
    b->local_sort = b->may_move ? local_sort : b->histogram;
    b->fanout = (uint32_t)awi_floor_power_of_two(awi_min(b->partition.group_size, MOST_FANOUT));
    b->local_counters = (uint32_t)awi_min(
        awi_round_up(device->local_bytes * 3 / 4 / sizeof(uint16_t), 2), MOST_LOCAL_COUNTERS);
    /* Leave room for random variation, and a 64th more: the sample widens the range of the keys,
     * which leaves fewer buckets for them. */
    const uint32_t room = local_sort.items;
    b->load = room - (uint32_t)awi_min(room / 2, SPARE_DEVIATIONS * square_root(room) + room / 64);
    const uint64_t for_buckets =
        4 * (capacity / b->load + 1 + (uint64_t)CELLS_A_FANOUT * b->fanout);
    b->counter_limit = (uint32_t)awi_min(awi_max(capacity / KEYS_A_COUNTER, for_buckets),
                                         (uint64_t)MOST_SWEEPS * b->local_counters);
    b->may_have_cells = suits_cells(device, b, tiles_a_unit);
    return (b->may_have_cells || awi_is_integer(b->sort->in.keys->type)) &&
           b->fanout >= LEAST_FANOUT && b->local_sort.group_size >= LEAST_FANOUT &&
           b->histogram.group_size >= LEAST_FANOUT && room <= UINT16_MAX;
}

static awi_program *new_program(awi_call *call, const buckets *b, const char *file, awi_tile tile,
                                const awi_range *keys)
{
    awi_program *const program = awi_radix_program(call, file, tile, b->sort, keys);
    awi_define_radix_count(program, AW_U32);
    awi_define(program, "BUCKET_IS_STABLE", b->is_stable);
    awi_define(program, "BUCKET_LOOKS_BACK", b->looks_back);
    awi_define(program, "BUCKET_MAY_MOVE", b->may_move);
    awi_define(program, "BUCKET_FANOUT", b->fanout);
    awi_define(program, "BUCKET_COUNTERS", b->local_counters);
    awi_define(program, "BUCKET_ZERO_WORDS", ZERO_WORDS);
    awi_define(program, "BUCKET_PLAN_BYTES", PLAN_BYTES);
    return program;
}

static void plan_choice(awi_call *call, buckets *b)
{
    const awi_radix_sort *const sort = b->sort;
    const uint64_t capacity = sort->in.keys->capacity, quads = b->counter_limit / 4 + 1;
    /* Two tiles in a row are more than full between them, unless a span of buckets ends there. */
    const uint64_t spans = b->counter_limit / (b->histogram.group_size % 16 ? 4 : 64) + 1;
    const uint64_t pieces = b->may_move ? 2 * capacity / b->local_sort.items + 2 : 1;
    b->counts = awi_scratch(call, AW_U32, 4 * quads);
    b->starts = awi_scratch(call, AW_U32, 4 * quads);
    b->tiles = awi_scratch(call, AW_U8, (pieces + spans + 1) * TILE_BYTES);
    b->pieces = awi_scratch(call, AW_U8, pieces * TILE_BYTES);
    awi_program *const program =
        new_program(call, b, "device/sort/bucket/planning.cl", b->histogram, sort->in.keys);
    awi_define(program, "BUCKET_CAPACITY", b->local_sort.items);
    const awi_argument plan = awi_arg_scratch(b->plan), counts = awi_arg_scratch(b->counts);
    AWI_LAUNCH(program, "bucket_sample", 1, plan, counts, awi_arg_u32(sort->begin_bit),
               awi_arg_u32(sort->end_bit), awi_arg_u32(b->counter_limit), awi_arg_u32(b->load),
               awi_arg_u32(b->may_have_cells));
    AWI_LAUNCH(program, "bucket_histogram", awi_chunk_count(b->histogram, capacity), plan, counts);
    AWI_LAUNCH(program, "bucket_lay_out", awi_divide_up(quads, b->histogram.group_size), plan,
               counts, awi_arg_scratch(b->starts), awi_arg_scratch(b->tiles),
               awi_arg_scratch(b->pieces));
}

static void plan_partitions(awi_call *call, const buckets *b, const char *file, const char *kernel,
                            const awi_pairs stops[3])
{
    for (uint32_t stage = COARSE_MOVE; stage <= FINE_MOVE; stage++) {
        awi_program *const program = new_program(call, b, file, b->partition, stops[stage].keys);
        awi_radix_move_slots(program, stops[stage], stops[stage + 1]);
        AWI_LAUNCH(program, kernel, b->partition.max_groups, awi_arg_scratch(b->plan),
                   awi_arg_scratch(b->starts), awi_arg_u32(stage));
    }
}

static void plan_unstable_moves(awi_call *call, const buckets *b, const awi_pairs stops[3])
{
    plan_partitions(call, b, "device/sort/bucket/even_partition.cl", "bucket_even_partition",
                    stops);
    if (b->may_have_cells)
        plan_partitions(call, b, "device/sort/bucket/partition.cl", "bucket_partition", stops);
}

static void plan_stable_moves(awi_call *call, const buckets *b, const awi_pairs stops[3])
{
    const uint64_t capacity = b->sort->in.keys->capacity;
    const uint64_t groups = awi_chunk_count(b->partition, capacity);
    const uint64_t columns = b->looks_back ? awi_tile_count(b->partition, capacity) : groups;
    const awi_range *const table = awi_scratch(call, AW_U32, columns * AWI_RADIX_DIGITS);
    awi_plan_zero(call, table);
    for (uint32_t pass = 0; pass < 2; pass++) {
        awi_program *const program = new_program(call, b, "device/sort/bucket/stable_partition.cl",
                                                 b->partition, stops[pass].keys);
        awi_radix_move_slots(program, stops[pass], stops[pass + 1]);
        const awi_argument arguments[] = {awi_arg_scratch(b->plan), awi_arg_scratch(table),
                                          awi_arg_u32(pass)};
        if (b->looks_back)
            awi_launch(program, "bucket_onesweep", groups, arguments, AWI_COUNT_OF(arguments));
        else
            awi_plan_chunk_pass(call, program, groups, table, arguments, AWI_COUNT_OF(arguments));
    }
}

/* The buckets end in `rest`, which is the output, as far as that can be read back. */
static awi_ping_pong plan_moves(awi_call *call, const buckets *b)
{
    const awi_ping_pong buffers =
        awi_take_ping_pong(call, b->sort->in, (awi_ping_pong){b->sort->out, .moves = 4});
    const awi_pairs stops[] = {b->sort->in, buffers.spare, buffers.rest};
    (b->is_stable ? plan_stable_moves : plan_unstable_moves)(call, b, stops);
    return buffers;
}

static void plan_output(awi_call *call, const buckets *b, awi_ping_pong buffers)
{
    const awi_pairs from = buffers.rest, out = b->sort->out;
    awi_program *const program =
        new_program(call, b, "device/sort/bucket/output.cl", b->local_sort, from.keys);
    awi_radix_move_slots(program, from, out);
    awi_define(program, "BUCKET_SORTS_IN_PLACE",
               from.keys == out.keys && from.values == out.values);
    if (b->may_move)
        awi_range_slot(program, "spare_keys", awi_uncut(buffers.spare.keys));
    if (from.values)
        awi_range_slot(program, "spare_values", awi_uncut(buffers.spare.values));
    const awi_argument plan = awi_arg_scratch(b->plan), pieces = awi_arg_scratch(b->pieces);
    AWI_LAUNCH(program, "bucket_output", b->local_sort.max_groups, plan, awi_arg_scratch(b->starts),
               awi_arg_scratch(b->tiles), pieces);
    if (b->may_move)
        AWI_LAUNCH(program, "bucket_merge_pieces", 4 * (uint64_t)b->local_sort.max_groups, plan,
                   pieces);
    if (!b->is_stable && !awi_is_integer(out.keys->type))
        AWI_LAUNCH(program, "bucket_restore_ties", 1, plan);
}

awi_bucket_outcome awi_plan_buckets(awi_call *call, const awi_radix_sort *sort)
{
    buckets b = {sort};
    if (!classify(call, &b) || !choose_sizes(call, &b))
        return (awi_bucket_outcome){0};
    b.plan = awi_scratch(call, AW_U32, PLAN_BYTES / sizeof(uint32_t));
    const uint64_t mark = awi_scratch_mark(call);
    plan_choice(call, &b);
    plan_output(call, &b, b.may_move ? plan_moves(call, &b) : (awi_ping_pong){.rest = sort->out});
    awi_scratch_release(call, mark);
    return (awi_bucket_outcome){awi_slice(call, b.plan, ZERO_WORDS, 1), b.plan};
}
