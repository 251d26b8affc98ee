/* The sum of each column, in each part of a matrix. `out` has a row of them for each part.
 * Slots: those of columns.cl and result.cl.
 *
 * If SUMS_COMMUTE, the bands take rows in turn, and join their sums only at the end. The matrix may
 * then be *folded*: a row here is several of its own, end to end with their gaps, that make whole
 * packets. The slot `items_left` has the length of the last, which the layout leaves out. Unless
 * COLUMNS_UNFOLD is 0, it is the number of folds, and their sums are joined into the matrix's
 * `unfolded_count` columns. */
#include "column_tile.cl"
#include "result.cl"

#if SUMS_COMMUTE
AW_INLINE void columns_add_share(const aw_env *env, columns_layout layout, columns_place at,
                                 ulong top, columns_share share, carry_sum *sum)
{
    carry_t items[AW_ROWS];
    columns_load(env, layout, at, top, share, items);
    if (share.count)
        carry_append(env, sum, columns_fold(env, share, items));
}

/* The sum of the part's rows that are this work-item's; unspecified for none. */
AW_INLINE carry_t columns_own_sum(const aw_env *env, columns_layout layout, columns_place at)
{
    const uint tile_rows = layout.bands * AW_ROWS;
    carry_sum sum = carry_none();
    ulong top = at.begin;
    AW_ROLLED
    for (; at.width && top + tile_rows <= at.end; top += tile_rows)
        columns_add_share(env, layout, at, top, (columns_share){at.band, layout.bands, AW_ROWS},
                          &sum);
    columns_add_share(env, layout, at, top, columns_striped(layout, at, at.end - top), &sum);
#if COLUMNS_ARE_FOLDED
    const bool has_last = at.end == layout.rows && columns_is_among(at, 1);
    AW_EACH(k, AW_PACKET)
        if (has_last && at.column + k < items_left_load(env, 0))
            sum.value.of[k] = op_apply(env, sum.value.of[k],
                                       in_load(env, at.end * layout.in_leading + at.column + k));
#endif
    return sum.value;
}
#endif

#if COLUMNS_UNFOLD
/* Joins the sums that a folded `row` has for each column, and stores them. */
AW_INLINE void columns_unfold(const aw_env *env, columns_layout layout, columns_place at,
                              local const bands_sum *row)
{
    const uint leading = (uint)layout.in_leading / COLUMNS_UNFOLD;
    for (uint column = aw_local_id(); column < unfolded_count_load(env, 0);
         column += AW_GROUP_SIZE) {
        in_t sum = row[column / AW_PACKET].of[column % AW_PACKET];
        for (uint i = column + leading; i < COLUMNS_UNFOLD * leading; i += leading)
            sum = op_apply(env, sum, row[i / AW_PACKET].of[i % AW_PACKET]);
        result_store(env, at.part * layout.out_leading + column, sum, false);
    }
}
#endif

AW_KERNEL void column_reduce(AW_BINDINGS, columns_layout layout)
{
    AW_OPEN_ENVIRONMENT(env);
    local bands_storage storage;
    const columns_place at = columns_place_of(env, layout, get_group_id(0));
    carry_sum sum = carry_none();
#if SUMS_COMMUTE
    const uint bands = aw_items_from(at.begin, at.end, layout.bands);
    columns_scan_bands(env, &storage, layout, at, bands, columns_own_sum(env, layout, at));
    if (columns_is_among(at, 1))
        sum.value = columns_through(&storage, layout, at, bands);
#else
    local columns_stash stash;
    const uint tile_rows = layout.bands * AW_ROWS;
    AW_ROLLED
    for (ulong top = at.begin; top < at.end; top += tile_rows) {
        columns_tile tile;
        tile.stash = &stash;
        tile.top = top;
        tile.height = aw_items_from(top, at.end, tile_rows);
        const uint bands = AW_DIVIDE_UP(tile.height, AW_ROWS);
        columns_scan_bands(env, &storage, layout, at, bands,
                           columns_sum_band(env, layout, at, &tile));
        if (columns_is_among(at, 1))
            carry_append(env, &sum, columns_through(&storage, layout, at, bands));
    }
#endif
#if COLUMNS_UNFOLD
    columns_unfold(env, layout, at, storage.sums + (bands - 1) * layout.across);
#else
    AW_EACH(k, AW_PACKET)
        if (at.band == 0 && k < at.width)
            result_store(env, at.part * layout.out_leading + at.column + k * COLUMNS_SPACING,
                         sum.value.of[k], false);
#endif
}
