#include "primitives/segments/sort_parts.h"

#include "primitives/sort/moves.h"
#include "primitives/sort/radix_program.h"
#include "support/numbers.h"

enum {
    /* In a work-group of fewer than this, each work-item acts as several workers. */
    MIN_WORKERS = 128,
    MIN_STRETCH_ITEMS = 16384,
    /* Stretches differ in length, so there are this many work-groups for each that runs at once. */
    WAVES = 4
};

bool awi_keeps_places(const awi_radix_sort *sort)
{
    const aw_type type = sort->in.keys->type;
    return sort->in.values || !awi_is_integer(type) ||
           sort->end_bit - sort->begin_bit < 8 * awi_size_of(type);
}

/* The kernel's RUNS_SHIFT. */
static uint32_t packing_shift(const awi_radix_sort *sort)
{
    return awi_keeps_places(sort) && awi_size_of(sort->in.keys->type) <= 2 ? 16 : 0;
}

/* A pass by one digit costs a work-group about the same for any short segment, and merges cost more
 * for each doubling of it. Bare keys merge fastest. */
uint64_t awi_most_merged(const awi_radix_sort *sort)
{
    const uint64_t passes = awi_max(awi_radix_passes(sort), 1);
    return passes *
           (awi_keeps_places(sort) ? AWI_MERGED_LENGTH_A_PASS : AWI_MERGED_BARE_LENGTH_A_PASS);
}

awi_tile awi_batch_tile(awi_call *call, const awi_radix_sort *sort, uint64_t length,
                        bool is_certain, uint32_t more_per_warp)
{
    const uint32_t bits_bytes = awi_size_of(sort->in.keys->type) > 4 ? 8 : 4;
    /* One more byte an item covers the padding against bank conflicts, and a batch's layout. */
    const uint32_t item_bytes =
        bits_bytes + (awi_keeps_places(sort) && !packing_shift(sort) ? 2 : 0) + 1;
    awi_tile tile = awi_choose_tile(call, AWI_FAMILY_SEGMENTED_SORT_SHORT,
                                    (awi_demand){.item_bytes = 4,
                                                 .local_per_item = item_bytes,
                                                 .local_per_warp = more_per_warp,
                                                 .max_packet = AWI_MAX_RUN});
    tile.rows = (uint32_t)awi_max(1, MIN_WORKERS / tile.group_size);
    tile.items = tile.group_size * tile.rows * tile.packet;
    /* Shorter runs suit short segments, and spread few keys over more work-items. */
    const uint64_t units = awi_facts_of(call)->info.compute_units;
    const uint64_t usual = is_certain ? length : length / 2; /* An estimate is generous. */
    while (tile.packet > AWI_MIN_RUN && length <= tile.items / 2 &&
           (usual <= tile.packet / 2 || sort->in.keys->capacity < units * tile.items)) {
        tile.packet /= 2;
        tile.items /= 2;
    }
    return tile;
}

static uint64_t low_bits(uint32_t count)
{
    return count ? UINT64_MAX >> (64 - count) : 0;
}

awi_program *awi_batch_program(awi_call *call, const char *file, awi_tile tile,
                               const awi_radix_sort *sort)
{
    awi_program *const program = awi_radix_program(call, file, tile, sort, sort->in.keys);
    awi_define(program, "RUNS_KEEP_PLACES", awi_keeps_places(sort));
    awi_define(program, "RUNS_SHIFT", packing_shift(sort));
    awi_range_slot(program, "sorted_bits",
                   awi_number(call, low_bits(sort->end_bit) & ~low_bits(sort->begin_bit)));
    return program;
}

awi_stretches awi_choose_stretches(awi_call *call, const awi_radix_sort *sort)
{
    const awi_tile tile = awi_radix_tile(call, AWI_FAMILY_SEGMENTED_SORT_LONG, sort->in);
    return (awi_stretches){tile, (uint32_t)awi_round_up(MIN_STRETCH_ITEMS, tile.items)};
}

/* `pass` sorts by at most one digit. */
static void plan_pass(awi_call *call, const awi_radix_sort *pass, const awi_stretches *stretches,
                      const awi_range *table)
{
    const awi_tile tile = stretches->tile;
    awi_program *const program =
        awi_radix_program(call, "device/segments/sort_long.cl", tile, pass, pass->in.keys);
    awi_radix_move_slots(program, pass->in, pass->out);
    awi_range_slot(program, "list", stretches->entries);
    awi_range_slot(program, "stretches", stretches->count);
    awi_define_radix_count(program, table->type);
    awi_define(program, "SORT_STRETCH_ITEMS", stretches->items);
    const uint32_t bits = pass->end_bit - pass->begin_bit;
    const awi_argument arguments[] = {awi_arg_u32(bits ? pass->begin_bit : 0),
                                      awi_arg_u32((1U << bits) - 1), awi_arg_scratch(table)};
    const awi_range *const cells =
        awi_map(call, AW_U64, awi_expr(call, "a * b"),
                AWI_RANGES(stretches->count, awi_number(call, AWI_RADIX_DIGITS)));
    const uint64_t groups =
        awi_min(stretches->entries->capacity, (uint64_t)tile.max_groups * WAVES);
    awi_plan_chunk_pass(call, program, groups, awi_take(call, table, cells), arguments,
                        AWI_COUNT_OF(arguments));
}

/* Passes come in twos, to scratch and back, so none overwrites what it reads. */
uint32_t awi_stretch_passes(const awi_radix_sort *sort)
{
    const uint32_t bits = sort->end_bit - sort->begin_bit;
    return 2 * (uint32_t)awi_max(1, awi_divide_up(bits, UINT64_C(2) * AWI_RADIX_DIGIT_BITS));
}

void awi_plan_stretch_passes(awi_call *call, const awi_radix_sort *sort,
                             const awi_stretches *stretches)
{
    const uint32_t bits = sort->end_bit - sort->begin_bit, passes = awi_stretch_passes(sort);
    /* The kernel takes differences of places, so it needs a spare bit for the sign. */
    const aw_type place =
        awi_index_type(stretches->may_overlap ? stretches->entries->capacity * stretches->items
                                              : sort->in.keys->capacity);
    const awi_range *const table =
        awi_scratch(call, place, stretches->entries->capacity * AWI_RADIX_DIGITS);
    const awi_ping_pong buffers =
        awi_take_ping_pong(call, sort->in, (awi_ping_pong){sort->out, passes});

    awi_radix_sort pass = *sort;
    for (uint32_t number = 0; number < passes; number++) {
        pass.out = awi_destination(&buffers, number);
        pass.end_bit = sort->begin_bit + bits * (number + 1) / passes;
        plan_pass(call, &pass, stretches, table);
        pass.in = pass.out;
        pass.begin_bit = pass.end_bit;
    }
}
