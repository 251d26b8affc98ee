/* Works out where a hash table's entries go, from its keys' sorted codes. Slot: keys.
 *
 * Each run of equal codes makes one entry. Entry e goes to slot e + its shift, which is the running
 * maximum of (home slot - e). That is the first free slot at or after its home. Entries that would
 * fall off the end of the table are packed against the end instead.
 *
 * A work-group takes a chunk of the codes, and sums it up. From all those summaries, fill.cl learns
 * where each chunk starts, and whether all entries fit, before it writes anything.
 */
#pragma once

#include "table.cl"

#if HASH_SORTS_KEYS
#include "tile_sort.cl"
#endif

/* A table with few entries uses only its first quarter, or sixteenth, and so on. Which of these
 * sizes it will be depends on all chunks, so each chunk finds its shift for every one. */
#define HASH_SHRINK_BITS 2

/* `summaries` has a column for each chunk. It holds those shifts, then its number of entries. */
#define HASH_ENTRIES_ROW HASH_SIZES

#define AW_NAME hash_greatest
#define AW_TYPE uint
#define AW_OP(a, b) max(a, b)
#include <anywarp/block.cl>

typedef struct hash_storage {
    aw_lanes lanes;
    aw_tally tally;
    hash_greatest_block_storage shifts, entries;
    uint summary[HASH_SIZES];
    union {
        struct { /* The entries that start in a tile. */
            hash_code codes[AW_TILE_ITEMS];
            uint slots[AW_TILE_ITEMS];
            uint starts[AW_TILE_ITEMS + 1]; /* Of their runs of codes. */
        } listed;
#if HASH_SORTS_KEYS
        hash_tile sorting;
#endif
    };
} hash_storage;

typedef struct hash_sorted {
    global const hash_code *codes;
    global const hash_sorted_value *values;
    uint length;
} hash_sorted;

/* How the entries lie in the table. */
typedef struct hash_plan {
    uint entries, shrink, spare_slots;
} hash_plan;

/* The number of entries so far, and the shift of the last. */
typedef struct hash_progress {
    uint entries, shift;
} hash_progress;

/* A work-item's consecutive codes, after the one before them. */
typedef struct hash_share {
    hash_code codes[1 + AW_ROWS];
    uint first, count;
} hash_share;

AW_INLINE bool hash_starts_entry(const hash_share *share, uint row)
{
    return row < share->count && !aw_same_words(share->codes[row], share->codes[1 + row]);
}

/* Loads this work-item's share of `tile`, and returns how many entries start before it there. */
AW_INLINE uint hash_load_share(local hash_storage *storage, hash_sorted sorted, uint tile,
                               hash_share *share)
{
    share->first = tile * AW_TILE_ITEMS + aw_local_id() * AW_ROWS;
    share->count = aw_items_from(share->first, sorted.length, AW_ROWS);
    AW_EACH(row, AW_ROWS)
        if (row < share->count)
            share->codes[1 + row] = sorted.codes[share->first + row];
    if (share->count > 0)
        share->codes[0] = share->first > 0 ? sorted.codes[share->first - 1] : ~share->codes[1];
    uint entries = 0;
    AW_EACH(row, AW_ROWS)
        entries += hash_starts_entry(share, row);
    aw_group_sync(); /* The previous tile's storage is read before this one's is written. */
    return aw_block_sum_before(&storage->lanes, &storage->tally, entries);
}

AW_INLINE uint hash_least_shift(hash_table table, uint shrink, hash_code code, uint entry)
{
    return sub_sat(aw_hash_home(table.bucket_count, shrink, aw_top_bits(code)) * AW_HASH_SLOTS,
                   entry);
}

AW_INLINE global uint *hash_summary(global uint *summaries, uint row, uint chunk)
{
    return &summaries[row * (uint)get_num_groups(0) + chunk];
}

/* Sums up this work-group's chunk, with its entries numbered from 0. */
AW_INLINE void hash_summarise_chunk(local hash_storage *storage, hash_table table,
                                    hash_sorted sorted, global uint *summaries)
{
    const aw_chunk chunk = aw_own_chunk(sorted.length);
    for (uint row = aw_local_id(); row < HASH_SIZES; row += AW_GROUP_SIZE)
        storage->summary[row] = 0;
    uint entries = 0, shifts[HASH_SIZES] = {0};
    uint tile = chunk.begin; /* If the chunk is empty, so is this tile. */
    do {
        hash_share share;
        uint entry = entries + hash_load_share(storage, sorted, tile, &share);
        AW_EACH(row, AW_ROWS)
            if (hash_starts_entry(&share, row)) {
                AW_EACH(size, HASH_SIZES)
                    shifts[size] =
                        max(shifts[size], hash_least_shift(table, size * HASH_SHRINK_BITS,
                                                           share.codes[1 + row], entry));
                entry++;
            }
        entries += aw_tally_total(&storage->tally);
    } while (++tile < chunk.end);
    AW_EACH(size, HASH_SIZES)
        atomic_max(&storage->summary[size], shifts[size]);
    aw_group_sync(); /* The shifts are combined before they are read. */
    for (uint row = aw_local_id(); row <= HASH_ENTRIES_ROW; row += AW_GROUP_SIZE)
        *hash_summary(summaries, row, get_group_id(0)) =
            row == HASH_ENTRIES_ROW ? entries : storage->summary[row];
}

/* Combines all chunks' summaries, and returns the progress that is made before this chunk. */
AW_INLINE hash_progress hash_make_plan(local hash_storage *storage, hash_table table,
                                       global uint *summaries, hash_plan *plan)
{
    const uint chunks = get_num_groups(0), each = AW_DIVIDE_UP(chunks, AW_GROUP_SIZE);
    const uint first = aw_local_id() * each;
    uint own = 0;
    for (uint chunk = first; chunk < min(first + each, chunks); chunk++)
        own += *hash_summary(summaries, HASH_ENTRIES_ROW, chunk);
    uint entry = aw_block_sum_before(&storage->lanes, &storage->tally, own);

    /* The least size that has a bucket for each entry, or else the whole table. */
    const uint entries = aw_tally_total(&storage->tally);
    uint size = 0;
    while (size + 1 < HASH_SIZES && table.bucket_count >> (size + 1) * HASH_SHRINK_BITS >= entries)
        size++;
    *plan =
        (hash_plan){entries, size * HASH_SHRINK_BITS, table.bucket_count * AW_HASH_SLOTS - entries};

    hash_progress before = {0, 0};
    for (uint chunk = first; chunk < min(first + each, (uint)get_group_id(0)); chunk++) {
        before.shift = max(before.shift, sub_sat(*hash_summary(summaries, size, chunk), entry));
        before.entries = entry += *hash_summary(summaries, HASH_ENTRIES_ROW, chunk);
    }
    return (hash_progress){
        hash_greatest_block_reduce(&storage->lanes, &storage->entries, before.entries,
                                   AW_GROUP_SIZE),
        hash_greatest_block_reduce(&storage->lanes, &storage->shifts, before.shift, AW_GROUP_SIZE)};
}

#if !HASH_SORTS_KEYS
AW_KERNEL void hash_summarise(AW_BINDINGS, HASH_TABLE_PARAMETERS, global const hash_code *codes,
                              global uint *summaries)
{
    AW_OPEN_ENVIRONMENT(env);
    local hash_storage storage;
    hash_summarise_chunk(&storage, HASH_TABLE, (hash_sorted){codes, 0, keys_length(env)},
                         summaries);
}
#endif
