#include <anywarp/list.h>

#include "expr/copy.h"
#include "expr/effects.h"
#include "expr/operand.h"
#include "expr/tokens.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/tile.h"
#include "primitives/search.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix_program.h"
#include "runtime/faults.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_ITEM_BYTES = 16,
    /* One pass takes more bits than a digit of the sort's, up to this many, if a tile would hold
     * MIN_RUN_ITEMS for each bucket. Shorter runs write slowly. */
    MAX_WIDE_BITS = 10,
    MIN_RUN_ITEMS = 4,
    /* A work-group sums the counts of this many tiles in less time than a launch takes. */
    MAX_SUMMED_TILES = 64
};

static const char bucket_label[] = "the result of `bucket`";

typedef struct multisplit {
    const awi_range *in, *out;
    const awi_range *offsets; /* Or NULL. */
    const awi_function *bucket;
    uint32_t buckets, bits;
} multisplit;

/* The bits of a bucket's number that one pass splits by. */
typedef struct digit {
    uint32_t shift, bits;
    awi_tile tile;
} digit;

static digit lowest_digit(awi_call *call, const multisplit *split, uint32_t bits)
{
    const uint32_t bytes = awi_size_of(split->in->type), values = 1U << bits;
    const bool is_wide = bits > AWI_RADIX_DIGIT_BITS;
    const awi_demand demand = {.item_bytes = bytes,
                               .local_per_item = bytes + (is_wide ? 2 : 1),
                               .local_per_warp = (values + 4) * (uint32_t)sizeof(uint32_t),
                               .local_fixed = values * (uint32_t)sizeof(uint64_t),
                               .max_packet = 1};
    const awi_family family = is_wide ? AWI_FAMILY_MULTISPLIT_WIDE : AWI_FAMILY_MULTISPLIT;
    return (digit){0, bits, awi_choose_tile(call, family, demand)};
}

/* SPLIT_STEPS, of cl/device/partition/multisplit.cl. */
static uint32_t step_count(awi_tile tile, uint64_t capacity)
{
    const uint64_t tiles = awi_tile_count(tile, capacity);
    return tile.group_size == 1 || tiles > MAX_SUMMED_TILES ? 3 : tiles > 1 ? 2 : 1;
}

static bool is_narrow(aw_type scalar)
{
    return awi_size_of(scalar) < sizeof(uint64_t);
}

static void plan_pass(awi_call *call, const multisplit *split, digit by)
{
    const awi_tile tile = by.tile;
    const uint32_t steps = step_count(tile, split->in->capacity);
    const awi_range *const in =
        steps == 1 ? split->in : awi_plan_safe_input(call, split->in, split->out);
    const aw_type count_type = awi_count_type(in->capacity);

    awi_program *const program = awi_program_new(call, "device/partition/multisplit.cl", tile);
    awi_keep_resident(call, program, tile);
    awi_define(program, "RADIX_DIGIT_BITS", by.bits);
    awi_define(program, "RADIX_HAS_WIDE_WORDS", !awi_has_scalar(in->type, is_narrow));
    awi_define(program, "SPLIT_HAS_OFFSETS", split->offsets != NULL);
    awi_define(program, "SPLIT_STEPS", steps);
    awi_define_radix_count(program, count_type);
    awi_range_slot(program, "keys", in);
    awi_radix_move_slots(program, (awi_pairs){in}, (awi_pairs){split->out});
    if (split->offsets)
        awi_range_slot(program, "offsets", split->offsets);
    awi_function_slot(program, "bucket", split->bucket,
                      (awi_signature){AW_I64, 1, {in->type}, true});

    const awi_argument buckets = awi_arg_u32(split->buckets);
    const awi_argument bad_bucket = awi_arg_u32(
        awi_fault(call, AW_ERROR_DATA, bucket_label, "is negative, or not below `buckets`"));
    if (steps == 1) {
        AWI_LAUNCH(program, "split_tile", 1, buckets, bad_bucket);
        return;
    }
    const uint64_t chunks =
        (tile.group_size > 1 ? awi_tile_count : awi_chunk_count)(tile, in->capacity);
    const uint64_t mark = awi_scratch_mark(call);
    const awi_range *const table = awi_scratch(call, count_type, chunks << by.bits);
    const awi_argument arguments[] = {buckets, bad_bucket, awi_arg_u32(by.shift),
                                      awi_arg_scratch(table)};
    if (steps == 3) {
        awi_plan_chunk_pass(call, program, chunks, table, arguments, AWI_COUNT_OF(arguments));
    } else {
        awi_launch(program, "radix_upsweep", chunks, arguments, AWI_COUNT_OF(arguments));
        awi_launch(program, "radix_downsweep", chunks, arguments, AWI_COUNT_OF(arguments));
    }
    awi_scratch_release(call, mark);
}

static const awi_range *numbers_of(awi_call *call, const multisplit *split, const awi_range *items)
{
    /* A gather from the legal bucket numbers reports any other as an index out of range. */
    awi_range legal = *awi_counting(call, AW_U32, 0, split->buckets);
    legal.label = bucket_label;
    return awi_gather(call, awi_keep_range(call, legal),
                      awi_map(call, AW_I64, split->bucket, &items, 1));
}

static void plan_offsets(awi_call *call, const multisplit *split, const awi_range *sorted_numbers)
{
    if (split->offsets)
        awi_plan_search(call, (awi_search){.sorted = sorted_numbers,
                                           .needles = awi_counting(call, AW_U32, 0,
                                                                   (uint64_t)split->buckets + 1),
                                           .out = split->offsets,
                                           .answer = AW_LOWER_BOUND});
}

static bool plan_if_one_pass(awi_call *call, const multisplit *split)
{
    if (split->bits > MAX_WIDE_BITS)
        return false;
    const digit whole = lowest_digit(call, split, split->bits);
    if (split->bits > AWI_RADIX_DIGIT_BITS &&
        whole.tile.items < awi_min(split->in->capacity, (uint64_t)MIN_RUN_ITEMS * split->buckets))
        return false;
    plan_pass(call, split, whole);
    return true;
}

/* Whether the text names `i`, or could do so through a macro. */
static bool may_use_index(const awi_function *function)
{
    if (!function->text || strchr(function->text, '#') ||
        (function->helpers && strchr(function->helpers, '#')))
        return true;
    awi_token token = awi_first_token(function->text);
    while (token.length && !awi_token_is(token, "i"))
        token = awi_next_token(token);
    return token.length > 0;
}

/* Items that have moved can tell their buckets again, unless those depend on the index. That spares
 * the sort's moves of the numbers, but takes more launches, so it pays only for long inputs. */
static bool plan_if_two_passes(awi_call *call, const multisplit *split)
{
    if (split->bits > 2 * AWI_RADIX_DIGIT_BITS || may_use_index(split->bucket) ||
        (split->offsets && !awi_is_storage(split->out)))
        return false;
    digit by = lowest_digit(call, split, (split->bits + 1) / 2);
    if (by.tile.group_size == 1 || step_count(by.tile, split->in->capacity) < 3)
        return false;
    const awi_range *const spare = awi_scratch_like(call, split->in);
    plan_pass(call, &(multisplit){split->in, spare, NULL, split->bucket, split->buckets}, by);
    by.shift = by.bits;
    plan_pass(call, &(multisplit){spare, split->out, NULL, split->bucket, split->buckets}, by);
    plan_offsets(call, split, numbers_of(call, split, awi_as_long_as(call, split->out, spare)));
    return true;
}

static void plan_by_sorting(awi_call *call, const multisplit *split)
{
    const awi_range *numbers = numbers_of(call, split, split->in);
    const awi_range *sorted = awi_discard(call, AW_U32, numbers->capacity);
    /* The sort may read a key more than once. */
    if (awi_function_writes(split->bucket))
        sorted = numbers = awi_plan_stash(call, numbers);
    else if (split->offsets)
        sorted = awi_scratch_like(call, numbers);
    awi_plan_radix_sort(call, (awi_radix_sort){.in = {numbers, split->in},
                                               .out = {sorted, split->out},
                                               .end_bit = split->bits});
    plan_offsets(call, split, sorted);
}

static void plan_multisplit(awi_call *call, const multisplit *split)
{
    /* A pass asks for each item's bucket twice: to count it, and to move it. */
    const bool suits_passes =
        awi_size_of(split->in->type) <= MAX_ITEM_BYTES && !awi_function_writes(split->bucket);
    if (!suits_passes || !(plan_if_one_pass(call, split) || plan_if_two_passes(call, split)))
        plan_by_sorting(call, split);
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
    const aw_multisplit_options *const own = AWI_OPTIONS(&call, options);
    multisplit split = {.buckets = buckets, .bits = awi_bit_width((buckets - 1) | 1)};
    split.in = awi_input(&call, "in", &in);
    split.out = awi_output(&call, "out", &out);
    if (!buckets)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "buckets: is 0");
    split.bucket = awi_mapping_input(&call, "bucket", &bucket);
    split.offsets = take_offsets(&call, &own->offsets, buckets, split.in->capacity);
    awi_allow_overlap(&call, split.in, split.out);
    awi_fills(&call, split.out, split.in);
    split.in = awi_fit(&call, split.in, split.out);
    split.out = awi_same_items(&call, split.in, split.out);
    if (awi_accept(&call))
        plan_multisplit(&call, &split);
    return awi_finish(&call);
}
