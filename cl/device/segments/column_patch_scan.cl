/* A scan down each column of a matrix in one pass: each part of a stripe is one patch, which looks
 * back. Slots: those of columns.cl and patch_store.cl, and init if SCAN_HAS_INIT, which
 * SCAN_IS_EXCLUSIVE implies.
 *
 * If COLUMNS_ARE_ROWS, the columns are the long rows of a stored matrix, and a stripe is one.
 */
#include "column_look_back.cl"
#include "patch_load.cl"
#include "patch_store.cl"

/* A work-item's cells of one row. If COLUMNS_ARE_WORDS, whole ones are aligned. */
typedef struct columns_items {
    in_t of[COLUMNS_PACKET];
} columns_items;

AW_STAGED_TYPE(columns_word, columns_items);

AW_INLINE void columns_get(const aw_env *env, columns_place at, local const in_t *first,
                           carry_t *packet)
{
    columns_items items;
    if (COLUMNS_ARE_WORDS && at.width == COLUMNS_PACKET)
        items = *(local const columns_word *)first;
    else
        AW_EACH(k, COLUMNS_PACKET)
            items.of[k] = first[columns_within(at, k)];
    AW_EACH(k, COLUMNS_PACKET)
        packet->of[k] = widen_apply(env, items.of[k]);
}

AW_INLINE void columns_put(const aw_env *env, columns_place at, local in_t *first, carry_t packet)
{
    columns_items items;
    AW_EACH(k, COLUMNS_PACKET)
        items.of[k] = narrow_apply(env, packet.of[k]);
    if (COLUMNS_ARE_WORDS && at.width == COLUMNS_PACKET)
        *(local columns_word *)first = items;
    else
        AW_EACH(k, COLUMNS_PACKET)
            first[columns_within(at, k)] = items.of[k];
}

/* The work-item's `count` rows of its band. */
typedef struct columns_share {
    local in_t *first;
    uint stride, count;
} columns_share;

AW_INLINE columns_share columns_share_of(const patch *p, columns_place at)
{
    const uint row = at.band * p->layout.each, height = at.end - at.begin;
    const uint count = at.width ? min(sub_sat(height, row), p->layout.each) : 0;
    const uint stride = COLUMNS_ARE_ROWS ? 1 : p->layout.stride;
    const uint first = p->origin + row * stride + at.within_band * COLUMNS_PACKET;
    return (columns_share){p->storage->cells + (count ? first : 0), stride, count};
}

/* The sum is not returned, since Oclgrind cannot load what its compiler makes of that. */
AW_INLINE void columns_sum_share(const aw_env *env, columns_place at, columns_share share,
                                 carry_t *sum)
{
    columns_get(env, at, share.first, sum);
#pragma unroll 8
    for (uint row = 1; row < share.count; row++) {
        carry_t packet;
        columns_get(env, at, share.first + row * share.stride, &packet);
        *sum = carry_op(env, *sum, packet);
    }
}

AW_INLINE void columns_scan_share(const aw_env *env, columns_place at, columns_share share,
                                  carry_sum sum)
{
    /* Items are read before any of them is written, so that the reads overlap. */
    enum { BATCH = AW_IS_CPU ? 1 : sizeof(in_t) < 4 ? 8 : AW_DIVIDE_UP(32, sizeof(in_t)) };
    carry_t packets[BATCH];
    AW_ROLLED
    for (; share.count >= BATCH; share.count -= BATCH, share.first += BATCH * share.stride) {
        AW_EACH(k, BATCH)
            columns_get(env, at, share.first + k * share.stride, &packets[k]);
        AW_EACH(k, BATCH)
            columns_put(env, at, share.first + k * share.stride,
                        columns_step(env, &sum, packets[k]));
    }
    AW_ROLLED
    for (; share.count; share.count--, share.first += share.stride) {
        columns_get(env, at, share.first, &packets[0]);
        columns_put(env, at, share.first, columns_step(env, &sum, packets[0]));
    }
}

/* The same place, for a whole packet: its loops are compiled apart from those for an edge. */
AW_INLINE columns_place columns_whole(columns_place at)
{
    at.width = COLUMNS_PACKET;
    return at;
}

AW_INLINE bool columns_is_edge(columns_place at)
{
    return COLUMNS_HAVE_EDGE && at.width && at.width < COLUMNS_PACKET;
}

AW_INLINE patch columns_patch(const aw_env *env, local patch_storage *storage,
                              columns_layout layout, patch_layout cells, columns_place at)
{
    const uint most = layout.across * COLUMNS_PACKET, height = at.end - at.begin;
    const ulong left = (ulong)at.stripe * most;
    const uint width = aw_items_from(left, column_count_load(env, 0), most);
    if (COLUMNS_ARE_ROWS)
        return patch_at(storage, cells, left, at.begin, width, height);
    return patch_at(storage, cells, at.begin, left, height, width);
}

/* Keeps the memory busy while tiles wait for each other. The work-groups prefetch equal stretches
 * of the matrix in order, whatever their stripes are. */
AW_INLINE void columns_prefetch(const aw_env *env, patch_layout cells, uint ticket)
{
    const ulong first = (ticket + (ulong)COLUMNS_TILES_AHEAD) * cells.ahead;
    if (in_word_bytes && first + cells.ahead <= in_length(env))
        aw_prefetch_in_bulk(in_bytes(env, first), cells.ahead * sizeof(in_t));
}

AW_KERNEL void column_patch_scan(AW_BINDINGS, columns_layout layout, patch_layout cells,
                                 CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local columns_look_back_storage storage;
    local patch_storage held;
    local uint ticket;
    if (aw_local_id() == 0)
        ticket = carry_take_ticket(CARRY_TILE_STATE);
    aw_group_sync(); /* Work-item 0's ticket comes before all read it. */
    const columns_place at = columns_place_of(env, layout, ticket);
    const patch p = columns_patch(env, &held, layout, cells, at);
    patch_load(env, &p);
    columns_prefetch(env, cells, ticket);
    columns_prepare_posts(layout, at, CARRY_TILE_STATE);
    aw_sync_after_loads();

    const columns_share share = columns_share_of(&p, at);
    const uint bands = AW_DIVIDE_UP((uint)(at.end - at.begin), cells.each);
    carry_t sum;
    if (columns_is_edge(at))
        columns_sum_share(env, at, share, &sum);
    else
        columns_sum_share(env, columns_whole(at), share, &sum);
    columns_scan_bands(env, &storage.bands, layout, at, bands, sum);
    const carry_t earlier = columns_through(&storage.bands, layout, at, clamp(at.band, 1U, bands));
    columns_post(env, &storage, layout, at, CARRY_TILE_STATE,
                 columns_through(&storage.bands, layout, at, bands));

    carry_sum before = columns_init(env);
    if (at.part > 0) {
        const carry_t above =
            columns_read(env, &storage, layout, at, CARRY_TILE_STATE, columns_nodes_above(at));
        if (at.width)
            carry_append(env, &before, above);
    }
    aw_group_sync(); /* For PoCL, which needs a barrier after any branch that has one. */
    if (at.band > 0 && share.count)
        carry_append(env, &before, earlier);
    if (columns_is_edge(at))
        columns_scan_share(env, at, share, before);
    else
        columns_scan_share(env, columns_whole(at), share, before);
    patch_store(env, &p);
}
