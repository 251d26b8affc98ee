/* A tile of columns.cl in registers, with AW_ROWS rows a band. Slots: those of columns.cl, in, and
 * in a scan, out.
 *
 * If COLUMNS_ARE_NARROW, a row is too short to coalesce. The bands then access rows in turn, and
 * exchange them through local memory.
 */
#pragma once

#include "columns.cl"

/* A row of padding after each band keeps the bands in different banks. */
typedef struct columns_stash {
    bands_sum exchanged[COLUMNS_ARE_NARROW ? AW_GROUP_SIZE * (AW_ROWS + 1) : 1];
} columns_stash;

typedef struct columns_tile {
    local columns_stash *stash;
    ulong top;
    uint height;
    carry_t items[AW_ROWS];
} columns_tile;

/* The rows of a tile that one work-item takes: `count` of them from `first`, `step` apart. */
typedef struct columns_share {
    uint first, step, count;
} columns_share;

/* These two are for a tile of `height` rows. */
AW_INLINE columns_share columns_blocked(columns_place at, uint height)
{
    const uint first = at.band * AW_ROWS;
    return (columns_share){first, 1, at.width ? min(sub_sat(height, first), (uint)AW_ROWS) : 0};
}

AW_INLINE columns_share columns_striped(columns_layout layout, columns_place at, uint height)
{
    const uint count = height == layout.bands * AW_ROWS
                           ? AW_ROWS
                           : AW_DIVIDE_UP(sub_sat(height, at.band), layout.bands);
    return (columns_share){at.band, layout.bands, at.width ? count : 0};
}

/* The same share, but one whose tests and addresses the compiler must work out again. It would
 * otherwise keep those of every row in registers, from a tile's loads to its stores. */
AW_INLINE columns_share columns_afresh(columns_share share)
{
    return (columns_share){aw_opaque(share.first), aw_opaque(share.step), aw_opaque(share.count)};
}

/* clang-format off */

#define COLUMNS_EACH_ROW(share, row) AW_EACH(row, AW_ROWS) if (row < share.count)

/* Runs one of two statements on each row of a share, for its packet at `index`: `on_packet`, or
 * `on_item` for each item `k`. A CPU needs no alignment to vectorise the latter. */
#define COLUMNS_ACCESS(at, top, share, leading, on_packet, on_item) \
    const ulong first = (top + share.first) * leading + at.column, step = share.step * leading; \
    if (!COLUMNS_HAVE_EDGE || at.width == AW_PACKET) { \
        at.width = AW_PACKET; \
        COLUMNS_EACH_ROW(share, row) { \
            const ulong index = first + row * step; \
            if (!AW_IS_SERIAL && COLUMNS_SPACING == 1) \
                on_packet; \
            else \
                AW_EACH(k, AW_PACKET) on_item; \
        } \
    } else { \
        COLUMNS_EACH_ROW(share, row) { \
            const ulong index = first + row * step; \
            AW_EACH(k, AW_PACKET) on_item; \
        } \
    }

/* clang-format on */

/* `items` is a pointer, here and below: in OpenCL C 2.0 an array parameter is private, and would
 * refuse a member of `*tile`, which is generic. */
AW_INLINE void columns_load(const aw_env *env, columns_layout layout, columns_place at, ulong top,
                            columns_share share, carry_t *items)
{
    COLUMNS_ACCESS(at, top, share, layout.in_leading, in_load_packet(env, index, items[row].of),
                   items[row].of[k] = in_load(env, index + columns_within(at, k)))
    aw_issue_loads();
}

AW_INLINE uint columns_exchanged_at(columns_layout layout, columns_place at, uint row)
{
    return (row + row / AW_ROWS) * layout.across + at.within_band;
}

/* Gives each work-item its share `to` of a tile, in place of its share `from`. */
AW_INLINE void columns_exchange(local columns_stash *stash, columns_layout layout, columns_place at,
                                columns_share from, columns_share to, carry_t *items)
{
    from = columns_afresh(from);
    COLUMNS_EACH_ROW(from, row)
        stash->exchanged[columns_exchanged_at(layout, at, from.first + row * from.step)] =
            items[row];
    aw_group_sync(); /* The whole tile is there. */
    to = columns_afresh(to);
    COLUMNS_EACH_ROW(to, row)
        items[row] = stash->exchanged[columns_exchanged_at(layout, at, to.first + row * to.step)];
    aw_group_sync(); /* It has been read, so the next exchange may overwrite it. */
}

AW_INLINE carry_t columns_fold(const aw_env *env, columns_share share, const carry_t *items)
{
    carry_t sum = items[0];
    COLUMNS_EACH_ROW(share, row)
        if (row > 0)
            sum = carry_op(env, sum, items[row]);
    return sum;
}

/* Returns the sum of this work-item's blocked share, which it leaves loaded. */
AW_INLINE carry_t columns_sum_band(const aw_env *env, columns_layout layout, columns_place at,
                                   columns_tile *tile)
{
    const columns_share blocked = columns_blocked(at, tile->height);
    const columns_share loaded =
        COLUMNS_ARE_NARROW ? columns_striped(layout, at, tile->height) : blocked;
    columns_load(env, layout, at, tile->top, columns_afresh(loaded), tile->items);
    if (COLUMNS_ARE_NARROW)
        columns_exchange(tile->stash, layout, at, loaded, blocked, tile->items);
    return columns_fold(env, blocked, tile->items);
}

#ifdef SCAN_IS_EXCLUSIVE
AW_INLINE void columns_store(const aw_env *env, columns_layout layout, columns_place at, ulong top,
                             columns_share share, const carry_t *items)
{
    COLUMNS_ACCESS(at, top, share, layout.out_leading, out_store_packet(env, index, items[row].of),
                   if (k < at.width) out_store(env, index + k * COLUMNS_SPACING, items[row].of[k]))
}

/* Scans the work-item's blocked share, from `sum`, and stores the tile. */
AW_INLINE void columns_emit(const aw_env *env, columns_layout layout, columns_place at,
                            columns_tile *tile, carry_sum sum)
{
    const columns_share blocked = columns_afresh(columns_blocked(at, tile->height));
    COLUMNS_EACH_ROW(blocked, row) {
        sum.exists |= row > 0;
        tile->items[row] = columns_step(env, &sum, tile->items[row]);
    }
    const columns_share stored =
        COLUMNS_ARE_NARROW ? columns_striped(layout, at, tile->height) : blocked;
    if (COLUMNS_ARE_NARROW)
        columns_exchange(tile->stash, layout, at, blocked, stored, tile->items);
    columns_store(env, layout, at, tile->top, columns_afresh(stored), tile->items);
}
#endif
