/* What sums and scans down the columns of a matrix share. Slots: in, op, column_count.
 *
 * The matrix is stored by rows, so work-items lie across it to coalesce, each with a packet of
 * AW_PACKET columns. `across` of them make a *band*, and a work-group's bands lie one below
 * another, AW_ROWS rows each. That is a tile. The tiles of the same columns are a *stripe*, which
 * may be cut into *parts*; a work-group takes one part.
 *
 * If COLUMNS_ARE_NARROW, a row is too short to coalesce. The bands then access rows in turn, and
 * exchange them through local memory.
 *
 * A packet's columns are COLUMNS_SPACING apart: 1, or else they are *spread* over a band that is
 * the whole work-group, and so coalesce at any alignment.
 */
#pragma once

#include <anywarp/port/loads.cl>

typedef struct carry_t {
    in_t of[AW_PACKET];
} carry_t;

AW_INLINE carry_t carry_op(const aw_env *env, carry_t a, carry_t b)
{
    AW_EACH(k, AW_PACKET)
        a.of[k] = op_apply(env, a.of[k], b.of[k]);
    return a;
}

/* A band's posts lie side by side, so need only be aligned for reading words in pairs. */
#define CARRY_SLOT_ALIGNMENT (carry_word_count > 1 ? 2 : 1)
#include <anywarp/device/engine/carry.cl>
#include <anywarp/device/engine/write.cl>

/* The host's side of this is in columns.c. */
typedef struct columns_layout {
    ulong rows, part_rows, in_leading, out_leading;
    uint across, bands, stripes, parts;
} columns_layout;

AW_STAGED_TYPE(columns_packet, carry_t);

typedef struct columns_storage {
    columns_packet sums[AW_GROUP_SIZE];
    /* A row of padding after each band keeps the bands in different banks. */
    columns_packet exchanged[COLUMNS_ARE_NARROW ? AW_GROUP_SIZE * (AW_ROWS + 1) : 1];
} columns_storage;

/* A work-item's place. */
typedef struct columns_place {
    uint stripe, part, band, within_band;
    ulong column;     /* The first of its packet, */
    uint width;       /* and how many of those the matrix has; 0 if it is idle. */
    ulong begin, end; /* The part's rows. */
} columns_place;

/* Work-groups with consecutive numbers take neighbouring stripes, and so neighbouring memory. */
AW_INLINE columns_place columns_place_of(const aw_env *env, columns_layout layout, uint number)
{
    columns_place at = {number % layout.stripes, number / layout.stripes,
                        aw_local_id() / layout.across, aw_local_id() % layout.across};
    at.column = (ulong)at.stripe * layout.across * AW_PACKET +
                at.within_band * (COLUMNS_SPACING == 1 ? AW_PACKET : 1);
    const uint span =
        aw_items_from(at.column, column_count_load(env, 0), AW_PACKET * COLUMNS_SPACING);
    if (at.band < layout.bands)
        at.width = AW_DIVIDE_UP(span, COLUMNS_SPACING);
    at.begin = at.part * layout.part_rows;
    at.end = min(at.begin + layout.part_rows, layout.rows);
    return at;
}

/* Whether the work-item has columns, and is in one of the first `bands`. */
AW_INLINE bool columns_is_among(columns_place at, uint bands)
{
    return at.width && at.band < bands;
}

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
    share = columns_afresh(share); \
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

/* How far on a packet's column `k` is. One that passes the last column repeats its own last, so
 * that the operator sees only real items. */
AW_INLINE uint columns_within(columns_place at, uint k)
{
    return min(k, at.width - 1) * COLUMNS_SPACING;
}

AW_INLINE void columns_load(const aw_env *env, columns_layout layout, columns_place at, ulong top,
                            columns_share share, carry_t items[AW_ROWS])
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
AW_INLINE void columns_exchange(local columns_storage *storage, columns_layout layout,
                                columns_place at, columns_share from, columns_share to,
                                carry_t items[AW_ROWS])
{
    from = columns_afresh(from);
    COLUMNS_EACH_ROW(from, row)
        storage->exchanged[columns_exchanged_at(layout, at, from.first + row * from.step)] =
            items[row];
    aw_group_sync(); /* The whole tile is there. */
    to = columns_afresh(to);
    COLUMNS_EACH_ROW(to, row)
        items[row] = storage->exchanged[columns_exchanged_at(layout, at, to.first + row * to.step)];
    aw_group_sync(); /* It has been read, so the next exchange may overwrite it. */
}

AW_INLINE carry_t columns_fold(const aw_env *env, columns_share share, const carry_t items[AW_ROWS])
{
    carry_t sum = items[0];
    COLUMNS_EACH_ROW(share, row)
        if (row > 0)
            sum = carry_op(env, sum, items[row]);
    return sum;
}

/* An inclusive scan down the first `bands`, each of which gives a `sum`; see columns_through(). */
AW_INLINE void columns_scan_bands(const aw_env *env, local columns_storage *storage,
                                  columns_layout layout, columns_place at, uint bands, carry_t sum)
{
    const bool holds = columns_is_among(at, bands);
    AW_ROLLED
    for (uint distance = 1;; distance *= 2) {
        aw_group_sync(); /* The reads of the step or scan before come before these writes. */
        if (holds)
            storage->sums[aw_local_id()] = sum;
        aw_group_sync(); /* Every band's sum is there. */
        if (distance >= bands)
            break;
        if (holds && at.band >= distance)
            sum = carry_op(env, storage->sums[aw_local_id() - distance * layout.across], sum);
    }
}

/* The sum of the first `bands` in the latest such scan, at least one. */
AW_INLINE carry_t columns_through(local const columns_storage *storage, columns_layout layout,
                                  columns_place at, uint bands)
{
    return storage->sums[(bands - 1) * layout.across + at.within_band];
}

/* Loads the tile of `height` rows at `top` into blocked shares, and scans their sums. */
AW_INLINE void columns_sum_tile(const aw_env *env, local columns_storage *storage,
                                columns_layout layout, columns_place at, ulong top, uint height,
                                carry_t items[AW_ROWS])
{
    const columns_share blocked = columns_blocked(at, height);
    const columns_share loaded = COLUMNS_ARE_NARROW ? columns_striped(layout, at, height) : blocked;
    columns_load(env, layout, at, top, loaded, items);
    if (COLUMNS_ARE_NARROW)
        columns_exchange(storage, layout, at, loaded, blocked, items);
    columns_scan_bands(env, storage, layout, at, AW_DIVIDE_UP(height, AW_ROWS),
                       columns_fold(env, blocked, items));
}
