/* Sorts a hash table's codes in two launches, if they make no more tiles than a work-group has
 * work-items. Slots: those of tile_sort.cl.
 *
 * The first launch sorts each tile into a run. In the second, each work-group makes one part of the
 * result: it finds the piece of every run that belongs there, and sorts those pieces together.
 * Parts are cut by rank, so each fits a tile whatever the keys are.
 */
#include "tile_sort.cl"

/* A cut may miss its rank by this much, so it can usually lie between two bins. */
#define HASH_SLACK ((AW_TILE_ITEMS - HASH_PART_ITEMS) / 2)

/* The search among the bins interpolates a few times, and then bisects up to 2^16 bins. */
#define HASH_INTERPOLATIONS 3
#define HASH_MOST_BIN_STEPS (HASH_INTERPOLATIONS + 16)

/* What a search for one code finds, in one run or in all. */
typedef struct hash_probe {
    hash_code below, above; /* The greatest code that is at most that one; the least that is not. */
    uint rank;              /* How many are at most that one. */
} hash_probe;

#define AW_NAME hash_probes
#define AW_TYPE hash_probe
#define AW_OP(a, b) \
    ((hash_probe){max((a).below, (b).below), min((a).above, (b).above), (a).rank + (b).rank})
#include <anywarp/block.cl>

typedef struct hash_cut {
    uint own, rank; /* The cells before it: in this work-item's run, and in all. */
    uint bin;       /* The bins before it. */
} hash_cut;

/* Two cuts that close in on `rank`. */
typedef struct hash_bracket {
    uint rank;
    hash_cut low, high;
} hash_bracket;

typedef struct hash_part {
    aw_lanes lanes;
    uint ranks[HASH_MOST_BIN_STEPS][2];
    hash_probes_block_storage probes;
    hash_tile tile;
} hash_part;

AW_KERNEL void hash_sort_runs(AW_BINDINGS, global hash_cell *runs, global ushort *starts)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    local hash_tile tile;
    const uint run = get_group_id(0), first = run * AW_TILE_ITEMS;
    const uint count = aw_items_in_tile(run, keys_length(env));
    hash_sort_keys(env, &lanes, &tile, first, count);
    AW_EACH(row, AW_ROWS) {
        const uint place = aw_striped_place(row);
        starts[first + place] = tile.starts[place];
        if (place < count)
            runs[first + place] = tile.sorted.cells[place];
    }
}

/* Makes `cut` one of the bracket's ends, or both if it is near enough. */
AW_INLINE void hash_narrow(hash_bracket *bracket, hash_cut cut)
{
    const bool is_near = abs_diff(cut.rank, bracket->rank) <= HASH_SLACK;
    if (is_near || cut.rank < bracket->rank)
        bracket->low = cut;
    if (is_near || cut.rank > bracket->rank)
        bracket->high = cut;
}

AW_INLINE bool hash_spans_bins(hash_bracket bracket)
{
    return bracket.high.bin - bracket.low.bin > 1;
}

/* The cut between bins to try next, but for its rank. `starts` are of this work-item's run. */
AW_INLINE hash_cut hash_guess(hash_bracket bracket, global const ushort *starts, uint step)
{
    const hash_cut low = bracket.low, high = bracket.high;
    const float share = step < HASH_INTERPOLATIONS
                            ? (float)(bracket.rank - low.rank) / (high.rank - low.rank)
                            : 0.5f;
    const uint bin =
        low.bin + clamp((uint)(share * (high.bin - low.bin) + 0.5f), 1U, high.bin - low.bin - 1);
    return (hash_cut){low.own < high.own ? starts[bin] : low.own, 0, bin};
}

/* Narrows both brackets, each to one cut or to one bin. */
AW_INLINE void hash_search_bins(local hash_part *part, global const ushort *starts,
                                hash_bracket brackets[2])
{
    for (uint i = aw_local_id(); i < 2 * HASH_MOST_BIN_STEPS; i += AW_GROUP_SIZE)
        part->ranks[i / 2][i % 2] = 0;
    aw_group_sync(); /* The ranks are cleared before they are summed. */
    uint step = 0;
    do {
        hash_cut guesses[2] = {{0}};
        AW_EACH(end, 2)
            if (hash_spans_bins(brackets[end]))
                guesses[end] = hash_guess(brackets[end], starts, step);
        AW_EACH(end, 2)
            atomic_add(&part->ranks[step][end], guesses[end].own);
        aw_group_sync(); /* The ranks are summed before they are read. */
        AW_EACH(end, 2) {
            guesses[end].rank = part->ranks[step][end];
            if (hash_spans_bins(brackets[end]))
                hash_narrow(&brackets[end], guesses[end]);
        }
        step++;
    } while (hash_spans_bins(brackets[0]) | hash_spans_bins(brackets[1]));
}

AW_INLINE hash_probe hash_probe_run(global const hash_cell *run, uint first, uint end,
                                    hash_code code)
{
    hash_probe probe = {0, ~(hash_code)0, first};
    AW_BISECT(uint, probe.rank, end, i, run[i].x <= code);
    if (probe.rank > first)
        probe.below = run[probe.rank - 1].x;
    if (probe.rank < end)
        probe.above = run[probe.rank].x;
    return probe;
}

/* Finds the cut within a long bin, by bisecting its codes. If just one is left, its cells are taken
 * run by run, which is their stable order. */
AW_INLINE hash_cut hash_search_codes(local hash_part *part, global const hash_cell *run,
                                     hash_bracket bracket)
{
    hash_code least = 0, greatest = ~(hash_code)0;
    do {
        const hash_probe own =
            hash_probe_run(run, bracket.low.own, bracket.high.own, hadd(least, greatest));
        aw_group_sync(); /* The previous probes and tally are read before they are replaced. */
        const hash_probe all =
            hash_probes_block_reduce(&part->lanes, &part->probes, own, AW_GROUP_SIZE);
        hash_narrow(&bracket, (hash_cut){own.rank, all.rank});
        least = all.rank < bracket.rank ? all.above : least;
        greatest = all.rank < bracket.rank ? greatest : all.below;
    } while ((bracket.low.rank < bracket.high.rank) & (least < greatest));
    const hash_cut low = bracket.low, high = bracket.high;
    const uint earlier = aw_block_sum_before(&part->lanes, &part->tile.tally, high.own - low.own);
    const uint rank = clamp(bracket.rank, low.rank, high.rank);
    return (hash_cut){min(low.own + sub_sat(rank - low.rank, earlier), high.own), rank};
}

/* The cuts before and after this work-group's part, and the bins to sort it by. Its neighbours come
 * to the same cuts. */
AW_INLINE hash_bins hash_find_cuts(local hash_part *part, global const hash_cell *runs,
                                   global const ushort *starts, uint length, hash_cut cuts[2])
{
    const uint first = min(aw_local_id() * AW_TILE_ITEMS, length);
    const hash_cut none = {0},
                   all = {aw_items_in_tile(aw_local_id(), length), length, AW_TILE_ITEMS};
    hash_bracket brackets[2];
    AW_EACH(end, 2) {
        const uint rank = min(((uint)get_group_id(0) + end) * HASH_PART_ITEMS, length);
        brackets[end] = (hash_bracket){rank, none, all};
        if (rank == 0)
            brackets[end].high = none;
        else if (rank == length)
            brackets[end].low = all;
    }
    hash_search_bins(part, starts + first, brackets);
    cuts[0] = brackets[0].low;
    cuts[1] = brackets[1].low;
    const bool is_open[] = {brackets[0].low.rank < brackets[0].high.rank,
                            brackets[1].low.rank < brackets[1].high.rank};
    AW_ROLLED
    for (uint end = !is_open[0]; end < 1 + is_open[1]; end++) {
        hash_bracket bracket = brackets[0];
        if (end)
            bracket = brackets[1];
        const hash_cut cut = hash_search_codes(part, runs + first, bracket);
        if (end)
            cuts[1] = cut;
        else
            cuts[0] = cut;
    }
    return hash_finer_bins(brackets[0].low.bin, brackets[1].high.bin);
}

/* Loads the cells between two cuts, striped. */
AW_INLINE void hash_load_part(local hash_part *part, global const hash_cell *runs, hash_cut begin,
                              hash_cut end, hash_cell cells[AW_ROWS])
{
    /* For each run: where its piece ends in the part, and in `runs`. */
    local hash_cell *const pieces = part->tile.sorted.cells;
    const uint own = end.own - begin.own, count = end.rank - begin.rank;
    aw_group_sync(); /* The tally is read before it is used again. */
    pieces[aw_local_id()] =
        (hash_cell)(aw_block_sum_before(&part->lanes, &part->tile.tally, own) + own,
                    aw_local_id() * AW_TILE_ITEMS + end.own);
    aw_group_sync(); /* The pieces are listed before they are searched. */
    AW_EACH(row, AW_ROWS) {
        const uint place = aw_striped_place(row);
        uint run = 0;
        AW_UNROLL
        for (uint left = AW_GROUP_SIZE; left > 1; left -= left / 2)
            run += (uint)pieces[run + left / 2 - 1].x <= place ? left / 2 : 0;
        if (place < count)
            cells[row] = runs[(uint)pieces[run].y - ((uint)pieces[run].x - place)];
    }
}

AW_KERNEL void hash_sort_parts(AW_BINDINGS, global const hash_cell *runs,
                               global const ushort *starts, global hash_code *codes,
                               global hash_sorted_value *values)
{
    AW_OPEN_ENVIRONMENT(env);
    local hash_part part;
    hash_cut cuts[2];
    const hash_bins bins = hash_find_cuts(&part, runs, starts, keys_length(env), cuts);
    const hash_cut begin = cuts[0], end = cuts[1];
    const uint count = end.rank - begin.rank;
    hash_cell cells[AW_ROWS];
    hash_load_part(&part, runs, begin, end, cells);
    hash_sort_tile(&part.lanes, &part.tile, cells, count, bins);
    hash_store_sorted(env, &part.tile, count, codes + begin.rank, values + begin.rank);
}
