/* The sum of each column, in each part of a matrix. `out` has a row of them for each part.
 * Slots: those of columns.cl and result.cl.
 *
 * If SUMS_COMMUTE, the bands take rows in turn, and join their sums only at the end. */
#include "column_tile.cl"
#include "result.cl"

AW_KERNEL void column_reduce(AW_BINDINGS, columns_layout layout)
{
    AW_OPEN_ENVIRONMENT(env);
    local columns_storage storage;
    local columns_stash stash;
    const columns_place at = columns_place_of(env, layout, get_group_id(0));
    const uint tile_rows = layout.bands * AW_ROWS;
    carry_sum sum = carry_none();
    AW_ROLLED
    for (ulong top = at.begin; top < at.end; top += tile_rows) {
        columns_tile tile;
        tile.stash = &stash;
        tile.top = top;
        tile.height = aw_items_from(top, at.end, tile_rows);
#if SUMS_COMMUTE
        const columns_share share = columns_striped(layout, at, tile.height);
        columns_load(env, layout, at, top, share, tile.items);
        if (share.count)
            carry_append(env, &sum, columns_fold(env, share, tile.items));
#else
        const uint bands = AW_DIVIDE_UP(tile.height, AW_ROWS);
        columns_scan_bands(env, &storage, layout, at, bands,
                           columns_sum_band(env, layout, at, &tile));
        if (columns_is_among(at, 1))
            carry_append(env, &sum, columns_through(&storage, layout, at, bands));
#endif
    }
#if SUMS_COMMUTE
    const uint bands = aw_items_from(at.begin, at.end, layout.bands);
    columns_scan_bands(env, &storage, layout, at, bands, sum.value);
    if (columns_is_among(at, 1))
        sum.value = columns_through(&storage, layout, at, bands);
#endif
    AW_EACH(k, AW_PACKET)
        if (at.band == 0 && k < at.width)
            result_store(env, at.part * layout.out_leading + at.column + k * COLUMNS_SPACING,
                         sum.value.of[k], false);
}
