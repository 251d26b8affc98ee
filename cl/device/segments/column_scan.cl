/* A scan down each column of a matrix. Slots: those of columns.cl, out, and init if SCAN_HAS_INIT,
 * which SCAN_IS_EXCLUSIVE implies.
 *
 * If CARRY_IS_SINGLE_PASS, each part is one tile, which looks back. Otherwise a work-group loops
 * over its part's tiles. If there are several parts, the slot `above` then has a row for each: the
 * sums of that part and all above it. */
#if COLUMNS_ARE_PACKED
#include "column_packed_tile.cl"
#else
#include "column_tile.cl"
#endif
#if CARRY_IS_SINGLE_PASS
#include "column_look_back.cl"
#endif

/* What comes before the part, as far as earlier launches know. */
AW_INLINE carry_sum columns_seed(const aw_env *env, columns_layout layout, columns_place at)
{
    carry_sum seed = carry_none();
#if SCAN_HAS_INIT
    AW_EACH(k, COLUMNS_PACKET)
        seed.value.of[k] = init_load(env, 0);
    seed.exists = true;
#endif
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

/* Scans the tile at `top`, and adds it to `above`, the sum of what is above it. */
AW_INLINE void columns_scan_tile(const aw_env *env, local columns_storage *storage,
                                 local columns_stash *stash, columns_layout layout,
                                 columns_place at, carry_tile_state state, ulong top,
                                 carry_sum *above)
{
    columns_tile tile;
    tile.stash = stash;
    tile.top = top;
    tile.height = aw_items_from(top, at.end, layout.bands * COLUMNS_BAND_ROWS);
    const uint bands = AW_DIVIDE_UP(tile.height, COLUMNS_BAND_ROWS);
    columns_scan_bands(env, storage, layout, at, bands, columns_sum_band(env, layout, at, &tile));
    const carry_t total = columns_through(storage, layout, at, bands);
    const carry_t earlier_bands = columns_through(storage, layout, at, clamp(at.band, 1U, bands));
#if CARRY_IS_SINGLE_PASS
    columns_post(env, storage, layout, at, state, total);
    if (at.part > 0) {
        const carry_t tiles =
            columns_read(env, storage, layout, at, state, columns_nodes_above(at));
        if (at.width)
            carry_append(env, above, tiles);
    }
    aw_group_sync(); /* For PoCL, which needs a barrier after any branch that has one. */
#endif
    carry_sum before = *above;
    if (at.band > 0 && columns_is_among(at, bands))
        carry_append(env, &before, earlier_bands);
    if (!CARRY_IS_SINGLE_PASS && at.width)
        carry_append(env, above, total);
    columns_emit(env, layout, at, &tile, before);
}

AW_KERNEL void column_scan(AW_BINDINGS, columns_layout layout, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local columns_storage storage;
    local columns_stash stash;
#if CARRY_IS_SINGLE_PASS
    local uint ticket;
    if (aw_local_id() == 0)
        ticket = carry_take_ticket(CARRY_TILE_STATE);
    aw_group_sync(); /* Work-item 0's ticket comes before all read it. */
    const columns_place at = columns_place_of(env, layout, ticket);
    carry_sum above = columns_seed(env, layout, at);
    columns_scan_tile(env, &storage, &stash, layout, at, CARRY_TILE_STATE, at.begin, &above);
#else
    const columns_place at = columns_place_of(env, layout, get_group_id(0));
    carry_sum above = columns_seed(env, layout, at);
    AW_ROLLED
    for (ulong top = at.begin; top < at.end; top += layout.bands * COLUMNS_BAND_ROWS)
        columns_scan_tile(env, &storage, &stash, layout, at, CARRY_TILE_STATE, top, &above);
#endif
}
