/* One pass of a merge sort; see bundle.cl. Slots: in, out, length, cuts.
 *
 * A pass reads and writes memory once, but does the work of log2(ways) passes of a two-way sort.
 * After `sort_find_cuts`, `sort_merge_tiles` stages a tile's pieces side by side, and merges them
 * in rounds. */
#define MERGE_STORES_STAGE
#include <anywarp/device/engine/merge_path/stage.cl>

#if SORT_HAS_FEW_CUTS
#include "few_cuts.cl"
#else
#include "many_cuts.cl"
#endif

/* The cuts of one bundle: the number of its first, and how many follow that. */
typedef struct merge_cuts {
    merge_index first, tiles;
} merge_cuts;

#define MERGE_WAYS SORT_WAYS
#include <anywarp/device/engine/merge_path/pieces.cl>

AW_INLINE merge_index merge_taken_before(const aw_env *env, merge_cuts cuts, merge_index tile,
                                         uint way)
{
    return cuts_load(env, (ulong)(cuts.first + min(tile, cuts.tiles)) * SORT_WAYS + way);
}

/* This work-group's tile. */
typedef struct sort_tile {
    merge_cuts cuts;
    merge_index place; /* Within its bundle. */
    ulong bundle_first;
} sort_tile;

AW_INLINE sort_tile sort_own_tile(sort_pass pass)
{
    const merge_index number = get_group_id(0), tiles = pass.bundle_tiles, bundle = number / tiles;
    return (sort_tile){{bundle * (tiles + 1), tiles},
                       number - bundle * tiles,
                       bundle * pass.run_items * pass.ways};
}

typedef struct sort_pieces {
    ulong shifts[SORT_WAYS];    /* From a place in the stage to an index of the input. */
    uint bounds[SORT_WAYS + 1]; /* Where each piece starts in the stage, and the last ends. */
    ulong first;                /* The tile's place in the output. */
} sort_pieces;

AW_INLINE void sort_lay_out(const aw_env *env, sort_pass pass, sort_tile tile,
                            local sort_pieces *pieces)
{
    merge_portion portion = merge_portion_of(tile.place, 0, pass.tile_items);
    merge_piece found[SORT_WAYS];
    AW_EACH(way, SORT_WAYS)
        found[way] = merge_take_piece(env, tile.cuts, &portion, way);
    uint place = pieces->bounds[0] = 0;
    AW_EACH(way, SORT_WAYS) {
        pieces->shifts[way] = tile.bundle_first + way * pass.run_items + found[way].first - place;
        place += found[way].count;
        pieces->bounds[way + 1] = place;
    }
    pieces->first = tile.bundle_first + (ulong)tile.place * pass.tile_items;
}

/* After a failed check, copies the tile's pieces at `level` to `first` on in the output. */
AW_INLINE void sort_store_unmerged(const aw_env *env, sort_pass pass, uint level, ulong first)
{
    const sort_tile tile = sort_own_tile(pass);
    merge_portion portion = merge_portion_of(tile.place, level, pass.tile_items);
    AW_ROLLED
    for (uint way = 0; way < SORT_WAYS; way++) {
        const merge_piece piece = merge_take_piece(env, tile.cuts, &portion, way);
        const ulong from = tile.bundle_first + way * pass.run_items + piece.first;
        AW_ROLLED
        for (uint i = aw_local_id(); i < piece.count; i += AW_GROUP_SIZE)
            out_store(env, first + i, in_load(env, from + i));
        first += piece.count;
    }
}

AW_INLINE void sort_stage_pieces(const aw_env *env, local merge_entry *cells,
                                 local const sort_pieces *pieces, uint count)
{
    merge_entry entries[AW_ROWS];
    uint way = 0, end = 0;
    ulong first = 0;
    AW_EACH(row, merge_rows(count))
        if (aw_holds_striped(row, count)) {
            AW_ROLLED
            for (; !aw_holds_striped(row, end); way++) {
                first = pieces->shifts[way] + aw_local_id();
                end = pieces->bounds[way + 1];
            }
            entries[row] = in_load(env, first + row * AW_GROUP_SIZE);
        }
    merge_fill_stage(cells, entries, count);
}

/* This work-item's task in the round that merges runs of `width` pieces. */
AW_INLINE aw_merge_task sort_task(local const sort_pieces *pieces, uint width)
{
    uint way = 0, skipped = aw_local_id();
    AW_ROLLED
    for (; way + 2 * width < SORT_WAYS; way += 2 * width) {
        const uint items = pieces->bounds[way + 2 * width] - pieces->bounds[way];
        if (skipped * AW_ROWS < items)
            break;
        skipped -= AW_DIVIDE_UP(items, AW_ROWS);
    }
    return (aw_merge_task){pieces->bounds[way], pieces->bounds[way + width],
                           pieces->bounds[way + 2 * width],
                           pieces->bounds[way] + skipped * AW_ROWS};
}

AW_KERNEL void sort_merge_tiles(AW_BINDINGS, SORT_PASS_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local stage_tile_storage stage;
    local sort_pieces pieces;
    const sort_tile tile = sort_own_tile(SORT_PASS);
    merge_clear_verdict(&stage.checks);
    const uint failure = merge_check_spans(env, tile.cuts, tile.place, tile.cuts.tiles);
    if (aw_local_id() == AW_GROUP_SIZE - 1) /* In a warp that has no spans to check. */
        sort_lay_out(env, SORT_PASS, tile, &pieces);
    aw_group_sync(); /* The layout is there, and the verdict is cleared. */
    aw_report_merge(stage.checks.failures, failure);
    sort_stage_pieces(env, stage.cells, &pieces, pieces.bounds[SORT_WAYS]);
    AW_ROLLED
    for (uint width = 1; width < ways; width *= 2)
        merge_round(env, &stage, sort_task(&pieces, width));
    if (merge_verdict(&stage.checks))
        sort_store_unmerged(env, SORT_PASS, merge_verdict(&stage.checks) - 1, pieces.first);
    else
        merge_store_stage(env, &stage, pieces.first, pieces.bounds[SORT_WAYS]);
}
