/* The shapes and slots of top-k's kernels. */
#include "primitives/top/plan.h"

#include "primitives/engine/tile.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix_program.h"
#include "primitives/sort/sort.h"
#include "support/numbers.h"

#include <inttypes.h>

/* As in cl/device/top/entry.cl. */
typedef enum entry_form { WORD, PAIR, INDEX } entry_form;

enum {
    MAX_PAIRED_KEY_BYTES = 32,
    POOL_ROWS = 8,
    /* Smaller samples narrow a search too little. */
    MIN_POOL_ITEMS = 256,
    SERIAL_POOL_ITEMS = 2048,
    MAX_POOL_ITEMS = 8192,
    /* What a pool has beside each entry, and what a kernel has beside those. */
    PLACE_BYTES = 6,
    OTHER_LOCAL_BYTES = 4096
};

bool awi_top_is_by_bits(const awi_top *top)
{
    return awi_takes_scalar_sort((awi_sort){.in = top->in, .less = top->less});
}

static aw_type index_type(const awi_top *top)
{
    return awi_index_type(awi_longest_row(top));
}

static entry_form form_of(const awi_top *top)
{
    const uint32_t bytes = awi_size_of(top->in.keys->type);
    if (awi_top_is_by_bits(top) && bytes <= sizeof(uint32_t) && index_type(top) == AW_U32)
        return WORD;
    return bytes <= MAX_PAIRED_KEY_BYTES ? PAIR : INDEX;
}

aw_type awi_top_entry_type(awi_call *call, const awi_top *top)
{
    if (form_of(top) != PAIR)
        return form_of(top) == WORD ? AW_U64 : index_type(top);
    const aw_type members[] = {awi_top_is_by_bits(top) ? AW_U64 : top->in.keys->type,
                               index_type(top)};
    return awi_zip_type(call, members, 2);
}

awi_tile awi_top_tile(awi_call *call, const awi_top *top, awi_family family, awi_demand demand)
{
    demand.item_bytes = awi_size_of(top->in.keys->type);
    demand.max_packet = 1;
    awi_tile tile = awi_choose_tile(call, family, demand);
    tile.rows = (uint32_t)awi_min(tile.rows, AWI_TOP_MAX_ROWS);
    tile.items = tile.group_size * tile.rows;
    return tile;
}

/* A pool's bytes for each entry: itself, its places, and its share of the splitters. */
static uint32_t cell_bytes(awi_call *call, const awi_top *top)
{
    const uint32_t bytes = awi_size_of(awi_top_entry_type(call, top));
    return bytes + PLACE_BYTES + (uint32_t)awi_divide_up(bytes, 8);
}

uint32_t awi_top_pool_room(awi_call *call, const awi_top *top, uint32_t group_size)
{
    const uint64_t bytes = awi_what_is_left(awi_facts_of(call)->info.local_bytes,
                                            OTHER_LOCAL_BYTES + group_size * sizeof(uint32_t));
    return (uint32_t)awi_min(bytes / cell_bytes(call, top), MAX_POOL_ITEMS);
}

awi_top_team awi_resize_top_team(awi_call *call, const awi_top *top, awi_top_team team,
                                 uint32_t size)
{
    const uint64_t wanted = awi_facts_of(call)->info.path == AW_PATH_SERIAL
                                ? SERIAL_POOL_ITEMS
                                : awi_max((uint64_t)POOL_ROWS * size, MIN_POOL_ITEMS);
    const uint64_t pool_rows =
        awi_min(awi_divide_up(wanted, size), awi_top_pool_room(call, top, size) / size);
    team.pool_items = (uint32_t)awi_max(pool_rows, 1) * size;
    team.tile.max_groups *= team.tile.group_size / size;
    team.tile.group_size = size;
    team.tile.items = size * team.tile.rows;
    return team;
}

awi_top_team awi_largest_top_team(awi_call *call, const awi_top *top)
{
    const uint32_t lanes = awi_facts_of(call)->info.lane_width;
    const awi_tile tile = awi_top_tile(call, top, AWI_FAMILY_TOP,
                                       (awi_demand){.local_per_warp = lanes * cell_bytes(call, top),
                                                    .local_fixed = OTHER_LOCAL_BYTES});
    return awi_resize_top_team(call, top, (awi_top_team){tile}, tile.group_size);
}

static awi_program *comparing_program(awi_call *call, const awi_top *top, const char *file,
                                      awi_tile tile)
{
    awi_program *const program = awi_program_new(call, file, tile);
    awi_keep_resident(call, program, tile);
    awi_range_slot(program, "keys", awi_uncut(top->in.keys));
    awi_range_slot(program, "length", awi_length(call, top->in.keys));
    awi_function_slot(program, "less", top->less, awi_comparison_of(top->in.keys->type));
    awi_define(program, "TOP_REVERSES", top->descending);
    return program;
}

awi_program *awi_top_program(awi_call *call, const awi_top *top, const char *file, awi_tile tile)
{
    const awi_radix_sort order = {.in = top->in,
                                  .descending = top->less->builtin == AW_OPERATOR_GREATER};
    awi_program *const program = awi_top_is_by_bits(top)
                                     ? awi_radix_program(call, file, tile, &order, top->in.keys)
                                     : comparing_program(call, top, file, tile);
    awi_define(program, "TOP_BY_BITS", awi_top_is_by_bits(top));
    awi_define(program, "TOP_DOUBTS_ORDER", !awi_is_builtin_order(top->less));
    awi_define(program, "TOP_ENTRY_FORM", form_of(top));
    awi_define_type(program, "top_entry", awi_top_entry_type(call, top));
    awi_define_type(program, "top_index", index_type(top));
    if (top->segments.each)
        awi_span_slots(call, program, top->segments, top->in.keys);
    return program;
}

awi_program *awi_top_pool_program(awi_call *call, const awi_top *top, const char *file,
                                  awi_top_team team)
{
    awi_program *const program = awi_top_program(call, top, file, team.tile);
    awi_define(program, "TOP_REPEATS", top->repeats && !awi_is_builtin_order(top->less));
    awi_define(program, "TOP_POOL_ROWS", team.pool_items / team.tile.group_size);
    return program;
}

const awi_range *awi_fit_top_results(awi_call *call, const awi_range *results, const awi_range *out)
{
    if (out && !results->dynamic && out->capacity < results->capacity)
        awi_refuse(call, AW_ERROR_SIZE, "%s: has %" PRIu64 " items, but the result has %" PRIu64,
                   out->label, out->capacity, results->capacity);
    return out ? awi_fit(call, results, out) : results;
}

void awi_top_result_slots(awi_call *call, const awi_top *top, awi_program *program)
{
    awi_define(program, "TOP_LISTS_RESULTS", false);
    awi_define(program, "TOP_HAS_VALUES", top->in.values != NULL);
    awi_define(program, "TOP_HAS_INDICES", top->indices != NULL);
    awi_range_slot(program, "result_count", awi_length(call, top->results));
    awi_range_slot(program, "found_keys", awi_uncut(top->out.keys));
    if (top->in.values) {
        awi_range_slot(program, "values", awi_uncut(top->in.values));
        awi_range_slot(program, "found_values", awi_uncut(top->out.values));
    }
    if (top->indices)
        awi_range_slot(program, "found_indices",
                       awi_convert(call, awi_uncut(top->indices), index_type(top)));
}
