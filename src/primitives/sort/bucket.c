/* The methods that a long sort may take in place of radix passes; see
 * cl/device/sort/bucket/plan.cl. */
#include "primitives/sort/radix_program.h"

#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix.h"
#include "runtime/tile_state.h"
#include "support/numbers.h"

#include <limits.h>

enum {
    LEAST_FANOUT = 16,
    MOST_FANOUT = 256,
    CELLS_A_FANOUT = 4,
    CELL_BYTES = sizeof(uint32_t) * CELLS_A_FANOUT * MOST_FANOUT,
    PLAN_BYTES = 32 << 10,
    TILE_BYTES = 16,
    FIRST_TASKS = 1 + 16, /* One guesses, and the others zero the counts. */
    /* With fewer tiles for each compute unit, the extra launches cost more than they save. */
    LEAST_TILES_A_UNIT = 4,
    /* Of a few waves of tall tiles, the last is part empty. On an H200, halved ones gain 5%. */
    FEW_WAVES = 16,
    TALL_ROWS = 20,
    /* Each counter takes 8 bytes of scratch, and each sweep of the counters a read of the keys. */
    KEYS_A_COUNTER = 64,
    MOST_SWEEPS = 4,
    MOST_LOCAL_COUNTERS = 75 << 10, /* Enough for 2^16 values and their margin. */
    LEAST_LOCAL_BYTES = 32 << 10,
    OTHER_LOCAL_BYTES = 8 << 10, /* Of the histogram: cells, spare counters and the compiler's. */
    SPARE_DEVIATIONS = 6
};

typedef struct buckets {
    const awi_radix_sort *sort;
    bool is_stable, looks_back, has_phases;
    bool may_move;      /* If not, the keys are so narrow that only counting beats the passes. */
    bool has_own_moves; /* Those of partition.cl, which are not stable. */
    awi_tile histogram, partition, local_sort;
    uint32_t fanout;
    uint32_t local_counters, counter_limit;
    uint32_t least_length; /* Below this, a length on the device is left to the passes. */
    uint32_t load;         /* The keys in a tile of the local sort, on average. */
    const awi_range *plan, *counts, *tiles, *pieces;
    const awi_range *starts; /* Or the table of the stable moves. */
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
    b->has_phases = awi_posts_order_memory(call, 0);
    b->may_move = b->is_stable ? bits > 32 : bits >= 32;
    b->has_own_moves = b->may_move && !b->is_stable;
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
    const uint32_t lanes = awi_facts_of(call)->info.lane_width;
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
                     .local_per_item = bytes,
                     .local_per_warp = sizeof(uint32_t) + AWI_MOST_ROWS * lanes / CHAR_BIT,
                     .local_fixed = 5 * sizeof(uint32_t) * MOST_FANOUT + CELL_BYTES,
                     .max_packet = 1});
}

/* A work-item's bins or digits take up to 32 bytes, and 2 more for each of its keys. */
static awi_tile choose_local_sort(awi_call *call, const buckets *b)
{
    const uint32_t key_bytes = awi_size_of(b->sort->in.keys->type);
    const uint32_t tag_bytes = key_bytes + (b->is_stable ? 4 : 0);
    const uint32_t entry_bytes = key_bytes + awi_value_bytes(b->sort->in);
    awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_BUCKET_LOCAL_SORT,
        (awi_demand){.item_bytes = (uint32_t)awi_max(tag_bytes, entry_bytes),
                     .local_per_item = (uint32_t)awi_max(tag_bytes + 2, entry_bytes),
                     .local_per_warp = 36 * awi_facts_of(call)->info.lane_width,
                     .max_packet = 1});
    tile.rows -= tile.rows > 1 && tile.rows % 2; /* Rows move in pairs. */
    tile.items = tile.group_size * tile.rows;
    return tile;
}

/* Its counters take whatever local memory there is, so the demand is that of the other phases. */
static awi_tile choose_histogram(awi_call *call, const buckets *b)
{
    return awi_choose_tile(call, AWI_FAMILY_BUCKET_HISTOGRAM,
                           (awi_demand){.item_bytes = awi_size_of(b->sort->in.keys->type),
                                        .local_per_warp = 48,
                                        .local_fixed = 6 * CELL_BYTES});
}

/* Returns whether the keys are enough, and the device has room. */
static bool choose_sizes(awi_call *call, buckets *b)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    const uint64_t capacity = b->sort->in.keys->capacity;
    const awi_tile local_sort = choose_local_sort(call, b);
    const uint32_t room = local_sort.items;
    if (capacity / room / device->compute_units < LEAST_TILES_A_UNIT ||
        device->local_bytes < LEAST_LOCAL_BYTES)
        return false;
    b->histogram = choose_histogram(call, b);
    b->partition = b->may_move ? choose_partition(call, b) : b->histogram;
    b->local_sort = b->may_move ? local_sort : b->histogram;
    const uint64_t waves = awi_tile_count(b->partition, capacity) / b->partition.max_groups;
    if (b->has_own_moves && waves < FEW_WAVES && b->partition.rows >= TALL_ROWS)
        b->partition = awi_halve_tile(call, b->partition);
    b->fanout = (uint32_t)awi_floor_power_of_two(awi_min(b->partition.group_size, MOST_FANOUT));
    b->local_counters = (uint32_t)awi_min(
        (device->local_bytes - OTHER_LOCAL_BYTES) / sizeof(uint32_t) * 2, MOST_LOCAL_COUNTERS);
    b->least_length = awi_is_always_counted(b->sort) ? 1 : room * device->compute_units;
    /* Leave room for random variation, and a 64th more: the sample widens the range of the keys,
     * which leaves fewer buckets for them. */
    b->load = room - (uint32_t)awi_min(room / 2, SPARE_DEVIATIONS * square_root(room) + room / 64);
    const uint64_t for_buckets =
        4 * (capacity / b->load + 1 + (uint64_t)CELLS_A_FANOUT * b->fanout);
    b->counter_limit = (uint32_t)awi_min(awi_max(capacity / KEYS_A_COUNTER, for_buckets),
                                         (uint64_t)MOST_SWEEPS * b->local_counters);
    return b->fanout >= LEAST_FANOUT && b->histogram.group_size >= LEAST_FANOUT &&
           local_sort.group_size >= LEAST_FANOUT && local_sort.rows > 1 && room <= INT16_MAX &&
           (!b->has_own_moves || b->partition.items <= UINT16_MAX);
}

static awi_program *new_program(awi_call *call, const buckets *b, const char *file, awi_tile tile,
                                const awi_range *keys)
{
    awi_program *const program = awi_radix_program(call, file, tile, b->sort, keys);
    awi_define_radix_count(program, AW_U32);
    awi_define(program, "BUCKET_IS_STABLE", b->is_stable);
    awi_define(program, "BUCKET_LOOKS_BACK", b->looks_back);
    awi_define(program, "BUCKET_HAS_PHASES", b->has_phases);
    awi_define(program, "BUCKET_MAY_MOVE", b->may_move);
    awi_define(program, "BUCKET_FANOUT", b->fanout);
    awi_define(program, "BUCKET_COUNTERS", b->local_counters);
    awi_define(program, "BUCKET_PLAN_BYTES", PLAN_BYTES);
    return program;
}

/* Launches a kernel's `phases`, each with its `groups`; or if it can, all at once with those of the
 * second. The last of the `count` arguments is set here, as BUCKET_PHASE_PARAMETER. */
static void launch_phases(awi_call *call, const buckets *b, awi_program *program,
                          const char *kernel, const uint64_t *groups, uint32_t phases,
                          awi_argument *arguments, size_t count)
{
    for (uint32_t phase = 0; phase < (b->has_phases ? 1 : phases); phase++) {
        arguments[count - 1] =
            b->has_phases ? awi_take_tile_slots(call, 0, 0).words : awi_arg_u32(phase);
        awi_launch(program, kernel, groups[b->has_phases ? 1 : phase], arguments, count);
    }
}

/* The stable moves have a count for each digit and tile. Fitted tiles make whole rounds. */
static uint64_t stable_table_words(const buckets *b)
{
    const uint64_t capacity = b->sort->in.keys->capacity;
    const uint64_t round = b->looks_back ? awi_chunk_count(b->partition, capacity) : 1;
    return AWI_RADIX_DIGITS * awi_round_up(awi_tile_count(b->partition, capacity), round);
}

static void plan_choice(awi_call *call, buckets *b, awi_pairs spare)
{
    const awi_radix_sort *const sort = b->sort;
    const uint64_t capacity = sort->in.keys->capacity, quads = b->counter_limit / 4 + 1;
    /* Two tiles in a row are more than full between them, unless a span of buckets ends there. */
    const uint64_t spans = b->counter_limit / (b->histogram.group_size % 16 ? 4 : 64) + 1;
    const uint64_t pieces = b->may_move ? 2 * capacity / b->local_sort.items + 2 : 1;
    b->counts = awi_scratch(call, AW_U32, 4 * quads);
    b->starts = awi_scratch(call, AW_U32, b->is_stable ? stable_table_words(b) : 4 * quads);
    b->tiles = awi_scratch(call, AW_U8, (pieces + spans + 1) * TILE_BYTES);
    b->pieces = awi_scratch(call, AW_U8, pieces * TILE_BYTES);
    awi_program *const program =
        new_program(call, b, "device/sort/bucket/planning.cl", b->histogram, sort->in.keys);
    if (b->has_own_moves)
        awi_range_slot(program, "spare_keys", awi_uncut(spare.keys));
    awi_define(program, "BUCKET_CAPACITY", b->local_sort.items);
    awi_define(program, "BUCKET_LOAD_A_TILE", b->load);
    awi_define(program, "BUCKET_FIRST_TASKS", FIRST_TASKS);
    const uint64_t groups[] = {FIRST_TASKS, awi_chunk_count(b->histogram, capacity),
                               awi_divide_up(quads, b->histogram.group_size)};
    awi_argument arguments[] = {awi_arg_scratch(b->plan),
                                awi_arg_scratch(b->counts),
                                awi_arg_scratch(b->starts),
                                awi_arg_scratch(b->tiles),
                                awi_arg_scratch(b->pieces),
                                awi_arg_u32(sort->begin_bit),
                                awi_arg_u32(sort->end_bit),
                                awi_arg_u32(b->counter_limit),
                                awi_arg_u32(b->least_length),
                                awi_arg_u32((uint32_t)stable_table_words(b) / 4),
                                {0}};
    launch_phases(call, b, program, "bucket_planning", groups, AWI_COUNT_OF(groups), arguments,
                  AWI_COUNT_OF(arguments));
}

static void plan_move(awi_call *call, const buckets *b, uint32_t stage, awi_pairs from,
                      awi_pairs to)
{
    const char *const file =
        b->is_stable ? "device/sort/bucket/stable_partition.cl" : "device/sort/bucket/partition.cl";
    awi_program *const program = new_program(call, b, file, b->partition, from.keys);
    awi_radix_move_slots(program, from, to);
    const uint64_t capacity = b->sort->in.keys->capacity;
    const awi_argument arguments[] = {awi_arg_scratch(b->plan), awi_arg_scratch(b->starts),
                                      awi_arg_u32(stage)};
    if (b->is_stable && !b->looks_back)
        awi_plan_chunk_pass(call, program, awi_tile_count(b->partition, capacity), b->starts,
                            arguments, AWI_COUNT_OF(arguments));
    else
        awi_launch(program, b->is_stable ? "bucket_onesweep" : "bucket_partition",
                   awi_chunk_count(b->partition, capacity), arguments, AWI_COUNT_OF(arguments));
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
    const uint64_t groups[] = {b->local_sort.max_groups, b->local_sort.max_groups, 1};
    const bool has_ties = !b->is_stable && !awi_is_integer(out.keys->type);
    awi_argument arguments[] = {awi_arg_scratch(b->plan),
                                awi_arg_scratch(b->starts),
                                awi_arg_scratch(b->tiles),
                                awi_arg_scratch(b->pieces),
                                {0}};
    launch_phases(call, b, program, "bucket_output", groups,
                  has_ties      ? 3
                  : b->may_move ? 2
                                : 1,
                  arguments, AWI_COUNT_OF(arguments));
}

const awi_range *awi_plan_buckets(awi_call *call, const awi_radix_sort *sort)
{
    buckets b = {sort};
    if (!classify(call, &b) || !choose_sizes(call, &b))
        return NULL;
    b.plan = awi_scratch(call, AW_U32, PLAN_BYTES / sizeof(uint32_t));
    const uint64_t mark = awi_scratch_mark(call);
    /* The buckets end in `rest`, which is the output, as far as that can be read back. */
    const awi_ping_pong buffers =
        b.may_move ? awi_take_ping_pong(call, sort->in, (awi_ping_pong){sort->out, .moves = 4})
                   : (awi_ping_pong){.rest = sort->out};
    plan_choice(call, &b, buffers.spare);
    if (b.may_move) {
        plan_move(call, &b, 0, sort->in, buffers.spare);
        plan_move(call, &b, 1, buffers.spare, buffers.rest);
    }
    plan_output(call, &b, buffers);
    awi_scratch_release(call, mark);
    return awi_slice(call, b.plan, 0, 1);
}
