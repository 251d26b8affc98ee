/* Sorts a tile of buckets in local memory. Packets are one item. Slots: those of overfull.cl.
 *
 * A counting sort into more bins than there are keys leaves each key within a few places of its
 * own. A few rounds of odd-even transposition, in registers, then put it there. Bins too full for
 * that are sorted first by insertion, or if that takes too long, by a merge sort of the tile.
 *
 * What is sorted is a tag for each key: its radix bits, and if BUCKET_IS_STABLE its place in the
 * tile too. That breaks ties, and afterwards says where to fetch the entry from. */
#pragma once

#include "overfull.cl"
#include "plan.cl"

#include <anywarp/device/sort/radix/entry.cl>

#if BUCKET_IS_STABLE
typedef struct local_tag {
    uint place, low, high;
} local_tag;

AW_INLINE local_tag local_tag_of(radix_bits bits, uint place)
{
    return (local_tag){place, bits, bits >> 32};
}

AW_INLINE bool local_tag_precedes(local_tag a, local_tag b)
{
    const ulong a_rest = upsample(a.low, a.place), b_rest = upsample(b.low, b.place);
    return (a.high < b.high) | ((a.high == b.high) & (a_rest < b_rest));
}
#else
typedef radix_bits local_tag;

AW_INLINE local_tag local_tag_of(radix_bits bits, uint place)
{
    return bits;
}

AW_INLINE bool local_tag_precedes(local_tag a, local_tag b)
{
    return a < b;
}
#endif

#define AW_NAME local_tag
#define AW_TYPE local_tag
#define AW_ITEMS AW_ROWS
#define AW_BEFORE(a, b) local_tag_precedes(a, b)
#include <anywarp/block.cl>

enum {
    LOCAL_SORT_ROUNDS = 6,      /* Enough for any bin of this many keys. */
    LOCAL_SORT_MAX_MOVES = 256, /* The moves that insertion sort may spend on a fuller bin. */
    /* A work-item scans an odd number of 16-byte words of bins, to avoid bank conflicts. */
    LOCAL_SORT_QUADS = AW_ROWS / 6 | 1,
    LOCAL_SORT_BINS = 8 * LOCAL_SORT_QUADS * AW_GROUP_SIZE
};

typedef struct local_sort_storage {
    union {
        struct {
            union {
                uint4 quads[AW_GROUP_SIZE * LOCAL_SORT_QUADS];
                uint words[LOCAL_SORT_BINS / 2];
                ushort starts[LOCAL_SORT_BINS];
            } bins;
            local_tag padded[LOCAL_SORT_ROUNDS + AW_TILE_ITEMS + LOCAL_SORT_ROUNDS];
        };
        local_tag_tile_storage merge;
        struct {
            keys_t keys[AW_TILE_ITEMS];
#if RADIX_HAS_VALUES
            values_t values[AW_TILE_ITEMS];
#endif
        };
    };
    bucket_chart chart;
    radix_bits nan; /* As radix_key_of() takes it. */
    aw_lanes lanes;
    aw_tally tally;
    uint is_crowded, is_unsorted, needs_merge, ticket;
} local_sort_storage;

/* Turns the bins' counts into starts. No sum overflows 16 bits, so two share each addition. */
AW_INLINE void local_sort_scan_bins(local local_sort_storage *storage)
{
    local uint4 *const own = storage->bins.quads + aw_local_id() * LOCAL_SORT_QUADS;
    uint4 sums = 0;
    AW_EACH(quad, LOCAL_SORT_QUADS)
        sums += own[quad];
    const uint both = 0x10001, count = (sums.x + sums.y + sums.z + sums.w) * both >> 16;
    uint start = aw_block_sum_before(&storage->lanes, &storage->tally, count);
    AW_EACH(quad, LOCAL_SORT_QUADS) {
        const uint4 counts = own[quad], pairs = counts * both >> 16;
        const uint4 starts =
            start + (uint4)(0, pairs.x, pairs.x + pairs.y, pairs.x + pairs.y + pairs.z);
        own[quad] = starts * both + (counts << 16);
        start = starts.w + pairs.w;
    }
}

/* Leaves the tile's tags in `tags`, ordered by bin. The first `full_rows`, a constant, are known to
 * be full: they need no bounds test, so their accesses overlap. */
AW_INLINE void local_sort_bin(const aw_env *env, local local_sort_storage *storage, bucket_map map,
                              bucket_tile tile, uint full_rows, local local_tag *tags)
{
    /* Rows that were left unset would hold their registers from one tile to the next. */
    radix_bits own[AW_ROWS] = {0};
    uint slots[AW_ROWS] = {
        0}; /* A key's bin in the high half, and its place in that bin in the low. */
    AW_EACH(row, AW_ROWS)
        if (row < full_rows || aw_holds_striped(row, tile.count))
            own[row] = bucket_bits_of(map, keys_load(env, aw_striped_index(tile.first, row)));
    AW_EACH(quad, LOCAL_SORT_QUADS)
        storage->bins.quads[aw_striped_place(quad)] = 0;
    if (aw_local_id() == 0)
        storage->is_crowded = storage->is_unsorted = storage->needs_merge = false;
    aw_group_sync(); /* The counters are zero. */

    const uint scale = LOCAL_SORT_BINS * BUCKET_TILE_LIMIT / tile.buckets;
    uint fullest = 0;
    AW_EACH(row, AW_ROWS)
        if (row < full_rows || aw_holds_striped(row, tile.count)) {
            const ulong position = bucket_position(map, storage->chart.cells, own[row]) -
                                   upsample(tile.first_bucket, 0U);
            const uint bin = mul_hi((uint)(position / BUCKET_TILE_LIMIT), scale);
            const uint earlier = bucket_count_in(storage->bins.words, bin);
            slots[row] = bin << 16 | earlier;
            fullest = max(fullest, earlier + 1);
        }
    if (fullest > LOCAL_SORT_ROUNDS)
        atomic_or(&storage->is_crowded, true);
    aw_group_sync(); /* The counts are final. */
    local_sort_scan_bins(storage);
    aw_group_sync(); /* Every bin has its start. */
    AW_EACH(row, AW_ROWS)
        if (row < full_rows || aw_holds_striped(row, tile.count))
            tags[storage->bins.starts[slots[row] >> 16] + (slots[row] & 0xffff)] =
                local_tag_of(own[row], aw_striped_place(row));
    if (aw_local_id() < LOCAL_SORT_ROUNDS) {
        storage->padded[aw_local_id()] = local_tag_of(0, 0);
        tags[tile.count + aw_local_id()] = local_tag_of(RADIX_HIGHEST_BITS, UINT_MAX);
    }
    aw_group_sync(); /* Every tag is in its bin, between tags that no other can pass. */
}

/* Odd-even transposition with no barrier between rounds. A work-item loads its AW_ROWS places and
 * a halo on each side, which shrinks by one place a round. An odd AW_ROWS avoids bank conflicts. */
AW_INLINE void local_sort_transpose(local local_sort_storage *storage)
{
    enum { WINDOW = AW_ROWS + 2 * LOCAL_SORT_ROUNDS };
    local local_tag *const window = storage->padded + aw_local_id() * AW_ROWS;
    local_tag tags[WINDOW];
    AW_EACH(k, WINDOW)
        tags[k] = window[k];
    AW_EACH(round, LOCAL_SORT_ROUNDS)
        AW_EACH(pair, (WINDOW - 2 * round) / 2) {
            const uint k = round + 2 * pair;
            const local_tag left = tags[k], right = tags[k + 1];
#if BUCKET_IS_STABLE
            if (local_tag_precedes(right, left)) {
                tags[k] = right;
                tags[k + 1] = left;
            }
#else
            tags[k] = min(left, right);
            tags[k + 1] = max(left, right);
#endif
        }
    aw_group_sync(); /* All have read their windows. */
    AW_EACH(k, AW_ROWS)
        window[LOCAL_SORT_ROUNDS + k] = tags[LOCAL_SORT_ROUNDS + k];
    aw_group_sync(); /* All have written their places. */
}

/* Bins that are crowded with equal keys need no more work. */
AW_INLINE bool local_sort_is_done(local local_sort_storage *storage, local const local_tag *tags,
                                  uint count)
{
    bool is_unsorted = false;
#pragma unroll 4
    for (uint i = aw_local_id(); i < count; i += AW_GROUP_SIZE)
        is_unsorted |= local_tag_precedes(tags[i + 1], tags[i]);
    if (is_unsorted)
        atomic_or(&storage->is_unsorted, true);
    aw_group_sync(); /* All have checked their places. */
    return !storage->is_unsorted;
}

/* Returns false if it gave up, after LOCAL_SORT_MAX_MOVES. */
AW_INLINE bool local_sort_insert(local local_tag *tags, uint begin, uint end)
{
    uint moves = 0;
    for (uint next = begin + 1; next < end && moves < LOCAL_SORT_MAX_MOVES; next++, moves++) {
        const local_tag moving = tags[next];
        uint place = next;
        for (; place > begin && local_tag_precedes(moving, tags[place - 1]); place--, moves++)
            tags[place] = tags[place - 1];
        tags[place] = moving;
    }
    return moves < LOCAL_SORT_MAX_MOVES;
}

/* Returns whether it sorted them all. */
AW_INLINE bool local_sort_crowded_bins(local local_sort_storage *storage, local local_tag *tags,
                                       uint count)
{
    bool is_sorted = true;
    AW_ROLLED
    for (uint bin = aw_local_id(); is_sorted && bin < LOCAL_SORT_BINS; bin += AW_GROUP_SIZE) {
        const uint begin = storage->bins.starts[bin];
        const uint end = bin + 1 < LOCAL_SORT_BINS ? storage->bins.starts[bin + 1] : count;
        if (end - begin > LOCAL_SORT_ROUNDS)
            is_sorted = local_sort_insert(tags, begin, end);
    }
    if (!is_sorted)
        atomic_or(&storage->needs_merge, true);
    aw_group_sync(); /* Crowded bins are sorted, or it is known that some are not. */
    return !storage->needs_merge;
}

AW_INLINE void local_sort_merge(local local_sort_storage *storage, local local_tag *tags,
                                uint count)
{
    local local_tag *const share = tags + aw_local_id() * AW_ROWS;
    local_tag own[AW_ROWS];
    AW_EACH(k, AW_ROWS)
        own[k] = share[k];
    aw_group_sync(); /* All have read their shares, whose memory the merge sort takes. */
    local_tag_block_merge_sort(&storage->merge, own, count);
    aw_group_sync(); /* The merge sort is done with it. */
    AW_EACH(k, AW_ROWS)
        share[k] = own[k];
    aw_group_sync(); /* All have written their shares. */
}

AW_INLINE void local_sort_store(const aw_env *env, bucket_tile tile, const radix_entry *entries)
{
    if (tile.whole_count) {
        AW_EACH(row, AW_ROWS)
            if (aw_holds_striped(row, tile.count))
                overfull_store(env, aw_striped_index(tile.first, row), entries[row]);
    } else {
        AW_EACH(row, AW_ROWS)
            if (aw_holds_striped(row, tile.count))
                radix_store(env, aw_striped_index(tile.first, row), entries[row]);
    }
}

#if BUCKET_IS_STABLE
AW_INLINE void local_sort_write(const aw_env *env, local local_sort_storage *storage,
                                bucket_tile tile, local const local_tag *tags)
{
    uint sources[AW_ROWS];
    radix_entry entries[AW_ROWS];
    AW_EACH(row, AW_ROWS) {
        const uint place = min(aw_striped_place(row), tile.count - 1);
        entries[row] = radix_entry_at(env, tile.first + place);
        sources[row] = tags[place].place;
    }
    aw_group_sync(); /* All have read the tags, whose memory the entries take. */
    AW_EACH(row, AW_ROWS) {
        storage->keys[aw_striped_place(row)] = entries[row].key;
#if RADIX_HAS_VALUES
        storage->values[aw_striped_place(row)] = entries[row].value;
#endif
    }
    aw_group_sync_global(); /* The entries are there, and the input may be overwritten. */
    AW_EACH(row, AW_ROWS) {
        entries[row].key = storage->keys[sources[row]];
#if RADIX_HAS_VALUES
        entries[row].value = storage->values[sources[row]];
#endif
    }
    local_sort_store(env, tile, entries);
}
#else
AW_INLINE void local_sort_write(const aw_env *env, local local_sort_storage *storage,
                                bucket_tile tile, local const local_tag *tags)
{
    const radix_bits nan = storage->nan;
    radix_entry entries[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        entries[row].key = radix_key_of(tags[aw_striped_place(row)], nan);
    local_sort_store(env, tile, entries);
}
#endif

/* The rows that most tiles fill. An even map fills them better. */
AW_INLINE uint local_sort_usual_rows(bucket_map map)
{
    return map.is_even ? AW_ROWS * 7 / 8 : AW_ROWS * 3 / 4;
}

AW_INLINE void local_sort_tile(const aw_env *env, local local_sort_storage *storage,
                               bucket_tile tile)
{
    local local_tag *const tags = storage->padded + LOCAL_SORT_ROUNDS;
    bucket_map map = storage->chart.map;
    if (!AW_IS_CPU && tile.count >= local_sort_usual_rows(map) * AW_GROUP_SIZE) {
        BUCKET_SPECIALISE(
            map, local_sort_bin(env, storage, map, tile, local_sort_usual_rows(map), tags));
    } else {
        local_sort_bin(env, storage, map, tile, 0, tags);
    }
    const bool is_crowded = storage->is_crowded;
    if (!is_crowded || !local_sort_is_done(storage, tags, tile.count)) {
        if (!is_crowded || local_sort_crowded_bins(storage, tags, tile.count))
            local_sort_transpose(storage);
        else
            local_sort_merge(storage, tags, tile.count);
    }
    local_sort_write(env, storage, tile, tags);
}
