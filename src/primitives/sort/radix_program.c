#include "primitives/sort/radix_program.h"

#include "expr/footprint.h"
#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/radix.h"
#include "support/numbers.h"

/* Every kernel gets its length from one slot, so passes over like memory share a program. */
static const awi_range *uncut(const awi_range *range)
{
    while (range->kind == AWI_TAKE || range->kind == AWI_FIT)
        range = range->children[0];
    return range;
}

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
    awi_range_slot(program, "keys", uncut(keys));
    awi_range_slot(program, "length", awi_length(call, sort->in.keys));
    awi_define_type(program, "radix_bits", awi_size_of(keys->type) > 4 ? AW_U64 : AW_U32);
    awi_define(program, "RADIX_DESCENDS", sort->descending);
    awi_define(program, "RADIX_IS_SIGNED", awi_scalar_of(keys->type)->kind == AWI_SIGNED);
    awi_define(program, "RADIX_FRACTION_BITS", fraction_bits(keys->type));
    return program;
}

void awi_radix_move_slots(awi_program *program, awi_pairs from, awi_pairs to)
{
    awi_range_slot(program, "sorted_keys", uncut(to.keys));
    awi_define(program, "RADIX_HAS_VALUES", from.values != NULL);
    if (from.values) {
        awi_range_slot(program, "values", uncut(from.values));
        awi_range_slot(program, "sorted_values", uncut(to.values));
    }
}

uint32_t awi_radix_entry_bytes(awi_call *call, awi_pairs pairs)
{
    const aw_type members[] = {pairs.keys->type, pairs.values ? pairs.values->type : 0};
    return awi_size_of(awi_zip_type(call, members, pairs.values ? 2 : 1));
}

awi_tile awi_radix_tile(awi_call *call, awi_family family, awi_pairs pairs)
{
    const uint32_t entry_bytes = awi_radix_entry_bytes(call, pairs);
    return awi_choose_tile(call, family,
                           (awi_demand){.item_bytes = entry_bytes,
                                        .local_per_item = entry_bytes,
                                        .local_per_warp = (AWI_RADIX_DIGITS + 4) * sizeof(uint32_t),
                                        .local_fixed = AWI_RADIX_DIGITS * sizeof(uint64_t),
                                        .max_packet = 1});
}

bool awi_radix_is_storage(const awi_range *range)
{
    return uncut(range)->kind == AWI_MEMORY && range->readable;
}
