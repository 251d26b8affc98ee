#include "primitives/hash/sort.h"

#include "primitives/engine/key_words.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/sort.h"
#include "support/numbers.h"

enum {
    /* Small work-groups get more rows, so that a few hundred keys are one tile on any device. */
    FEWEST_TILE_ITEMS = 500,
    /* What a warp needs for the work-group's scans and reductions. */
    WARP_TOTALS_BYTES = 80,
    /* A part's cuts may miss their ranks by this share of a tile, between them. */
    SLACK_DIVISOR = 8
};

static aw_type cell_type(const awi_hash_table *table)
{
    return AW_VECTOR(table->code_type, 2);
}

awi_tile awi_hash_tile(awi_call *call, awi_family family, const awi_hash_table *table)
{
    const uint32_t lanes = awi_facts_of(call)->info.lane_width, largest_so_far = call->tile_items;
    const uint32_t cell_bytes = 2 * awi_size_of(table->code_type);
    awi_tile tile = awi_choose_tile(
        call, family,
        (awi_demand){.item_bytes = awi_size_of(table->code_type),
                     .local_per_item = cell_bytes + sizeof(uint32_t),
                     .local_per_warp = WARP_TOTALS_BYTES + lanes * (uint32_t)sizeof(uint16_t),
                     .max_packet = 1});
    if (awi_sorts_in_tiles(table))
        tile.rows = (uint32_t)awi_max(tile.rows - 1, FEWEST_TILE_ITEMS / tile.group_size) | 1;
    tile.items = tile.group_size * tile.rows;
    call->tile_items = (uint32_t)awi_max(largest_so_far, tile.items);
    return tile;
}

awi_program *awi_hash_pairs_program(awi_call *call, const char *file, awi_tile tile,
                                    const awi_hash_table *table, awi_pairs in)
{
    awi_program *const program = awi_program_new(call, file, tile);
    awi_define_hash_table(program, table);
    if (awi_sorts_in_tiles(table))
        awi_define_type(program, "hash_cell", cell_type(table));
    awi_define_type(program, "hash_sorted_value", in.values ? in.values->type : AW_U8);
    awi_define(program, "HASH_HAS_VALUES", in.values != NULL);
    awi_range_slot(program, "keys", in.keys);
    if (in.values)
        awi_range_slot(program, "values", in.values);
    return program;
}

static void plan_by_parts(awi_call *call, awi_tile tile, const awi_hash_table *table, awi_pairs in,
                          awi_pairs out)
{
    const uint64_t length = in.keys->capacity, tiles = awi_tile_count(tile, length);
    const uint32_t part_items = tile.items - tile.items / SLACK_DIVISOR;
    awi_program *const program =
        awi_hash_pairs_program(call, "device/hash/sort.cl", tile, table, in);
    awi_define(program, "HASH_PART_ITEMS", part_items);
    awi_keep_resident(call, program, tile);
    const uint64_t mark = awi_scratch_mark(call);
    const awi_argument runs = awi_arg_scratch(awi_scratch(call, cell_type(table), length));
    const awi_argument starts = awi_arg_scratch(awi_scratch(call, AW_U16, tiles * tile.items));
    AWI_LAUNCH(program, "hash_sort_runs", tiles, runs, starts);
    AWI_LAUNCH(program, "hash_sort_parts", awi_divide_up(length, part_items), runs, starts,
               awi_arg_scratch(out.keys), awi_arg_scratch(out.values ? out.values : out.keys));
    awi_scratch_release(call, mark);
}

static void plan_by_any_sort(awi_call *call, const awi_hash_table *table, awi_pairs in,
                             awi_pairs out)
{
    const awi_range *const keys = in.keys;
    in.keys = awi_map(call, table->code_type, awi_words_expr(call, "aw_scramble(a)"), &keys, 1);
    out.keys = awi_as_long_as(call, out.keys, keys);
    if (in.values) {
        in.values = awi_as_long_as(call, in.values, keys);
        out.values = awi_as_long_as(call, out.values, keys);
    }
    awi_plan_sort(call, (awi_sort){in, out});
}

void awi_plan_sorted_codes(awi_call *call, const awi_hash_table *table, awi_pairs in, awi_pairs out)
{
    for (awi_family family = AWI_FAMILY_HASH_BUILD;
         awi_sorts_in_tiles(table) && family <= AWI_FAMILY_HASH_LONG_SORT; family++) {
        const awi_tile tile = awi_hash_tile(call, family, table);
        if (awi_tile_count(tile, in.keys->capacity) <= tile.group_size) {
            plan_by_parts(call, tile, table, in, out);
            return;
        }
    }
    plan_by_any_sort(call, table, in, out);
}
