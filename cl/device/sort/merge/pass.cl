/* One pass of a merge sort: each bundle of `ways` sorted runs, at most SORT_WAYS, becomes one run.
 * Slots: in, out, length, cuts.
 *
 * A pass reads and writes memory once, but does the work of log2(ways) passes of a two-way sort.
 * `sort_find_cuts` finds how much of each run goes before each tile of the bundle's output, and
 * before its end, so a bundle has one cut more than it has tiles.
 * `sort_merge_tiles` then stages a tile's pieces side by side, and merges them in rounds. */
#define MERGE_STORES_STAGE
#include <anywarp/device/engine/merge_path/stage.cl>

#define SORT_PASS_PARAMETERS ulong run_items, uint ways, uint tile_items, ulong bundle_tiles
#define SORT_PASS ((sort_pass){run_items, ways, tile_items, bundle_tiles})

typedef struct sort_pass {
    ulong run_items;
    uint ways;
    uint tile_items; /* Short enough that every pair of pieces can have work-items of its own. */
    ulong bundle_tiles;
} sort_pass;

/* A place in the output. */
typedef struct sort_cut {
    ulong bundle_first, bundle_items;
    ulong rank; /* How many of the bundle's entries go before it. */
} sort_cut;

/* How many of `length` entries lie in the stretch of `each` that starts at `first`. */
AW_INLINE ulong sort_items_in(ulong first, ulong each, ulong length)
{
    return min(first + each, length) - min(first, length);
}

AW_INLINE sort_cut sort_cut_at(const aw_env *env, sort_pass pass, ulong number)
{
    const ulong each = pass.bundle_tiles + 1, bundle = number / each;
    const ulong whole = pass.ways * pass.run_items;
    return (sort_cut){bundle * whole, sort_items_in(bundle * whole, whole, length_load(env, 0)),
                      (number - bundle * each) * pass.tile_items};
}

AW_INLINE merge_index sort_run_length(sort_pass pass, sort_cut cut, uint way)
{
    return sort_items_in(way * pass.run_items, pass.run_items, cut.bundle_items);
}

/* A search for the lowest entries of a bundle, which takes `step` of them at a time. */
typedef struct sort_search {
    merge_index left[SORT_WAYS];   /* Entries of each run that are not taken, */
    merge_index next[SORT_WAYS];   /* and the first of them, within the bundle. */
    merge_entry probes[SORT_WAYS]; /* The last of the next `step`, if there are that many. */
} sort_search;

/* Takes `step` entries from the run whose probe is lowest; on a tie, from the first such run. */
AW_INLINE void sort_take_step(const aw_env *env, sort_search *search, ulong first, merge_index step)
{
    uint best = 0; /* One bit a way. Given a number, compilers index the arrays, and spill them. */
    merge_index next = 0, left = 0;
    merge_entry probe = search->probes[0];
    AW_EACH(way, SORT_WAYS)
        if (search->left[way] >= step &&
            (!best || merge_precedes(env, search->probes[way], probe))) {
            best = 1U << way;
            probe = search->probes[way];
            next = search->next[way] + step;
            left = search->left[way] - step;
        }
    if (left >= step)
        probe = in_load(env, first + next + step - 1);
    AW_EACH(way, SORT_WAYS)
        if (best >> way & 1) {
            search->probes[way] = probe;
            search->next[way] = next;
            search->left[way] = left;
        }
}

/* Finds how many entries of each run go before the cut, with steps that halve. In each other run,
 * fewer than `step` of the entries left go before the lowest probe. So while more than
 * ways * (step - 1) entries are still wanted, all up to that probe are among them. */
AW_INLINE void sort_find_cut(const aw_env *env, sort_pass pass, sort_cut cut, ulong number)
{
    const bool takes_all = cut.rank >= cut.bundle_items;
    sort_search search;
    AW_EACH(way, SORT_WAYS) {
        search.next[way] = way * pass.run_items;
        search.left[way] = takes_all ? 0 : sort_run_length(pass, cut, way);
    }
    merge_index wanted = takes_all ? 0 : cut.rank;
    const uint doublings = 63 - (uint)clz((ulong)(wanted / pass.ways | 1));
    for (merge_index step = (merge_index)1 << doublings; wanted > 0; step /= 2) {
        AW_EACH(way, SORT_WAYS)
            if (search.left[way] >= step)
                search.probes[way] = in_load(env, cut.bundle_first + search.next[way] + step - 1);
        for (; wanted > pass.ways * (step - 1); wanted -= step)
            sort_take_step(env, &search, cut.bundle_first, step);
    }
    AW_EACH(way, SORT_WAYS)
        cuts_store(env, number * SORT_WAYS + way,
                   sort_run_length(pass, cut, way) - search.left[way]);
}

AW_KERNEL void sort_find_cuts(AW_BINDINGS, SORT_PASS_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong number = get_global_id(0);
    if (number * SORT_WAYS < cuts_length(env))
        sort_find_cut(env, SORT_PASS, sort_cut_at(env, SORT_PASS, number), number);
}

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
