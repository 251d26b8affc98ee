/* Sorts one tile of a hash table's codes in local memory. AW_ROWS is odd.
 * Slots: keys, and values if HASH_HAS_VALUES. A `hash_cell` is a code and the index of its key.
 *
 * Codes are spread evenly, so a counting sort into as many bins as the tile has places leaves about
 * one in each bin. A cell then finds its rank by counting the lesser cells of its bin. If some bin
 * is long, because keys repeat or were chosen to collide, the tile is merge sorted instead.
 */
#pragma once

#include "table.cl"

/* At about this length, counting costs as much as merging. */
#define HASH_LONGEST_BIN 64

/* Equal codes go by index, so every method gives the one stable order. */
AW_INLINE bool hash_precedes(hash_cell a, hash_cell b)
{
    return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y));
}

#define AW_NAME hash_cells
#define AW_TYPE hash_cell
#define AW_ITEMS AW_ROWS
#define AW_BEFORE(a, b) hash_precedes(a, b)
#include <anywarp/block.cl>

typedef struct hash_tile {
    hash_cells_tile_storage sorted;
    uint starts[AW_TILE_ITEMS + 1]; /* Of each bin, and then the number of cells. */
    aw_tally tally;
    uint longest_bin; /* Only if it is over HASH_LONGEST_BIN, and otherwise 0. */
} hash_tile;

/* How codes map to a tile's bins: their top 32 bits, less `least`, times `scale` / 2^32. */
typedef struct hash_bins {
    uint least, scale;
} hash_bins;

#define HASH_ALL_BINS ((hash_bins){0, AW_TILE_ITEMS})

/* Spreads the codes that HASH_ALL_BINS puts from bin `first` to `end` over a whole tile. */
AW_INLINE hash_bins hash_finer_bins(uint first, uint end)
{
    return (hash_bins){upsample(first, 0U) / AW_TILE_ITEMS,
                       (uint)AW_TILE_ITEMS * AW_TILE_ITEMS / max(end - first, 1U)};
}

AW_INLINE uint hash_bin(hash_bins bins, hash_code code)
{
    return min(mul_hi(aw_top_bits(code) - bins.least, bins.scale), AW_TILE_ITEMS - 1U);
}

/* Turns the bins' lengths into their starts. */
AW_INLINE void hash_start_bins(local aw_lanes *lanes, local hash_tile *tile)
{
    local uint *const own = tile->starts + aw_local_id() * AW_ROWS;
    uint lengths[AW_ROWS], sum = 0, longest = 0;
    AW_EACH(row, AW_ROWS) {
        lengths[row] = own[row];
        sum += lengths[row];
        longest = max(longest, lengths[row]);
    }
    aw_report_merge(&tile->longest_bin, longest > HASH_LONGEST_BIN ? longest : 0);
    uint start = aw_block_sum_before(lanes, &tile->tally, sum);
    AW_EACH(row, AW_ROWS) {
        own[row] = start;
        start += lengths[row];
    }
}

AW_INLINE void hash_fill_bins(local aw_lanes *lanes, local hash_tile *tile,
                              const hash_cell cells[AW_ROWS], uint count, hash_bins bins)
{
    AW_EACH(row, AW_ROWS)
        tile->starts[aw_striped_place(row)] = 0;
    if (aw_local_id() == 0) {
        tile->starts[AW_TILE_ITEMS] = count;
        tile->longest_bin = 0;
    }
    aw_group_sync(); /* The bins are emptied before they are counted. */
    uint arrivals[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            arrivals[row] = aw_local_increment(&tile->starts[hash_bin(bins, cells[row].x)]);
    aw_group_sync(); /* The bins are counted before their lengths are summed. */
    hash_start_bins(lanes, tile);
    aw_group_sync(); /* Every start is written before cells are put there. */
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            tile->sorted.cells[tile->starts[hash_bin(bins, cells[row].x)] + arrivals[row]] =
                cells[row];
}

AW_INLINE uint hash_rank_in_bins(local const hash_tile *tile, hash_bins bins, hash_cell cell)
{
    const uint bin = hash_bin(bins, cell.x), end = tile->starts[bin + 1];
    uint rank = tile->starts[bin];
    AW_ROLLED
    for (uint other = rank; other < end; other++)
        rank += hash_precedes(tile->sorted.cells[other], cell);
    return rank;
}

/* Sorts the first `count` of the striped `cells`, whose codes are in `bins`, into the tile. */
AW_INLINE void hash_sort_tile(local aw_lanes *lanes, local hash_tile *tile,
                              hash_cell cells[AW_ROWS], uint count, hash_bins bins)
{
    hash_fill_bins(lanes, tile, cells, count, bins);
    aw_group_sync(); /* The bins are filled before they are read. */
    uint ranks[AW_ROWS];
    const bool merges = tile->longest_bin > 0;
    AW_EACH(row, AW_ROWS) {
        ranks[row] = merges ? aw_local_id() * AW_ROWS + row : aw_striped_place(row);
        cells[row] = tile->sorted.cells[ranks[row]];
        if (!merges && ranks[row] < count)
            ranks[row] = hash_rank_in_bins(tile, bins, cells[row]);
    }
    hash_cells_block_merge_sort(&tile->sorted, cells, merges ? count : 0);
    aw_group_sync(); /* The bins are read before the sorted cells replace them. */
    AW_EACH(row, AW_ROWS)
        tile->sorted.cells[ranks[row]] = cells[row];
    aw_group_sync(); /* The sorted cells are written before the caller reads them. */
}

/* Sorts the codes of the `count` keys from `first` on. */
AW_INLINE void hash_sort_keys(const aw_env *env, local aw_lanes *lanes, local hash_tile *tile,
                              uint first, uint count)
{
    hash_cell cells[AW_ROWS];
    AW_EACH(row, AW_ROWS) {
        cells[row].y = first + aw_striped_place(row);
        if (aw_holds_striped(row, count))
            cells[row].x = keys_load(env, cells[row].y);
    }
    AW_EACH(row, AW_ROWS)
        cells[row].x = aw_scramble(cells[row].x);
    hash_sort_tile(lanes, tile, cells, count, HASH_ALL_BINS);
}

/* Writes the tile's codes, and the values of their keys. */
AW_INLINE void hash_store_sorted(const aw_env *env, local const hash_tile *tile, uint count,
                                 global hash_code *codes, global hash_sorted_value *values)
{
#if HASH_HAS_VALUES
    values_t gathered[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            gathered[row] = values_load(env, tile->sorted.cells[aw_striped_place(row)].y);
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            values[aw_striped_place(row)] = gathered[row];
#endif
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            codes[aw_striped_place(row)] = tile->sorted.cells[aw_striped_place(row)].x;
}
