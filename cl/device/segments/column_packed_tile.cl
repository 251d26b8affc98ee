/* A tile of columns.cl in local memory, for a scan of short rows with no gaps between them. Slots:
 * those of columns.cl, and out. COLUMNS_TILES_AHEAD is the distance of its prefetch.
 *
 * The tile is one stretch of memory, so it moves in aligned packets whatever the rows' length. A
 * work-item then goes down one column of a band. A band has one row more than a work-item's
 * packets have items, which spreads the bands over the banks.
 */
#pragma once

#include "columns.cl"

#include <anywarp/port/bulk.cl>

/* Moves start at a cache line, of COLUMNS_LINE items. The output's first is after its head. */
enum { COLUMNS_BAND_ROWS = AW_ROWS * AW_PACKET + 1, COLUMNS_LINE = 8 * AW_PACKET };

typedef struct columns_items {
    in_t of[AW_PACKET];
} columns_items;

AW_STAGED_TYPE(columns_moved, columns_items);

/* The tile's items lie where they do in their lines of the matrix. */
typedef union columns_staged {
    columns_moved
        packets[AW_DIVIDE_UP(AW_GROUP_SIZE * COLUMNS_BAND_ROWS + COLUMNS_LINE, AW_PACKET)];
    carry_t items[AW_GROUP_SIZE * COLUMNS_BAND_ROWS + COLUMNS_LINE];
} __attribute__((aligned(AW_BULK_ALIGNMENT))) columns_staged;

typedef struct columns_stash {
    columns_staged staged;
    ulong arrival;
} columns_stash;

#define COLUMNS_MOVES_IN_BULK(slot) \
    (slot##_word_bytes && slot##_moves_packets && sizeof(columns_items) % sizeof(uint4) == 0)

typedef struct columns_tile {
    local columns_stash *stash;
    ulong top;
    uint height;
} columns_tile;

/* The items from `begin` to `end` of the stash, which starts at the matrix's item `origin`. Those
 * from `inner_begin` to `inner_end` are moved in packets. */
typedef struct columns_stretch {
    ulong origin;
    uint begin, inner_begin, inner_end, end;
} columns_stretch;

AW_INLINE columns_stretch columns_stretch_of(const aw_env *env, columns_layout layout,
                                             const columns_tile *tile)
{
    const ulong first = tile->top * layout.across;
    const uint begin = (first - AW_HEAD_OF(out, env)) % COLUMNS_LINE;
    const uint end = begin + tile->height * layout.across;
    const uint inner_begin = min(AW_DIVIDE_UP(begin, COLUMNS_LINE) * COLUMNS_LINE, end);
    return (columns_stretch){first - begin, begin, inner_begin,
                             max(end - end % AW_PACKET, inner_begin), end};
}

/* Where the work-item's packet of a `row` of the stretch starts. There are AW_ROWS + 1 rows. */
AW_INLINE uint columns_packet_at(columns_stretch s, uint row)
{
    return s.inner_begin + (row * AW_GROUP_SIZE + aw_local_id()) * AW_PACKET;
}

/* The `k`th of the items that are not moved in packets; `end` or more if there are fewer. */
AW_INLINE uint columns_outer_at(columns_stretch s, uint k)
{
    return s.begin + k < s.inner_begin ? s.begin + k : s.begin + k + (s.inner_end - s.inner_begin);
}

AW_INLINE uint columns_inner_bytes(columns_stretch s)
{
    return (s.inner_end - s.inner_begin) * sizeof(in_t);
}

/* The index of a later tile, to prefetch so that the memory stays busy while tiles wait for each
 * other; or 0 near the end. */
AW_INLINE ulong columns_later(const aw_env *env, columns_stretch s)
{
    const ulong distance = (ulong)COLUMNS_TILES_AHEAD * (s.end - s.begin);
    const ulong later = s.origin + s.inner_begin + distance - distance % COLUMNS_LINE;
    return later + s.end <= in_length(env) ? later : 0;
}

AW_INLINE void columns_load_packets(const aw_env *env, columns_stretch s,
                                    local columns_stash *stash)
{
    /* A larger work-group has fewer registers for each work-item. */
    enum {
        HELD_BYTES = AW_GROUP_SIZE > 256 ? 48 : 112,
        BATCH = AW_DIVIDE_UP(HELD_BYTES, sizeof(columns_items))
    };
    local columns_moved *const own = stash->staged.packets + columns_packet_at(s, 0) / AW_PACKET;
#if AW_HAS_BULK_COPIES
    if (COLUMNS_MOVES_IN_BULK(in)) {
        if (aw_local_id() < AW_GROUP_SIZE - 1 || !columns_inner_bytes(s))
            return;
        aw_start_bulk_load(&stash->arrival, stash->staged.items + s.inner_begin,
                           in_bytes(env, s.origin + s.inner_begin), columns_inner_bytes(s));
        if (columns_later(env, s))
            aw_bulk_prefetch(in_bytes(env, columns_later(env, s)), columns_inner_bytes(s));
        aw_finish_bulk_load(&stash->arrival);
        return;
    }
#endif
    AW_ROLLED
    for (uint first = 0; first <= AW_ROWS; first += BATCH) {
        columns_items held[BATCH];
        AW_EACH(k, BATCH)
            if (columns_packet_at(s, first + k) < s.inner_end)
                in_load_packet(env, s.origin + columns_packet_at(s, first + k), held[k].of);
        aw_issue_loads();
        AW_EACH(k, BATCH)
            if (columns_packet_at(s, first + k) < s.inner_end)
                own[(first + k) * AW_GROUP_SIZE] = held[k];
    }
    if (in_word_bytes && columns_later(env, s))
        aw_prefetch(in_bytes(env, columns_later(env, s)), columns_inner_bytes(s));
}

AW_INLINE void columns_load(const aw_env *env, columns_stretch s, local columns_stash *stash)
{
    columns_load_packets(env, s, stash);
    AW_ROLLED
    for (uint k = aw_local_id(), i; (i = columns_outer_at(s, k)) < s.end; k += AW_GROUP_SIZE)
        stash->staged.items[i].of[0] = in_load(env, s.origin + i);
    aw_group_sync(); /* The whole tile is there. */
}

AW_INLINE void columns_store_packets(const aw_env *env, columns_stretch s,
                                     local const columns_stash *stash)
{
#if AW_HAS_BULK_COPIES
    if (COLUMNS_MOVES_IN_BULK(out)) {
        if (aw_local_id() == AW_GROUP_SIZE - 1 && columns_inner_bytes(s))
            aw_bulk_store(out_bytes(env, s.origin + s.inner_begin),
                          stash->staged.items + s.inner_begin, columns_inner_bytes(s));
        return;
    }
#endif
    AW_EACH(row, AW_ROWS + 1)
        if (columns_packet_at(s, row) < s.inner_end) {
            const columns_items packet =
                stash->staged.packets[columns_packet_at(s, 0) / AW_PACKET + row * AW_GROUP_SIZE];
            out_store_packet(env, s.origin + columns_packet_at(s, row), packet.of);
        }
}

AW_INLINE void columns_store(const aw_env *env, columns_stretch s, local const columns_stash *stash)
{
    columns_store_packets(env, s, stash);
    AW_ROLLED
    for (uint k = aw_local_id(), i; (i = columns_outer_at(s, k)) < s.end; k += AW_GROUP_SIZE)
        out_store(env, s.origin + i, stash->staged.items[i].of[0]);
}

/* The work-item's `count` items, which are a row apart. */
typedef struct columns_share {
    local carry_t *first;
    uint count;
} columns_share;

AW_INLINE columns_share columns_share_of(const aw_env *env, columns_layout layout, columns_place at,
                                         const columns_tile *tile)
{
    const uint row = at.band * COLUMNS_BAND_ROWS;
    const uint first =
        columns_stretch_of(env, layout, tile).begin + row * layout.across + at.within_band;
    const uint count = at.width ? min(sub_sat(tile->height, row), (uint)COLUMNS_BAND_ROWS) : 0;
    return (columns_share){tile->stash->staged.items + (count ? first : 0), count};
}

/* Loads the tile, and returns the sum of this work-item's share. */
AW_INLINE carry_t columns_sum_band(const aw_env *env, columns_layout layout, columns_place at,
                                   columns_tile *tile)
{
    columns_load(env, columns_stretch_of(env, layout, tile), tile->stash);
    const columns_share share = columns_share_of(env, layout, at, tile);
    carry_t sum = share.first[0];
#pragma unroll 4
    for (uint row = 1; row < share.count; row++)
        sum = carry_op(env, sum, share.first[row * layout.across]);
    return sum;
}

/* Scans the work-item's share, from `sum`, and stores the tile. */
AW_INLINE void columns_emit(const aw_env *env, columns_layout layout, columns_place at,
                            columns_tile *tile, carry_sum sum)
{
    /* Items are read before any of them is written, so that the reads overlap. */
    enum { BATCH = sizeof(in_t) < 4 ? 8 : AW_DIVIDE_UP(32, sizeof(in_t)) };
    const columns_share share = columns_share_of(env, layout, at, tile);
    uint row = 0;
    AW_ROLLED
    for (; row + BATCH <= share.count; row += BATCH) {
        carry_t items[BATCH];
        AW_EACH(k, BATCH)
            items[k] = share.first[(row + k) * layout.across];
        AW_EACH(k, BATCH)
            share.first[(row + k) * layout.across] = columns_step(env, &sum, items[k]);
    }
    AW_ROLLED
    for (; row < share.count; row++)
        share.first[row * layout.across] =
            columns_step(env, &sum, share.first[row * layout.across]);
    aw_sync_for_bulk_store(); /* The whole tile is scanned. */
    columns_store(env, columns_stretch_of(env, layout, tile), tile->stash);
}
