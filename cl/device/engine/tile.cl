/* How work is divided. A work-group takes a tile, and each of its warps a contiguous strip of that.
 * A strip is AW_ROWS rows, in each of which every lane holds a packet of AW_PACKET consecutive
 * items. So a strip is warp-striped in units of a packet, a row is one coalesced vector access, and
 * items are in order by row, then lane, then place in the packet. */
#pragma once

#include <anywarp/port/opaque.cl>

#define AW_ROW_ITEMS (AW_LANES * AW_PACKET)
#define AW_STRIP_ITEMS (AW_ROWS * AW_ROW_ITEMS)
#define AW_TILE_ITEMS (AW_WARPS * AW_STRIP_ITEMS)

/* The consecutive tiles that one work-group loops over. */
typedef struct aw_chunk {
    ulong begin, end;
} aw_chunk;

typedef struct aw_strip {
    ulong first; /* The index of its first item. */
    uint count;
    bool is_whole; /* If set, `count` is AW_STRIP_ITEMS. */
} aw_strip;

/* The items of a range slot that come before its first packet; see awi_start_packets_at(). */
#ifdef AW_HAS_HEAD
#define AW_HEAD_OF(slot, env) min(head_load(env, 0), slot##_length(env))
#else
#define AW_HEAD_OF(slot, env) 0UL
#endif

/* An empty input still has one tile, so that some work-group writes the call's results. */
AW_INLINE ulong aw_tile_count(ulong length)
{
    return max(AW_DIVIDE_UP(length, AW_TILE_ITEMS), 1UL);
}

/* This work-group's even share of the tiles. It may be empty. Tiles are counted in bundles that
 * fit 32 bits, as after a longer division NVIDIA's assembler takes warps to have diverged. */
AW_INLINE aw_chunk aw_own_chunk(ulong length)
{
    const ulong tiles = aw_tile_count(length);
    const uint groups = get_num_groups(0), bundle_bits = 32 - clz((uint)((tiles - 1) >> 32));
    const uint last_bundle = (tiles - 1) >> bundle_bits;
    const ulong each = tiles <= groups ? 1 : (last_bundle / groups + 1UL) << bundle_bits;
    const ulong begin = get_group_id(0) * each;
    return (aw_chunk){begin, min(begin + each, tiles)};
}

AW_INLINE uint aw_items_in_tile(ulong tile, ulong length)
{
    return aw_items_from(tile * AW_TILE_ITEMS, length, AW_TILE_ITEMS);
}

AW_INLINE aw_strip aw_strip_at(ulong first, ulong length)
{
    const uint count = aw_items_from(first, length, AW_STRIP_ITEMS);
    return (aw_strip){first, count, count == AW_STRIP_ITEMS};
}

/* This warp's strip of a tile. `is_whole` is the same throughout the work-group. */
AW_INLINE aw_strip aw_strip_of(ulong tile, ulong length)
{
    aw_strip strip = aw_strip_at(tile * AW_TILE_ITEMS + aw_warp() * AW_STRIP_ITEMS, length);
    strip.is_whole = aw_items_in_tile(tile, length) == AW_TILE_ITEMS;
    return strip;
}

/* Runs `statement`, compiled a second time for whole strips, where every bounds test folds away.
 * Builds with several lanes on a CPU get one copy: they are for testing, and slow to compile. */
#if AW_IS_SERIAL || (AW_NATIVE_LANES && !AW_IS_CPU)
#define AW_SPECIALISE(strip, statement)                        \
    if (strip.is_whole) {                                      \
        strip = (aw_strip){strip.first, AW_STRIP_ITEMS, true}; \
        statement;                                             \
    } else {                                                   \
        strip.is_whole = false;                                \
        statement;                                             \
    }
#else
#define AW_SPECIALISE(strip, statement) statement
#endif

/* Where item `k` of this lane's packet in `row` is, within the strip and within the range. */
AW_INLINE uint aw_place(uint row, uint k)
{
    return row * AW_ROW_ITEMS + aw_lane() * AW_PACKET + k;
}

AW_INLINE ulong aw_index(aw_strip strip, uint row, uint k)
{
    return strip.first + aw_lane() * AW_PACKET + (row * AW_ROW_ITEMS + k);
}

/* Whether the strip has that item. The constants are all on the left, so that the tests for every
 * `row` and `k` compare against one register. */
AW_INLINE bool aw_holds(aw_strip strip, uint row, uint k)
{
    return strip.is_whole || (int)(row * AW_ROW_ITEMS + k) < (int)(strip.count - aw_place(0, 0));
}

/* A tile can also be striped over the whole work-group: work-item i has item i of each row of
 * AW_GROUP_SIZE items. This says whether its item in `row` is among the first `count`. */
AW_INLINE bool aw_holds_striped(uint row, uint count)
{
    return (int)(row * AW_GROUP_SIZE) < (int)(count - aw_local_id());
}

AW_INLINE uint aw_striped_place(uint row)
{
    return row * AW_GROUP_SIZE + aw_local_id();
}

/* That item's index, if the tile starts at `first`. The opaque base makes all rows share one
 * address register, with the row as an immediate offset. */
AW_INLINE ulong aw_striped_index(long first, uint row)
{
    return aw_opaque64(first + aw_local_id()) + row * AW_GROUP_SIZE;
}

/* The lanes that hold an item in `row` are the first this many. */
AW_INLINE uint aw_lanes_in_row(aw_strip strip, uint row)
{
    const uint items = min(sub_sat(strip.count, row * AW_ROW_ITEMS), (uint)AW_ROW_ITEMS);
    return strip.is_whole ? AW_LANES : AW_DIVIDE_UP(items, AW_PACKET);
}

/* clang-format off */

#define AW_EACH_HELD(strip, row, k) \
    AW_EACH(row, AW_ROWS) AW_EACH(k, AW_PACKET) if (aw_holds(strip, row, k))

#define AW_CLEAR_STRIP(slot, items) \
    { \
        const struct { uint first; slot##_t item; } zeros = {0}; \
        AW_EACH(row, AW_ROWS) AW_EACH(k, AW_PACKET) items[row][k] = zeros.item; \
    }

/* In a loop over tiles, an item that a partial strip leaves unset keeps a register all the way round.
 * A kernel that has none to spare sets this, and gets zeros there. */
#ifndef AW_CLEARS_STRIPS
#define AW_CLEARS_STRIPS false
#endif

/* Load and store a strip of a range slot as `items[AW_ROWS][AW_PACKET]`. In a partial strip, the
 * items past the end are not touched. Long packets are far apart, so that each access takes a cycle
 * a lane: those that are whole are loaded in wide words even there. */
#define AW_LOAD_STRIP(slot, env, strip, items) \
    if (strip.is_whole) { \
        AW_EACH(row, AW_ROWS) slot##_load_packet(env, aw_index(strip, row, 0), items[row]); \
    } else { \
        const bool is_long = !AW_IS_SERIAL && AW_PACKET * sizeof(slot##_t) > 32; \
        if (AW_CLEARS_STRIPS) \
            AW_CLEAR_STRIP(slot, items); \
        AW_EACH(row, AW_ROWS) \
            if (is_long && aw_holds(strip, row, AW_PACKET - 1)) \
                slot##_load_packet(env, aw_index(strip, row, 0), items[row]); \
            else \
                AW_EACH(k, AW_PACKET - is_long) \
                    if (aw_holds(strip, row, k)) \
                        items[row][k] = slot##_load(env, aw_index(strip, row, k)); \
    }

#define AW_STORE_STRIP(slot, env, strip, items) \
    if (strip.is_whole) { \
        AW_EACH(row, AW_ROWS) slot##_store_packet(env, aw_index(strip, row, 0), items[row]); \
    } else { \
        AW_EACH_HELD(strip, row, k) slot##_store(env, aw_index(strip, row, k), items[row][k]); \
    }

/* clang-format on */
