/* The sum of each column, in each part of a matrix. `out` has a row of them for each part.
 * Slots: those of columns.cl and result.cl.
 *
 * If SUMS_COMMUTE, the bands take rows in turn, and join their sums only at the end. Short rows
 * with no gaps are then *folded* into rows of whole packets, in a single stripe. The slot
 * `rows_left` has the number of those at the end that make no whole one. */
#include "column_tile.cl"
#include "result.cl"

#if COLUMNS_FOLDS > 1
/* Joins the sums that a folded `row` has for each column, and stores them. */
AW_INLINE void columns_unfold(const aw_env *env, columns_layout layout, columns_place at,
                              local const columns_packet *row)
{
    const uint columns = column_count_load(env, 0);
    const uint rows_left = at.end == layout.rows ? rows_left_load(env, 0) : 0;
    for (uint column = aw_local_id(); column < columns; column += AW_GROUP_SIZE) {
        in_t sum = row[column / AW_PACKET].of[column % AW_PACKET];
        for (uint i = column + columns; i < COLUMNS_FOLDS * columns; i += columns)
            sum = op_apply(env, sum, row[i / AW_PACKET].of[i % AW_PACKET]);
        for (uint i = column; i < rows_left * columns; i += columns)
            sum = op_apply(env, sum, in_load(env, at.end * layout.in_leading + i));
        result_store(env, at.part * layout.out_leading + column, sum, false);
    }
}
#endif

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
#if COLUMNS_FOLDS > 1
    columns_unfold(env, layout, at, storage.sums + (bands - 1) * layout.across);
#else
    AW_EACH(k, AW_PACKET)
        if (at.band == 0 && k < at.width)
            result_store(env, at.part * layout.out_leading + at.column + k * COLUMNS_SPACING,
                         sum.value.of[k], false);
#endif
}
