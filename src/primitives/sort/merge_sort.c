/* The comparator sort: sorted tiles, then passes that each merge several runs at once. */
#include "primitives/sort/sort.h"

#include "expr/copy.h"
#include "expr/footprint.h"
#include "primitives/engine/merge_path.h"
#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/sort/radix_program.h"
#include "support/numbers.h"

/* More ways save passes, but finding a tile's cuts takes longer and more registers. */
enum {
    MANY_WAYS = 8,
    FEW_WAYS = 4,
    MIN_MANY_WAYS_TILE_BYTES = 16384,
    MAX_MANY_WAYS_ENTRY_BYTES = 16
};

typedef struct plan {
    awi_order order;
    awi_pairs in;
    awi_tile tile; /* Of the passes. */
    uint32_t max_ways;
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

    const uint64_t mark = awi_scratch_mark(call);
    awi_program *const program =
        new_program(call, p, "device/sort/merge/pass.cl", p->tile, from, to);
    awi_define(program, "SORT_WAYS", p->max_ways);
    awi_range_slot(program, "cuts",
                   awi_scratch(call, awi_index_type(capacity), cuts * p->max_ways));
    const awi_argument arguments[] = {awi_arg_u64(run_items), awi_arg_u32(ways),
                                      awi_arg_u32(tile_items), awi_arg_u64(bundle_tiles)};
    awi_launch(program, "sort_find_cuts", awi_divide_up(cuts, p->tile.group_size), arguments,
               AWI_COUNT_OF(arguments));
    awi_launch(program, "sort_merge_tiles", tiles, arguments, AWI_COUNT_OF(arguments));
    awi_scratch_release(call, mark);
}

/* Where the entries lie after every second pass before the last: in the output, if they can. */
static awi_pairs resting_place(awi_call *call, awi_pairs in, awi_pairs out, bool is_first_stop)
{
    const bool is_storage =
        awi_radix_is_storage(out.keys) && (!out.values || awi_radix_is_storage(out.values));
    return is_storage && !(is_first_stop && awi_pairs_overlap(call, in, out))
               ? out
               : awi_scratch_pairs(call, in);
}

static uint32_t choose_ways(awi_tile tile, uint32_t entry_bytes)
{
    const bool affords_many = entry_bytes <= MAX_MANY_WAYS_ENTRY_BYTES &&
                              tile.items * entry_bytes >= MIN_MANY_WAYS_TILE_BYTES;
    const uint64_t ways = awi_min(affords_many ? MANY_WAYS : FEW_WAYS, tile.group_size);
    return (uint32_t)awi_max(2, awi_floor_power_of_two(ways));
}

static void plan_staged(awi_call *call, awi_order order, awi_pairs in, awi_pairs out)
{
    const aw_type entry_type = awi_entries(call, in)->type;
    const awi_tile first_tile = awi_stage_tile(call, AWI_FAMILY_MERGE_SORT_TILES, entry_type);
    plan p = {order, in, awi_merge_tile(call, AWI_FAMILY_MERGE_SORT_PASS, entry_type)};
    p.max_ways = choose_ways(p.tile, awi_size_of(entry_type));

    const uint64_t runs = awi_tile_count(first_tile, in.keys->capacity);
    uint32_t rounds = awi_bit_width(runs - 1);
    uint32_t passes = (uint32_t)awi_divide_up(rounds, awi_bit_width(p.max_ways - 1));
    const awi_pairs spare = passes > 0 ? awi_scratch_pairs(call, in) : out;
    const awi_pairs rest = passes > 1 ? resting_place(call, in, out, passes % 2 == 0) : out;

    awi_pairs from = passes % 2 ? spare : rest;
    awi_program *const opener =
        new_program(call, &p, "device/sort/merge/tiles.cl", first_tile, in, from);
    awi_keep_resident(call, opener, first_tile);
    awi_launch(opener, "sort_tiles", runs, NULL, 0);
    for (uint64_t run_items = first_tile.items; passes > 0; passes--) {
        const uint32_t own_rounds = (uint32_t)awi_divide_up(rounds, passes);
        const awi_pairs to = passes == 1 ? out : passes % 2 ? rest : spare;
        plan_pass(call, &p, run_items, 1U << own_rounds, from, to);
        run_items <<= own_rounds;
        rounds -= own_rounds;
        from = to;
    }
}

/* Large entries stay put while their indices are sorted, and then move once. */
static void plan_by_index(awi_call *call, awi_order order, awi_pairs in, awi_pairs out)
{
    const awi_pairs keyed = {in.keys, awi_indices_of(call, in.keys)};
    const awi_range *const sorted = awi_scratch_like(call, keyed.values);
    const uint64_t mark = awi_scratch_mark(call);
    if (awi_size_of(awi_entries(call, keyed)->type) <= AWI_MAX_STAGED_BYTES) {
        const awi_range *const dropped = awi_discard(call, in.keys->type, in.keys->capacity);
        plan_staged(call, order, keyed, (awi_pairs){dropped, sorted});
    } else {
        order.keys = in.keys;
        plan_staged(call, order, (awi_pairs){keyed.values, NULL}, (awi_pairs){sorted, NULL});
    }
    awi_scratch_release(call, mark);

    const awi_range *entries = awi_entries(call, in);
    if (awi_pairs_overlap(call, in, out))
        entries = awi_plan_stash(call, entries);
    awi_plan_copy(call, awi_gather(call, entries, sorted), awi_entries(call, out));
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
