/* A radix sort of a tile's tags, for those that bins.cl cannot tell apart. It is seldom needed, so
 * it works in local memory by short loops, which are quick to compile. Packets are one item. */
#pragma once

#include "tag.cl"

#define AW_NAME crowded
#define AW_TYPE uint
#define AW_ITEMS 1
#define AW_KEY(digit) (digit)
#include <anywarp/block.cl>

typedef struct crowded_storage {
    ushort ranks[AW_TILE_ITEMS];
    crowded_rank_storage rank;
} crowded_storage;

AW_INLINE uint crowded_place(uint row)
{
    return aw_warp() * AW_STRIP_ITEMS + aw_place(row, 0);
}

typedef struct crowded {
    local aw_lanes *lanes;
    local crowded_storage *storage;
    local bucket_tag *tags;
    uint count; /* The tags that fill the rest of the tile stay there. */
    radix_bits lowest;
} crowded;

/* The bits from `bit` up of the key in this work-item's `row`. */
AW_INLINE uint crowded_bits(const crowded *c, uint row, uint bit)
{
    const uint bits = (bucket_tag_bits(c->tags[crowded_place(row)]) - c->lowest) >> bit;
    return crowded_place(row) < c->count ? bits : UINT_MAX;
}

AW_INLINE void crowded_rank(const crowded *c, uint bit)
{
    local crowded_rank_storage *const rank = &c->storage->rank;
    crowded_clear_runs(rank);
    AW_ROLLED
    for (uint row = 0; row < AW_ROWS; row += 2) {
        const uint bits[] = {crowded_bits(c, row, bit), crowded_bits(c, row + 1, bit)};
        AW_EACH(k, 2)
            crowded_count_digit(rank, bits[k] % crowded_digits);
    }
    uint counts[crowded_own_digits], starts[crowded_own_digits];
    crowded_sum_counts(rank, counts);
    crowded_lay_out_runs(c->lanes, rank, counts, starts);
    AW_ROLLED
    for (uint row = 0; row < AW_ROWS; row += 2) {
        const uint bits[] = {crowded_bits(c, row, bit), crowded_bits(c, row + 1, bit)};
        AW_EACH(k, 2)
            c->storage->ranks[crowded_place(row + k)] =
                crowded_next_rank(c->lanes, rank, bits[k] % crowded_digits);
    }
}

/* Each work-item moves the tags whose ranks it has written. */
AW_INLINE void crowded_move(local const crowded_storage *storage, local bucket_tag *tags)
{
    bucket_tag own[AW_ROWS];
    uint ranks[AW_ROWS];
    AW_EACH(row, AW_ROWS) {
        own[row] = tags[crowded_place(row)];
        ranks[row] = storage->ranks[crowded_place(row)];
    }
    aw_group_sync(); /* All have read their tags. */
    AW_EACH(row, AW_ROWS)
        tags[ranks[row]] = own[row];
    aw_group_sync(); /* The tags have moved. */
}

/* Restores the tile's own order, which equal keys then keep. */
AW_INLINE void crowded_restore_order(const crowded *c)
{
#if BUCKET_IS_STABLE
    for (uint row = 0; row < AW_ROWS; row++) {
        const uint place = crowded_place(row);
        c->storage->ranks[place] = place < c->count ? c->tags[place].place : place;
    }
    crowded_move(c->storage, c->tags);
#endif
}

/* The tags are in order of the bits below `first_bit` of their distances from the lowest. `width`
 * is the greatest distance. */
AW_INLINE void crowded_sort(const crowded *c, uint first_bit, radix_bits width)
{
    crowded_restore_order(c);
    AW_ROLLED
    for (uint bit = first_bit; bit < RADIX_KEY_BITS - clz(width); bit += crowded_digit_bits) {
        crowded_rank(c, bit);
        crowded_move(c->storage, c->tags);
    }
}
