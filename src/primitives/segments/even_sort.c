/* Chooses how to sort even segments: by merges or by digits in local memory, which is one launch,
 * or else as long segments. */
#include "primitives/segments/even.h"

#include "expr/copy.h"
#include "primitives/segments/ragged_sort.h"
#include "primitives/segments/sort_parts.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix_program.h"
#include "support/numbers.h"

enum {
    /* A tile for digits is cut to the segment: by halving its work-group, as long as each work-item
     * then has few enough keys, and then by rows. */
    MIN_GROUP_SIZE = 128,
    MAX_ROWS_OF_HALF = 16,
    ROWS_A_CLASS = 4
};

static void plan_merges(awi_call *call, awi_radix_sort sort, awi_even even, awi_tile tile)
{
    const awi_range *cargo = NULL;
    if (awi_has_large_values(sort.in)) {
        cargo = awi_plan_safe_input(call, sort.in.values, sort.out.values);
        cargo = awi_plan_safe_input(call, cargo, sort.out.keys);
    }
    awi_program *const program =
        awi_batch_program(call, "device/segments/even_sort.cl", tile, &sort);
    awi_radix_move_slots(program, cargo ? (awi_pairs){sort.in.keys} : sort.in, sort.out);
    awi_define(program, "SORT_HAS_CARGO", cargo != NULL);
    if (cargo) {
        awi_range_slot(program, "cargo", awi_uncut(cargo));
        awi_range_slot(program, "sorted_cargo", awi_uncut(sort.out.values));
    }
    awi_define_type(program, "sort_index", awi_index_type(sort.in.keys->capacity));
    awi_range_slot(program, "segment_count", awi_length(call, even.each));
    const uint64_t a_tile = tile.items / awi_round_up(even.length, tile.packet);
    AWI_LAUNCH(program, "even_sort", awi_divide_up(even.each->capacity, a_tile),
               awi_arg_u32((uint32_t)even.length));
}

static void plan_passes(awi_call *call, const awi_radix_sort *sort, awi_even even)
{
    awi_stretches stretches = awi_choose_stretches(call, sort);
    const uint64_t each = awi_divide_up(even.length, stretches.items);
    const uint64_t most = even.each->capacity * each;
    const awi_range *const a_segment = awi_number(call, each);
    stretches.entries =
        awi_map(call, AWI_STRETCH_TYPE, awi_expr(call, "(ulong4)(a / b * c, c, a - a % b, 0)"),
                AWI_RANGES(awi_counting(call, AW_U64, 0, most), awi_constant(call, a_segment, most),
                           awi_constant(call, awi_number(call, even.length), most)));
    stretches.count = awi_map(call, AW_U64, awi_expr(call, "a * b"),
                              AWI_RANGES(awi_length(call, even.each), a_segment));
    awi_plan_stretch_passes(call, sort, &stretches);
}

static void plan_long(awi_call *call, const awi_radix_sort *sort, awi_even even)
{
    const awi_range *const indices = awi_counting(call, AW_U64, 0, sort->in.keys->capacity + 1);
    const awi_segments segments = {
        awi_window(call, indices, 0, (int64_t)even.length, even.each->capacity + 1), even.each};
    if (awi_merges_long_segments(call, sort, segments))
        awi_plan_ragged_sort(call, *sort, segments);
    else
        plan_passes(call, sort, even);
}

static void plan_digits(awi_call *call, awi_radix_sort sort, awi_even even)
{
    if (awi_has_large_values(sort.in)) {
        const awi_by_index by_index = awi_carry_indices(call, &sort.in, &sort.out, false);
        plan_digits(call, sort, even);
        awi_plan_gather_values(call, by_index);
        return;
    }
    awi_tile tile = awi_radix_tile(call, AWI_FAMILY_EVEN_SORT, sort.in);
    if (even.length > tile.items || tile.group_size == 1) {
        plan_long(call, &sort, even);
        return;
    }
    const uint32_t lanes = awi_facts_of(call)->info.lane_width;
    while (tile.group_size % (2 * lanes) == 0 && tile.group_size > MIN_GROUP_SIZE &&
           even.length <= tile.group_size / 2 * awi_min(tile.rows, MAX_ROWS_OF_HALF))
        tile.group_size /= 2;
    tile.rows = (uint32_t)awi_min(
        tile.rows, awi_round_up(awi_divide_up(even.length, tile.group_size), ROWS_A_CLASS));
    tile.items = tile.group_size * tile.rows;
    awi_plan_tile_sorts(call, &sort, tile, even.length, sort.out);
}

/* Large values move only once, by merges or by digits. */
static bool prefers_merges(const awi_radix_sort *sort, awi_tile tile, uint64_t length)
{
    return length <= tile.items && (length <= awi_most_merged(sort) || tile.group_size == 1 ||
                                    awi_has_large_values(sort->in));
}

void awi_plan_even_sort(awi_call *call, awi_radix_sort sort, awi_even even)
{
    sort.in = awi_even_pairs(call, even, sort.in);
    sort.out = awi_even_pairs(call, even, sort.out);
    const awi_tile tile = awi_batch_tile(call, &sort, even.length, true, 0);
    if (prefers_merges(&sort, tile, even.length))
        plan_merges(call, sort, even, tile);
    else if (even.each->capacity == 1)
        awi_plan_radix_sort(call, sort);
    else
        plan_digits(call, sort, even);
}
