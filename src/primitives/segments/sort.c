/* Short segments are sorted in local memory, and the rest together by a radix sort. */
#include "primitives/segments/sort.h"

#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/load_balance.h"
#include "primitives/engine/pairs.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix.h"
#include "primitives/sort/radix_program.h"
#include "primitives/sort/sort.h"
#include "support/numbers.h"

#include <anywarp/segments.h>

enum {
    /* A worker sorts a run of up to MAX_RUN keys, which keeps places in a tile within 16 bits. In a
     * work-group of fewer than MIN_WORKERS, each work-item acts as several workers. */
    MAX_RUN = 16,
    MIN_WORKERS = 128,
    /* Shares differ in cost, so there are this many for each work-group that runs at once. */
    WAVES = 8,
    MIN_STRETCH_ITEMS = 16384,
    /* The layouts of cl/device/segments/sort_lists.cl. */
    HEADER_WORDS = 2,
    STRETCH_WORDS = 3
};

typedef struct long_list {
    awi_tile tile;
    uint32_t stretch_items;
    uint64_t room; /* In stretches. */
    const awi_range *header, *entries;
} long_list;

static bool keeps_places(const awi_radix_sort *sort)
{
    const aw_type type = sort->in.keys->type;
    return sort->in.values || !awi_is_integer(type) ||
           sort->end_bit - sort->begin_bit < 8 * awi_size_of(type);
}

static awi_tile short_tile(awi_call *call, const awi_radix_sort *sort)
{
    const uint32_t bits_bytes = awi_size_of(sort->in.keys->type) > 4 ? 8 : 4;
    /* One more byte an item covers the padding against bank conflicts, and a batch's layout. */
    const uint32_t item_bytes = bits_bytes + (keeps_places(sort) ? 2 : 0) + 1;
    awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_SEGMENTED_SORT_SHORT,
        (awi_demand){.item_bytes = 4, .local_per_item = item_bytes, .max_packet = MAX_RUN});
    tile.rows = (uint32_t)awi_max(1, MIN_WORKERS / tile.group_size);
    tile.items = tile.group_size * tile.rows * tile.packet;
    return tile;
}

static long_list new_list(awi_call *call, const awi_radix_sort *sort, uint32_t longest_short)
{
    const uint64_t capacity = sort->in.keys->capacity;
    long_list list = {.tile = awi_radix_tile(call, AWI_FAMILY_SEGMENTED_SORT_LONG, sort->in)};
    list.stretch_items = (uint32_t)awi_round_up(MIN_STRETCH_ITEMS, list.tile.items);
    if (capacity > longest_short)
        list.room = capacity / (longest_short + 1) + capacity / list.stretch_items;
    list.header = awi_scratch(call, AW_U32, HEADER_WORDS);
    list.entries = awi_scratch(call, AW_U64, list.room * STRETCH_WORDS);
    if (list.room)
        awi_plan_zero(call, list.header);
    return list;
}

static uint64_t low_bits(uint32_t count)
{
    return count ? UINT64_MAX >> (64 - count) : 0;
}

static void plan_short(awi_call *call, const awi_radix_sort *sort, awi_segments segments,
                       awi_tile tile, const long_list *list)
{
    awi_program *const program =
        awi_radix_program(call, "device/segments/sort_short.cl", tile, sort, sort->in.keys);
    tile.max_groups *= WAVES;
    const awi_balance balance = awi_balance_of(call, program, tile, segments, sort->in.keys);
    awi_radix_move_slots(program, sort->in, sort->out);
    awi_define(program, "RUNS_KEEP_PLACES", keeps_places(sort));
    awi_define(program, "SORT_STRETCH_ITEMS", list->stretch_items);
    AWI_LAUNCH(program, "sort_short", balance.groups,
               awi_arg_u64(low_bits(sort->end_bit) & ~low_bits(sort->begin_bit)),
               awi_arg_scratch(list->header), awi_arg_scratch(list->entries),
               awi_arg_u32((uint32_t)list->room));
}

/* One item: the number of stretches in the list, times `each`; or 0 if offsets were bad. */
static const awi_range *listed(awi_call *call, const long_list *list, uint64_t each)
{
    return awi_map(call, AW_U64, awi_expr(call, "b || a > c ? 0 : a * d"),
                   AWI_RANGES(awi_slice(call, list->header, 0, 1),
                              awi_slice(call, list->header, 1, 1), awi_number(call, list->room),
                              awi_number(call, each)));
}

/* `pass` sorts by at most one digit. */
static void plan_pass(awi_call *call, const awi_radix_sort *pass, const long_list *list,
                      const awi_range *table)
{
    awi_program *const program =
        awi_radix_program(call, "device/segments/sort_long.cl", list->tile, pass, pass->in.keys);
    awi_radix_move_slots(program, pass->in, pass->out);
    awi_range_slot(program, "stretches", listed(call, list, 1));
    awi_define_radix_count(program, table->type);
    awi_define(program, "SORT_STRETCH_ITEMS", list->stretch_items);
    const uint32_t bits = pass->end_bit - pass->begin_bit;
    const awi_argument arguments[] = {awi_arg_u32(bits ? pass->begin_bit : 0),
                                      awi_arg_u32((uint32_t)low_bits(bits)),
                                      awi_arg_scratch(list->entries), awi_arg_scratch(table)};
    const uint64_t groups = awi_min(list->room, (uint64_t)list->tile.max_groups * WAVES / 2);
    awi_plan_chunk_pass(call, program, groups,
                        awi_take(call, table, listed(call, list, AWI_RADIX_DIGITS)), arguments,
                        AWI_COUNT_OF(arguments));
}

/* Passes come in twos, to scratch and back, so none overwrites what it reads. */
static void plan_long(awi_call *call, const awi_radix_sort *sort, const long_list *list)
{
    const uint32_t bits = sort->end_bit - sort->begin_bit;
    const uint32_t passes =
        2 * (uint32_t)awi_max(1, awi_divide_up(bits, UINT64_C(2) * AWI_RADIX_DIGIT_BITS));
    /* The kernel takes differences of places, so it needs a spare bit for the sign. */
    const aw_type place = awi_index_type(sort->in.keys->capacity);
    const awi_range *const table = awi_scratch(call, place, list->room * AWI_RADIX_DIGITS);
    const awi_ping_pong buffers =
        awi_take_ping_pong(call, sort->in, (awi_ping_pong){sort->out, passes});

    awi_radix_sort pass = *sort;
    for (uint32_t number = 0; number < passes; number++) {
        pass.out = awi_destination(&buffers, number);
        pass.end_bit = sort->begin_bit + bits * (number + 1) / passes;
        plan_pass(call, &pass, list, table);
        pass.in = pass.out;
        pass.begin_bit = pass.end_bit;
    }
}

static void plan_carrying(awi_call *call, const awi_radix_sort *sort, awi_segments segments)
{
    const awi_tile tile = short_tile(call, sort);
    const long_list list = new_list(call, sort, tile.items);
    plan_short(call, sort, segments, tile, &list);
    if (list.room)
        plan_long(call, sort, &list);
}

static void plan_by_index(awi_call *call, awi_radix_sort sort, awi_segments segments)
{
    const awi_by_index by_index = awi_carry_indices(call, &sort.in, &sort.out, true);
    plan_carrying(call, &sort, segments);
    awi_plan_gather_values(call, by_index);
}

void awi_plan_segmented_sort(awi_call *call, awi_radix_sort sort, const awi_range *offsets)
{
    if (!awi_ok(call))
        return;
    const awi_segments segments = awi_segments_of(call, offsets);
    const uint64_t mark = awi_scratch_mark(call);
    if (awi_has_large_values(sort.in))
        plan_by_index(call, sort, segments);
    else
        plan_carrying(call, &sort, segments);
    awi_scratch_release(call, mark);
}

static void take_values(awi_call *call, const aw_segmented_sort_options *options,
                        awi_radix_sort *sort)
{
    const awi_range *const in = awi_optional_input(call, "values_in", &options->values_in);
    const awi_range *const out = awi_optional_output(call, "values_out", &options->values_out);
    awi_require_both(call, "values_in", in, "values_out", out);
    if (!in || !out)
        return;
    awi_allow_in_place(call, in, out);
    awi_allow_in_place(call, in, sort->out.keys);
    awi_allow_in_place(call, sort->in.keys, out);
    sort->in.keys = awi_fit(call, awi_pair_with(call, sort->in.keys, in), out);
    sort->in.values = in;
    sort->out.values = awi_same_items(call, in, out);
}

aw_status aw_segmented_sort(aw_context *context, aw_view in, aw_view offsets, aw_view out,
                            const aw_segmented_sort_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_segmented_sort_options own;
    awi_options(&call, &own, sizeof own, options);
    awi_radix_sort sort = {.descending = own.descending};
    sort.in.keys = awi_input(&call, "in", &in);
    const awi_range *const bounds = awi_integers_input(&call, "offsets", &offsets);
    sort.out.keys = awi_output(&call, "out", &out);
    awi_allow_in_place(&call, sort.in.keys, sort.out.keys);
    take_values(&call, &own, &sort);
    sort.in.keys = awi_fit(&call, sort.in.keys, sort.out.keys);
    sort.out.keys = awi_same_items(&call, sort.in.keys, sort.out.keys);
    if (!awi_scalar_of(sort.in.keys->type))
        awi_refuse(&call, AW_ERROR_TYPE, "in: its items are %s, not scalars",
                   awi_name_of(sort.in.keys->type).chars);
    awi_take_bits(&call, own.bits, &sort);
    if (awi_accept(&call))
        awi_plan_segmented_sort(&call, sort, bounds);
    return awi_finish(&call);
}
