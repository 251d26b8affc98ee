#include <anywarp/list.h>

#include "expr/copy.h"
#include "expr/effects.h"
#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/tile.h"
#include "primitives/search.h"
#include "primitives/sort/radix_program.h"
#include "runtime/faults.h"
#include "support/numbers.h"

#include <inttypes.h>

/* Past either limit, the radix sort does the work. */
enum { MAX_SPLIT_BITS = 8, MAX_SPLIT_ITEM_BYTES = 16 };

static const char bucket_label[] = "the result of `bucket`";

typedef struct multisplit {
    const awi_range *in, *out;
    const awi_range *offsets; /* Or NULL. */
    const awi_function *bucket;
    uint32_t buckets, bits;
} multisplit;

static awi_tile choose_tile(awi_call *call, const multisplit *split)
{
    const uint32_t bytes = awi_size_of(split->in->type);
    const uint64_t capacity = split->in->capacity;
    const awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_MULTISPLIT,
        (awi_demand){.item_bytes = bytes,
                     .local_per_item = bytes + 1,
                     .local_per_warp = ((1U << split->bits) + 4) * (uint32_t)sizeof(uint32_t),
                     .local_fixed = (1U << split->bits) * (uint32_t)sizeof(uint64_t),
                     .max_packet = 1});
    if (!awi_leaves_units_idle(call, tile, capacity))
        return tile;
    /* One launch of a long tile is still faster than three of short ones. */
    const awi_tile shorter = awi_shorten_tile(call, tile);
    return capacity > shorter.items && capacity <= tile.items ? tile : shorter;
}

static void plan_one_pass(awi_call *call, const multisplit *split)
{
    const awi_tile tile = choose_tile(call, split);
    const bool is_one_tile = tile.group_size > 1 && split->in->capacity <= tile.items;
    const awi_range *const in =
        is_one_tile ? split->in : awi_plan_safe_input(call, split->in, split->out);
    const aw_type count_type = awi_count_type(in->capacity);

    awi_program *const program = awi_program_new(call, "device/partition/multisplit.cl", tile);
    awi_keep_resident(call, program, tile);
    awi_define(program, "RADIX_DIGIT_BITS", split->bits);
    awi_define(program, "SPLIT_HAS_OFFSETS", split->offsets != NULL);
    awi_define(program, "SPLIT_IS_ONE_TILE", is_one_tile);
    awi_define_radix_count(program, count_type);
    awi_range_slot(program, "keys", in);
    awi_radix_move_slots(program, (awi_pairs){in}, (awi_pairs){split->out});
    if (split->offsets)
        awi_range_slot(program, "offsets", split->offsets);
    awi_function_slot(program, "bucket", split->bucket,
                      (awi_signature){AW_I64, 1, {in->type}, true});

    const uint32_t bad_bucket =
        awi_fault(call, AW_ERROR_DATA, bucket_label, "is negative, or not below `buckets`");
    if (is_one_tile) {
        AWI_LAUNCH(program, "split_tile", 1, awi_arg_u32(split->buckets), awi_arg_u32(bad_bucket));
        return;
    }
    const uint64_t groups = awi_chunk_count(tile, in->capacity);
    const awi_range *const table = awi_scratch(call, count_type, groups << split->bits);
    const awi_argument arguments[] = {awi_arg_u32(split->buckets), awi_arg_u32(bad_bucket),
                                      awi_arg_scratch(table)};
    awi_plan_chunk_pass(call, program, groups, table, arguments, AWI_COUNT_OF(arguments));
}

static void plan_by_sorting(awi_call *call, const multisplit *split)
{
    /* A gather from the legal bucket numbers reports any other as an index out of range. */
    awi_range legal = *awi_counting(call, AW_U32, 0, split->buckets);
    legal.label = bucket_label;
    const awi_range *const chosen = awi_map(call, AW_I64, split->bucket, &split->in, 1);
    const awi_range *numbers = awi_gather(call, awi_keep_range(call, legal), chosen);
    const awi_range *sorted = awi_discard(call, AW_U32, numbers->capacity);
    /* The sort may read a key more than once. */
    if (awi_function_writes(split->bucket))
        sorted = numbers = awi_plan_stash(call, numbers);
    else if (split->offsets)
        sorted = awi_scratch_like(call, numbers);
    awi_plan_radix_sort(call, (awi_radix_sort){.in = {numbers, split->in},
                                               .out = {sorted, split->out},
                                               .end_bit = split->bits});
    if (split->offsets)
        awi_plan_search(call, (awi_search){.sorted = sorted,
                                           .needles = awi_counting(call, AW_U32, 0,
                                                                   (uint64_t)split->buckets + 1),
                                           .out = split->offsets,
                                           .answer = AW_LOWER_BOUND});
}

static const awi_range *take_offsets(awi_call *call, const aw_view *view, uint32_t buckets,
                                     uint64_t items)
{
    const awi_range *const offsets = awi_optional_output(call, "offsets", view);
    if (!offsets)
        return NULL;
    const uint64_t count = (uint64_t)buckets + 1;
    if (offsets->capacity < count || offsets->dynamic)
        awi_refuse(call, AW_ERROR_SIZE,
                   "offsets: needs %" PRIu64 " items, and a length that the host knows", count);
    awi_require_integers(call, offsets, items);
    return offsets;
}

aw_status aw_multisplit(aw_context *context, aw_view in, aw_view out, uint32_t buckets,
                        aw_function bucket, const aw_multisplit_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_multisplit_options own;
    awi_options(&call, &own, sizeof own, options);
    multisplit split = {.buckets = buckets, .bits = awi_bit_width((buckets - 1) | 1)};
    split.in = awi_input(&call, "in", &in);
    split.out = awi_output(&call, "out", &out);
    if (!buckets)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "buckets: is 0");
    split.bucket = awi_mapping_input(&call, "bucket", &bucket);
    split.offsets = take_offsets(&call, &own.offsets, buckets, split.in->capacity);
    awi_allow_overlap(&call, split.in, split.out);
    awi_fills(&call, split.out, split.in);
    split.in = awi_fit(&call, split.in, split.out);
    split.out = awi_same_items(&call, split.in, split.out);
    if (awi_accept(&call)) {
        /* The one pass asks for each item's bucket twice: to count it, and to move it. */
        const bool takes_one_pass = split.bits <= MAX_SPLIT_BITS &&
                                    awi_size_of(split.in->type) <= MAX_SPLIT_ITEM_BYTES &&
                                    !awi_function_writes(split.bucket);
        (takes_one_pass ? plan_one_pass : plan_by_sorting)(&call, &split);
    }
    return awi_finish(&call);
}
