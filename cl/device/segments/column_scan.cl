/* A scan down each column of a matrix, in which a work-group loops over the tiles of its part.
 * Slots: those of column_tile.cl, and init if SCAN_HAS_INIT, which SCAN_IS_EXCLUSIVE implies.
 *
 * If there are several parts, the slot `above` has a row for each: the sums of that part and all
 * above it. */
#include "column_tile.cl"

/* What comes before the part, as far as earlier launches know. */
AW_INLINE carry_sum columns_seed(const aw_env *env, columns_layout layout, columns_place at)
{
    carry_sum seed = columns_init(env);
#if COLUMNS_HAVE_ABOVE
    if (at.part > 0 && at.width) {
        const ulong first = (at.part - 1) * (above_length(env) / layout.parts) + at.column;
        carry_t above;
        AW_EACH(k, COLUMNS_PACKET)
            above.of[k] = above_load(env, first + columns_within(at, k));
        carry_append(env, &seed, above);
    }
#endif
    return seed;
}

AW_KERNEL void column_scan(AW_BINDINGS, columns_layout layout)
{
    AW_OPEN_ENVIRONMENT(env);
    local bands_storage storage;
    local columns_stash stash;
    const columns_place at = columns_place_of(env, layout, get_group_id(0));
    carry_sum above = columns_seed(env, layout, at);
    AW_ROLLED
    for (ulong top = at.begin; top < at.end; top += layout.bands * AW_ROWS) {
        columns_tile tile;
        tile.stash = &stash;
        tile.top = top;
        tile.height = aw_items_from(top, at.end, layout.bands * AW_ROWS);
        const uint bands = AW_DIVIDE_UP(tile.height, AW_ROWS);
        columns_scan_bands(env, &storage, layout, at, bands,
                           columns_sum_band(env, layout, at, &tile));
        carry_sum before = above;
        if (at.band > 0 && columns_is_among(at, bands))
            carry_append(env, &before, columns_through(&storage, layout, at, at.band));
        if (at.width)
            carry_append(env, &above, columns_through(&storage, layout, at, bands));
        columns_emit(env, layout, at, &tile, before);
    }
}
