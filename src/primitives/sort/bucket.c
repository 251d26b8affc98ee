/* The bucket sort; see cl/device/sort/bucket/plan.cl. */
#include "primitives/sort/radix_program.h"

#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix.h"
#include "support/numbers.h"

enum {
    FANOUT = 256,
    BUCKET_LIMIT = FANOUT * FANOUT,
    PLAN_WORDS = BUCKET_LIMIT * 5 / 4 + FANOUT, /* Of 64 bits; no less than a bucket_plan. */
    /* With fewer keys for each compute unit, the extra launches cost more than they save. */
    LEAST_KEYS_A_UNIT = 1 << 15,
    SPARE_DEVIATIONS = 6
};
enum { COARSE_MOVE, FINE_MOVE };

typedef struct buckets {
    const awi_radix_sort *sort;
    awi_tile histogram, partition, local_sort;
    uint32_t most; /* The buckets that the histogram kernel has counters for. */
    uint32_t load; /* The keys in a bucket, on average. */
    const awi_range *plan;
} buckets;

static uint32_t square_root(uint32_t value)
{
    uint32_t root = 1;
    while (root * root < value)
        root++;
    return root;
}

static bool suits_keys(const awi_call *call, const awi_radix_sort *sort)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    const aw_type type = sort->in.keys->type;
    return !sort->in.values && awi_is_integer(type) && awi_size_of(type) >= sizeof(uint32_t) &&
           sort->end_bit - sort->begin_bit == 8 * awi_size_of(type) &&
           awi_is_storage(sort->out.keys) && device->path != AW_PATH_SERIAL &&
           sort->in.keys->capacity >= (uint64_t)LEAST_KEYS_A_UNIT * device->compute_units;
}

/* Returns whether the device has room. */
static bool choose_sizes(awi_call *call, buckets *b)
{
    const uint32_t bytes = awi_size_of(b->sort->in.keys->type);
    b->histogram =
        awi_choose_tile(call, AWI_FAMILY_BUCKET_HISTOGRAM, (awi_demand){.item_bytes = bytes});
    b->partition = awi_choose_tile(call, AWI_FAMILY_BUCKET_PARTITION,
                                   (awi_demand){.item_bytes = bytes,
                                                .local_per_item = bytes,
                                                .local_fixed = 2 * sizeof(uint32_t) * FANOUT,
                                                .max_packet = 1});
    /* A work-item's bins take up to 16 bytes, and 3 more for each of its keys. */
    b->local_sort =
        awi_choose_tile(call, AWI_FAMILY_BUCKET_LOCAL_SORT,
                        (awi_demand){.item_bytes = bytes,
                                     .local_per_item = bytes + 3,
                                     .local_per_warp = 17 * awi_facts_of(call)->info.lane_width,
                                     .max_packet = 1});
    const uint64_t counters = awi_facts_of(call)->info.local_bytes * 3 / 4 / sizeof(uint16_t);
    b->most = (uint32_t)awi_min(BUCKET_LIMIT, awi_round_up(counters, 2));
    /* Leave room for random variation, and a 64th more: the sample widens the range of the keys,
     * which leaves fewer buckets for them. */
    const uint32_t capacity = b->local_sort.items;
    b->load = capacity -
              (uint32_t)awi_min(capacity, SPARE_DEVIATIONS * square_root(capacity) + capacity / 64);
    return b->partition.group_size >= FANOUT && b->local_sort.group_size >= FANOUT &&
           capacity <= UINT16_MAX &&
           b->sort->in.keys->capacity < awi_min(INT32_MAX, (uint64_t)b->load * b->most);
}

static awi_program *new_program(awi_call *call, const buckets *b, const char *file, awi_tile tile,
                                const awi_range *keys)
{
    awi_program *const program = awi_radix_program(call, file, tile, b->sort, keys);
    awi_define(program, "BUCKET_MOST", b->most);
    awi_define(program, "BUCKET_CAPACITY", b->local_sort.items);
    return program;
}

static void plan_histogram(awi_call *call, const buckets *b)
{
    const awi_range *const keys = b->sort->in.keys;
    awi_program *const program =
        new_program(call, b, "device/sort/bucket/histogram.cl", b->histogram, keys);
    const awi_argument plan = awi_arg_scratch(b->plan);
    AWI_LAUNCH(program, "bucket_sample", 1, plan, awi_arg_u32(b->load));
    AWI_LAUNCH(program, "bucket_histogram", awi_chunk_count(b->histogram, keys->capacity), plan);
    AWI_LAUNCH(program, "bucket_lay_out", 1, plan);
}

static void plan_move(awi_call *call, const buckets *b, uint32_t stage, const awi_range *from,
                      const awi_range *to)
{
    awi_program *const program =
        new_program(call, b, "device/sort/bucket/partition.cl", b->partition, from);
    awi_radix_move_slots(program, (awi_pairs){from}, (awi_pairs){to});
    AWI_LAUNCH(program, "bucket_partition", b->partition.max_groups, awi_arg_scratch(b->plan),
               awi_arg_u32(stage));
}

void awi_plan_buckets(awi_call *call, awi_radix_sort *sort)
{
    buckets b = {sort};
    if (!suits_keys(call, sort) || !choose_sizes(call, &b))
        return;
    b.plan = awi_scratch(call, AW_U64, PLAN_WORDS);
    const uint64_t mark = awi_scratch_mark(call);
    const awi_range *const spare = awi_scratch_like(call, sort->in.keys);
    plan_histogram(call, &b);
    plan_move(call, &b, COARSE_MOVE, sort->in.keys, spare);
    plan_move(call, &b, FINE_MOVE, spare, sort->out.keys);
    awi_program *const local_sort =
        new_program(call, &b, "device/sort/bucket/local_sort.cl", b.local_sort, sort->out.keys);
    AWI_LAUNCH(local_sort, "bucket_local_sort", b.local_sort.max_groups, awi_arg_scratch(b.plan));
    awi_scratch_release(call, mark);
    sort->in.keys = awi_take(call, sort->in.keys, awi_slice(call, b.plan, 0, 1));
}
