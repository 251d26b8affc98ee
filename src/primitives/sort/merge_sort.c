/* The comparator sort: sorted tiles, then passes that each merge several runs at once. */
#include "primitives/sort/sort.h"

#include "primitives/engine/merge_path.h"
#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/moves.h"
#include "support/numbers.h"

/* More ways save passes, but finding a tile's cuts takes longer and more registers. */
enum {
    MANY_WAYS = 8,
    FEW_WAYS = 4,
    MIN_MANY_WAYS_TILE_BYTES = 16384,
    MAX_MANY_WAYS_ENTRY_BYTES = 16
};

/* Up to this many cuts for each compute unit, finding them is bound by latency, not by loads. */
enum { MAX_FEW_CUTS_A_UNIT = 16 };

/* Wider entries stay put while a tile is sorted; see cl/device/sort/merge/wide_tiles.cl. */
enum { MAX_MOVED_BYTES = 16 };

/* The times in a short sort, in any unit. Each row of the first tiles also takes one for each byte
 * that it moves. */
enum { ROW_TIME = 4, PASS_TIME = 150 };

typedef struct plan {
    awi_order order;
    awi_pairs in;
    awi_tile tile; /* Of the passes. */
    uint32_t entry_bytes, max_ways;
} plan;

static awi_program *new_program(awi_call *call, const plan *p, const char *file, awi_tile tile,
                                awi_pairs from, awi_pairs to)
{
    awi_program *const program =
        awi_order_program(call, file, tile, p->order, p->in, awi_index_type(p->in.keys->capacity));
    awi_range_slot(program, "in", awi_entries(call, from));
    awi_range_slot(program, "out", awi_entries(call, to));
    awi_range_slot(program, "length", awi_length(call, p->in.keys));
    return program;
}

/* Each pair of pieces but the last may leave a work-item's share partly empty. */
static uint32_t items_of_pass_tile(awi_call *call, const plan *p)
{
    const uint32_t items = (p->tile.group_size + 1 - p->max_ways / 2) * p->tile.rows;
    const uint32_t lanes = awi_facts_of(call)->info.lane_width;
    return items < lanes ? items : items - items % lanes; /* So that a warp's stores are aligned. */
}

static void plan_pass(awi_call *call, const plan *p, uint64_t run_items, uint32_t ways,
                      awi_pairs from, awi_pairs to)
{
    const uint64_t capacity = p->in.keys->capacity, bundle_items = ways * run_items;
    const uint32_t tile_items = items_of_pass_tile(call, p);
    const uint64_t bundle_tiles = awi_divide_up(bundle_items, tile_items);
    const uint64_t tiles =
        capacity / bundle_items * bundle_tiles + awi_divide_up(capacity % bundle_items, tile_items);
    const uint64_t cuts = awi_divide_up(capacity, bundle_items) * (bundle_tiles + 1);

    const bool has_few_cuts = p->tile.group_size >= 2 * p->max_ways * p->max_ways &&
                              capacity / tile_items <= (uint64_t)MAX_FEW_CUTS_A_UNIT *
                                                           awi_facts_of(call)->info.compute_units;

    const uint64_t mark = awi_scratch_mark(call);
    awi_program *const program =
        new_program(call, p, "device/sort/merge/pass.cl", p->tile, from, to);
    awi_define(program, "SORT_WAYS", p->max_ways);
    awi_define(program, "SORT_HAS_FEW_CUTS", has_few_cuts);
    awi_range_slot(program, "cuts",
                   awi_scratch(call, awi_index_type(capacity), cuts * p->max_ways));
    const awi_argument arguments[] = {awi_arg_u64(run_items), awi_arg_u32(ways),
                                      awi_arg_u32(tile_items), awi_arg_u64(bundle_tiles)};
    awi_launch(program, "sort_find_cuts",
               has_few_cuts ? cuts : awi_divide_up(cuts, p->tile.group_size), arguments,
               AWI_COUNT_OF(arguments));
    awi_launch(program, "sort_merge_tiles", tiles, arguments, AWI_COUNT_OF(arguments));
    awi_scratch_release(call, mark);
}

static uint32_t choose_ways(awi_tile tile, uint32_t entry_bytes, bool is_short)
{
    const bool affords_many = entry_bytes <= MAX_MANY_WAYS_ENTRY_BYTES &&
                              tile.items * entry_bytes >= MIN_MANY_WAYS_TILE_BYTES;
    const uint64_t ways = awi_min(affords_many || is_short ? MANY_WAYS : FEW_WAYS, tile.group_size);
    return (uint32_t)awi_max(2, awi_floor_power_of_two(ways));
}

static uint32_t count_passes(const plan *p, awi_tile first_tile)
{
    const uint64_t runs = awi_tile_count(first_tile, p->in.keys->capacity);
    return (uint32_t)awi_divide_up(awi_bit_width(runs - 1),
                                   awi_max(1, awi_bit_width(p->max_ways - 1)));
}

static awi_tile longest_first_tile(awi_call *call, aw_type entry_type)
{
    const uint32_t bytes = awi_size_of(entry_type);
    if (bytes <= MAX_MOVED_BYTES)
        return awi_stage_tile(call, AWI_FAMILY_MERGE_SORT_TILES, entry_type);
    const uint32_t alignment = (uint32_t)awi_max(awi_alignment_of(entry_type), sizeof(uint32_t));
    const uint32_t cell_bytes = ((uint32_t)awi_divide_up(bytes, alignment) | 1) * alignment;
    /* Beside its cell, an entry has a padded place. A warp has its part of aw_merge_checks. */
    const uint32_t lanes = awi_facts_of(call)->info.lane_width;
    return awi_choose_tile(
        call, AWI_FAMILY_MERGE_SORT_TILES,
        (awi_demand){.item_bytes = bytes,
                     .local_per_item = cell_bytes + sizeof(uint32_t) + 1,
                     .local_per_warp = (uint32_t)(sizeof(uint32_t) + lanes * sizeof(uint16_t)),
                     .max_packet = 1});
}

static uint64_t time_with(awi_call *call, const plan *p, awi_tile first_tile)
{
    const uint64_t waves = awi_divide_up(awi_tile_count(first_tile, p->in.keys->capacity),
                                         awi_facts_of(call)->info.compute_units);
    const uint64_t row_time = ROW_TIME + awi_min(p->entry_bytes, MAX_MOVED_BYTES);
    return waves * (first_tile.rows + 1) * row_time +
           (uint64_t)PASS_TIME * count_passes(p, first_tile);
}

/* The best of `tile` and ever shorter ones, two for each halving. Each is another program,
 * which a CPU takes longer to compile than it could save. */
static awi_tile fastest_first_tile(awi_call *call, const plan *p, awi_tile tile)
{
    awi_tile best = tile;
    while (tile.rows > 1 && awi_facts_of(call)->info.device_class != AW_DEVICE_CPU) {
        /* An odd number avoids bank conflicts. */
        tile.rows = (uint32_t)awi_min(tile.rows * 5 / 7, tile.rows - 2) | 1;
        tile.items = tile.group_size * tile.rows;
        if (time_with(call, p, tile) < time_with(call, p, best))
            best = tile;
    }
    return best;
}

static void plan_staged(awi_call *call, awi_order order, awi_pairs in, awi_pairs out)
{
    const aw_type entry_type = awi_entries(call, in)->type;
    awi_tile first_tile = longest_first_tile(call, entry_type);
    const bool is_short = awi_leaves_units_idle(call, first_tile, in.keys->capacity);
    plan p = {order, in, awi_merge_tile(call, AWI_FAMILY_MERGE_SORT_PASS, entry_type),
              awi_size_of(entry_type)};
    p.max_ways = choose_ways(p.tile, p.entry_bytes, is_short);
    if (is_short) {
        first_tile = fastest_first_tile(call, &p, first_tile);
        p.tile = awi_shorten_tile(call, p.tile);
    }

    const uint64_t runs = awi_tile_count(first_tile, in.keys->capacity);
    uint32_t rounds = awi_bit_width(runs - 1);
    const uint32_t passes = count_passes(&p, first_tile);
    const awi_ping_pong buffers = awi_take_ping_pong(call, in, (awi_ping_pong){out, 1 + passes});

    const char *const file = p.entry_bytes > MAX_MOVED_BYTES ? "device/sort/merge/wide_tiles.cl"
                                                             : "device/sort/merge/tiles.cl";
    awi_program *const opener =
        new_program(call, &p, file, first_tile, in, awi_destination(&buffers, 0));
    awi_keep_resident(call, opener, first_tile);
    awi_launch(opener, "sort_tiles", runs, NULL, 0);
    uint64_t run_items = first_tile.items;
    for (uint32_t pass = 0; pass < passes; pass++) {
        const uint32_t own_rounds = (uint32_t)awi_divide_up(rounds, passes - pass);
        plan_pass(call, &p, run_items, 1U << own_rounds, awi_destination(&buffers, pass),
                  awi_destination(&buffers, pass + 1));
        run_items <<= own_rounds;
        rounds -= own_rounds;
    }
}

/* Whole entries are the values that stay put. The keys go with the indices if the two fit in a
 * tile's cell; otherwise each comparison fetches them. */
static void plan_by_index(awi_call *call, awi_order order, awi_pairs in, awi_pairs out)
{
    awi_pairs from = {in.keys, awi_entries(call, in)};
    awi_pairs to = {awi_discard(call, in.keys->type, in.keys->capacity), awi_entries(call, out)};
    const awi_by_index by_index = awi_carry_indices(call, &from, &to, false);
    if (awi_size_of(awi_entries(call, from)->type) > AWI_MAX_STAGED_BYTES) {
        order.keys = in.keys;
        from = (awi_pairs){from.values, NULL};
        to = (awi_pairs){to.values, NULL};
    }
    const uint64_t mark = awi_scratch_mark(call);
    plan_staged(call, order, from, to);
    awi_scratch_release(call, mark);
    awi_plan_gather_values(call, by_index);
}

void awi_plan_merge_sort(awi_call *call, awi_sort sort)
{
    sort = awi_settle_order(call, sort);
    const awi_order order = {sort.less, sort.descending};
    const bool is_staged = awi_size_of(awi_entries(call, sort.in)->type) <= AWI_MAX_STAGED_BYTES;
    if (!awi_ok(call))
        return;
    const uint64_t mark = awi_scratch_mark(call);
    (is_staged ? plan_staged : plan_by_index)(call, order, sort.in, sort.out);
    awi_scratch_release(call, mark);
}
