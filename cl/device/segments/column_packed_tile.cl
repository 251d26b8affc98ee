/* A tile of columns.cl in local memory, for a scan of short rows with no gaps between them. Slots:
 * those of columns.cl, and out. COLUMNS_TILES_AHEAD is the distance of its prefetch.
 *
 * The tile is one stretch of memory, so it moves in aligned packets whatever the rows' length. A
 * work-item then goes down one column of a band. A band has one row more than a work-item's
 * packets have items, which spreads the bands over the banks.
 */
#pragma once

#include "columns.cl"

enum { COLUMNS_BAND_ROWS = AW_ROWS * AW_PACKET + 1 };

typedef struct columns_items {
    in_t of[AW_PACKET];
} columns_items;

AW_STAGED_TYPE(columns_moved, columns_items);

/* The tile's items lie where they do in their packets of the matrix. */
typedef union columns_stash {
    columns_moved packets[AW_DIVIDE_UP(AW_GROUP_SIZE * COLUMNS_BAND_ROWS, AW_PACKET) + 1];
    carry_t items[AW_GROUP_SIZE * COLUMNS_BAND_ROWS + AW_PACKET];
} columns_stash;

typedef struct columns_tile {
    local columns_stash *stash;
    ulong top;
    uint height;
} columns_tile;

/* The items from `begin` to `end` of the stash, which starts at the matrix's item `origin`. Those
 * from `inner_begin` to `inner_end` are in whole packets. */
typedef struct columns_stretch {
    ulong origin;
    uint begin, inner_begin, inner_end, end;
} columns_stretch;

AW_INLINE columns_stretch columns_stretch_of(columns_layout layout, const columns_tile *tile)
{
    const ulong first = tile->top * layout.across;
    const uint begin = first % AW_PACKET, end = begin + tile->height * layout.across;
    const uint inner_begin = min(AW_DIVIDE_UP(begin, AW_PACKET) * AW_PACKET, end);
    return (columns_stretch){first - begin, begin, inner_begin,
                             max(end - end % AW_PACKET, inner_begin), end};
}

/* Where the work-item's packet of a `row` of the stretch starts. There are AW_ROWS + 1 rows. */
AW_INLINE uint columns_packet_at(columns_stretch s, uint row)
{
    return s.inner_begin + (row * AW_GROUP_SIZE + aw_local_id()) * AW_PACKET;
}

/* The `k`th of the items that are in no whole packet; `end` or more if there are fewer. */
AW_INLINE uint columns_outer_at(columns_stretch s, uint k)
{
    return s.begin + k < s.inner_begin ? s.begin + k : s.begin + k + (s.inner_end - s.inner_begin);
}

AW_INLINE void columns_load_packets(const aw_env *env, columns_stretch s,
                                    local columns_stash *stash)
{
    enum { HELD_BYTES = 112, BATCH = AW_DIVIDE_UP(HELD_BYTES, sizeof(columns_items)) };
    local columns_moved *const own = stash->packets + columns_packet_at(s, 0) / AW_PACKET;
#if AW_HAS_ASYNC_COPIES
    if (in_word_bytes && in_moves_packets && sizeof *own == sizeof(uint4)) {
        AW_EACH(row, AW_ROWS + 1)
            if (columns_packet_at(s, row) < s.inner_end)
                aw_start_quad_copy(own + row * AW_GROUP_SIZE,
                                   in_bytes(env, s.origin + columns_packet_at(s, row)));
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
}

/* Also asks for a later tile, so that the memory stays busy while tiles wait for each other. */
AW_INLINE void columns_load(const aw_env *env, columns_stretch s, local columns_stash *stash)
{
    columns_load_packets(env, s, stash);
    AW_ROLLED
    for (uint k = aw_local_id(), i; (i = columns_outer_at(s, k)) < s.end; k += AW_GROUP_SIZE)
        stash->items[i].of[0] = in_load(env, s.origin + i);
    const ulong later = s.origin + (ulong)COLUMNS_TILES_AHEAD * (s.end - s.begin);
    if (in_word_bytes && later + s.end <= in_length(env))
        aw_prefetch(in_bytes(env, later), s.end * sizeof(in_t));
    aw_finish_copies();
    aw_group_sync(); /* The whole tile is there. */
}

AW_INLINE void columns_store(const aw_env *env, columns_stretch s, local const columns_stash *stash)
{
    AW_EACH(row, AW_ROWS + 1)
        if (columns_packet_at(s, row) < s.inner_end) {
            const columns_items packet =
                stash->packets[columns_packet_at(s, 0) / AW_PACKET + row * AW_GROUP_SIZE];
            out_store_packet(env, s.origin + columns_packet_at(s, row), packet.of);
        }
    AW_ROLLED
    for (uint k = aw_local_id(), i; (i = columns_outer_at(s, k)) < s.end; k += AW_GROUP_SIZE)
        out_store(env, s.origin + i, stash->items[i].of[0]);
}

/* The work-item's `count` items, which are a row apart. */
typedef struct columns_share {
    local carry_t *first;
    uint count;
} columns_share;

AW_INLINE columns_share columns_share_of(columns_layout layout, columns_place at,
                                         const columns_tile *tile)
{
    const uint row = at.band * COLUMNS_BAND_ROWS;
    const uint first =
        columns_stretch_of(layout, tile).begin + row * layout.across + at.within_band;
    const uint count = at.width ? min(sub_sat(tile->height, row), (uint)COLUMNS_BAND_ROWS) : 0;
    return (columns_share){tile->stash->items + (count ? first : 0), count};
}

/* Loads the tile, and returns the sum of this work-item's share. */
AW_INLINE carry_t columns_sum_band(const aw_env *env, columns_layout layout, columns_place at,
                                   columns_tile *tile)
{
    columns_load(env, columns_stretch_of(layout, tile), tile->stash);
    const columns_share share = columns_share_of(layout, at, tile);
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
    const columns_share share = columns_share_of(layout, at, tile);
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
    aw_group_sync(); /* The whole tile is scanned. */
    columns_store(env, columns_stretch_of(layout, tile), tile->stash);
}
