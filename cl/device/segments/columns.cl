/* What sums and scans down the columns of a matrix share. Slots: op, column_count.
 *
 * The matrix is stored by rows, so work-items lie across it to coalesce, each with a packet of
 * COLUMNS_PACKET columns. `across` of them make a *band*, and a work-group's bands lie one below
 * another. That is a tile. The tiles of the same columns are a *stripe*, which may be cut into
 * *parts*; a work-group takes one part.
 *
 * A packet's columns are COLUMNS_SPACING apart: 1, or else they are *spread* over a band that is
 * the whole work-group, and so coalesce at any alignment.
 */
#pragma once

#include <anywarp/port/loads.cl>

typedef struct carry_t {
    columns_item of[COLUMNS_PACKET];
} carry_t;

AW_INLINE carry_t carry_op(const aw_env *env, carry_t a, carry_t b)
{
    AW_EACH(k, COLUMNS_PACKET)
        a.of[k] = op_apply(env, a.of[k], b.of[k]);
    return a;
}

/* A band's posts lie side by side, so need only be aligned for reading words in pairs. */
#define CARRY_SLOT_ALIGNMENT (carry_word_count > 1 ? 2 : 1)
#include <anywarp/device/engine/carry.cl>

#include "bands.cl"

/* The host's side of this is in columns.h. */
typedef struct columns_layout {
    ulong rows, part_rows, in_leading, out_leading;
    uint across, bands, stripes, parts;
} columns_layout;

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
    at.column = (ulong)at.stripe * layout.across * COLUMNS_PACKET +
                at.within_band * (COLUMNS_SPACING == 1 ? COLUMNS_PACKET : 1);
    const uint span =
        aw_items_from(at.column, column_count_load(env, 0), COLUMNS_PACKET * COLUMNS_SPACING);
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

/* How far on a packet's column `k` is. One that passes the last column repeats its own last, so
 * that the operator sees only real items. */
AW_INLINE uint columns_within(columns_place at, uint k)
{
    return min(k, at.width - 1) * COLUMNS_SPACING;
}

/* An inclusive scan down the first `bands`, each of which gives a `sum`; see columns_through(). */
AW_INLINE void columns_scan_bands(const aw_env *env, local bands_storage *storage,
                                  columns_layout layout, columns_place at, uint bands, carry_t sum)
{
    bands_scan(env, storage, layout.across, bands, columns_is_among(at, bands), at.band, sum);
}

/* The sum of the first `bands` in the latest such scan, at least one. */
AW_INLINE carry_t columns_through(local const bands_storage *storage, columns_layout layout,
                                  columns_place at, uint bands)
{
    return storage->sums[(bands - 1) * layout.across + at.within_band];
}

#ifdef SCAN_IS_EXCLUSIVE
/* What comes before the first row. */
AW_INLINE carry_sum columns_init(const aw_env *env)
{
    carry_sum init = carry_none();
#if SCAN_HAS_INIT
    AW_EACH(k, COLUMNS_PACKET)
        init.value.of[k] = init_load(env, 0);
    init.exists = true;
#endif
    return init;
}

/* Adds `item` to `sum`, and returns the scan's result for it. */
AW_INLINE carry_t columns_step(const aw_env *env, carry_sum *sum, carry_t item)
{
    const carry_t before = sum->value;
    carry_append(env, sum, item);
    if (SCAN_IS_EXCLUSIVE)
        return before;
    return sum->value;
}
#endif
