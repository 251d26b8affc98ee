#include "primitives/sort/radix_program.h"

#include "expr/footprint.h"
#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/scan.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix.h"
#include "support/numbers.h"

static uint32_t fraction_bits(aw_type type)
{
    return type == AW_F16    ? 10
           : type == AW_BF16 ? 7
           : type == AW_F32  ? 23
           : type == AW_F64  ? 52
                             : 0;
}

awi_program *awi_radix_program(awi_call *call, const char *file, awi_tile tile,
                               const awi_radix_sort *sort, const awi_range *keys)
{
    awi_program *const program = awi_program_new(call, file, tile);
    awi_keep_resident(call, program, tile);
    /* Every kernel gets its length from one slot, so passes over like memory share a program. */
    awi_range_slot(program, "keys", awi_uncut(keys));
    awi_range_slot(program, "length", awi_length(call, sort->in.keys));
    awi_define_type(program, "radix_bits", awi_size_of(keys->type) > 4 ? AW_U64 : AW_U32);
    awi_define(program, "RADIX_DESCENDS", sort->descending);
    awi_define(program, "RADIX_IS_SIGNED", awi_scalar_of(keys->type)->kind == AWI_SIGNED);
    awi_define(program, "RADIX_FRACTION_BITS", fraction_bits(keys->type));
    return program;
}

void awi_radix_move_slots(awi_program *program, awi_pairs from, awi_pairs to)
{
    awi_range_slot(program, "sorted_keys", awi_uncut(to.keys));
    awi_define(program, "RADIX_HAS_VALUES", from.values != NULL);
    if (from.values) {
        awi_range_slot(program, "values", awi_uncut(from.values));
        awi_range_slot(program, "sorted_values", awi_uncut(to.values));
    }
}

uint32_t awi_radix_passes(const awi_radix_sort *sort)
{
    return (uint32_t)awi_divide_up(sort->end_bit - sort->begin_bit, AWI_RADIX_DIGIT_BITS);
}

uint32_t awi_radix_entry_bytes(awi_call *call, awi_pairs pairs)
{
    const aw_type members[] = {pairs.keys->type, pairs.values ? pairs.values->type : 0};
    return awi_size_of(awi_zip_type(call, members, pairs.values ? 2 : 1));
}

uint32_t awi_radix_cell_bytes(awi_call *call, awi_pairs pairs)
{
    return (uint32_t)awi_min(awi_radix_entry_bytes(call, pairs),
                             awi_round_up(awi_size_of(pairs.keys->type), sizeof(uint32_t)) +
                                 awi_round_up(awi_value_bytes(pairs), sizeof(uint32_t)));
}

awi_tile awi_radix_tile(awi_call *call, awi_family family, awi_pairs pairs)
{
    /* The block radix sort pads its tile, by one entry in 32. A pass keeps each digit's move. */
    const bool is_block_sort = family == AWI_FAMILY_RADIX_SMALL || family == AWI_FAMILY_EVEN_SORT;
    const uint32_t entry_bytes =
        (is_block_sort ? awi_radix_entry_bytes : awi_radix_cell_bytes)(call, pairs);
    return awi_choose_tile(
        call, family,
        (awi_demand){.item_bytes = entry_bytes,
                     .local_per_item = entry_bytes + is_block_sort,
                     .local_per_warp = (AWI_RADIX_DIGITS + 4) * sizeof(uint32_t),
                     .local_fixed = is_block_sort ? 0 : AWI_RADIX_DIGITS * sizeof(uint64_t),
                     .max_packet = 1});
}

void awi_define_radix_count(awi_program *program, aw_type type)
{
    awi_define_type(program, "radix_count", type);
    awi_define(program, "RADIX_COUNTS_ARE_WIDE", type == AW_U64);
}

void awi_plan_chunk_pass(awi_call *call, awi_program *program, uint64_t groups,
                         const awi_range *table, const awi_argument *arguments, size_t count)
{
    awi_launch(program, "radix_upsweep", groups, arguments, count);
    const uint64_t mark = awi_scratch_mark(call);
    awi_plan_scan(call, (awi_scan){.in = table, .out = awi_uncut(table), .exclusive = true});
    awi_scratch_release(call, mark);
    awi_launch(program, "radix_downsweep", groups, arguments, count);
}
