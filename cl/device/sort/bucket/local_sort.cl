/* Sorts each bucket where it lies. A bucket is at most a tile, and packets are one item.
 * Slots: keys, which is read and written.
 *
 * A counting sort into more bins than there are keys leaves each key within a few places of its
 * own. A few rounds of odd-even transposition, in registers, then put it there. Bins too full for
 * that are sorted first by insertion, or if that takes too long, by a bitonic sort of the bucket.
 */
#include "plan.cl"

#include <anywarp/block/vote.cl>

enum {
    LOCAL_SORT_ROUNDS = 6,      /* Enough for any bin of this many keys. */
    LOCAL_SORT_MAX_MOVES = 256, /* The moves that insertion sort may spend on a fuller bin. */
    /* A work-item scans an odd number of 16-byte words of bins, to avoid bank conflicts. */
    LOCAL_SORT_QUADS = AW_ROWS / 6 | 1,
    LOCAL_SORT_BINS = 8 * LOCAL_SORT_QUADS * AW_GROUP_SIZE
};

typedef struct local_sort_storage {
    union {
        uint4 quads[AW_GROUP_SIZE * LOCAL_SORT_QUADS];
        uint words[LOCAL_SORT_BINS / 2];
        ushort starts[LOCAL_SORT_BINS];
    } bins;
    radix_bits padded[LOCAL_SORT_ROUNDS + AW_TILE_ITEMS + LOCAL_SORT_ROUNDS];
    aw_lanes lanes;
    aw_tally tally;
    uint is_crowded, is_unsorted, ticket;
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

/* Leaves the bucket's radix bits in `bits`, ordered by bin and padded with the highest bits. The
 * first `full_rows`, a constant, are known to be full: they need no bounds test, so their accesses
 * overlap. */
AW_INLINE void local_sort_bin(const aw_env *env, local local_sort_storage *storage, bucket_map map,
                              ulong first, uint count, uint full_rows, local radix_bits *bits)
{
    radix_bits own[AW_ROWS];
    uint slots[AW_ROWS]; /* A key's bin in the high half, and its place in that bin in the low. */
    AW_EACH(row, AW_ROWS)
        if (row < full_rows || aw_holds_striped(row, count))
            own[row] = radix_bits_of(keys_load(env, aw_striped_index(first, row)));
    AW_EACH(quad, LOCAL_SORT_QUADS)
        storage->bins.quads[aw_striped_place(quad)] = 0;
    if (aw_local_id() == 0)
        storage->is_crowded = storage->is_unsorted = false;
    aw_group_sync(); /* The counters are zero. */

    uint fullest = 0;
    AW_EACH(row, AW_ROWS)
        if (row < full_rows || aw_holds_striped(row, count)) {
            const uint bin = mul_hi((uint)bucket_position(map, own[row]), (uint)LOCAL_SORT_BINS);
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
        if (row < full_rows || aw_holds_striped(row, count))
            bits[storage->bins.starts[slots[row] >> 16] + (slots[row] & 0xffff)] = own[row];
    if (aw_local_id() < LOCAL_SORT_ROUNDS)
        bits[count + aw_local_id()] = RADIX_HIGHEST_BITS;
    aw_group_sync(); /* Every key is in its bin. */
}

/* Odd-even transposition with no barrier between rounds. A work-item loads its AW_ROWS places and
 * a halo on each side, which shrinks by one place a round. An odd AW_ROWS avoids bank conflicts. */
AW_INLINE void local_sort_transpose(local local_sort_storage *storage)
{
    enum { WINDOW = AW_ROWS + 2 * LOCAL_SORT_ROUNDS };
    local radix_bits *const window = storage->padded + aw_local_id() * AW_ROWS;
    radix_bits bits[WINDOW];
    AW_EACH(k, WINDOW)
        bits[k] = window[k];
    AW_EACH(round, LOCAL_SORT_ROUNDS)
        AW_EACH(pair, (WINDOW - 2 * round) / 2) {
            const uint k = round + 2 * pair;
            const radix_bits lower = min(bits[k], bits[k + 1]);
            bits[k + 1] = max(bits[k], bits[k + 1]);
            bits[k] = lower;
        }
    aw_group_sync(); /* All have read their windows. */
    AW_EACH(k, AW_ROWS)
        window[LOCAL_SORT_ROUNDS + k] = bits[LOCAL_SORT_ROUNDS + k];
    aw_group_sync(); /* All have written their places. */
}

/* Returns false if it gave up, after LOCAL_SORT_MAX_MOVES. */
AW_INLINE bool local_sort_insert(local radix_bits *bits, uint begin, uint end)
{
    uint moves = 0;
    for (uint next = begin + 1; next < end && moves < LOCAL_SORT_MAX_MOVES; next++) {
        const radix_bits moving = bits[next];
        uint place = next;
        for (; place > begin && bits[place - 1] > moving; place--, moves++)
            bits[place] = bits[place - 1];
        bits[place] = moving;
    }
    return moves < LOCAL_SORT_MAX_MOVES;
}

AW_INLINE void local_sort_crowded_bins(local local_sort_storage *storage, local radix_bits *bits,
                                       uint count)
{
    AW_ROLLED
    for (uint bin = aw_local_id(); bin < LOCAL_SORT_BINS; bin += AW_GROUP_SIZE) {
        const uint begin = storage->bins.starts[bin];
        const uint end = bin + 1 < LOCAL_SORT_BINS ? storage->bins.starts[bin + 1] : count;
        if (end - begin > LOCAL_SORT_ROUNDS && !local_sort_insert(bits, begin, end))
            atomic_or(&storage->is_unsorted, true);
    }
}

/* The form of Batcher's network in which every comparator puts the lower key first, so the length
 * need not be a power of two. */
AW_INLINE void local_sort_bitonic(local radix_bits *bits, uint count)
{
    for (uint run = 1; run < count; run *= 2)
        for (uint gap = run; gap > 0; gap /= 2) {
            for (uint pair = aw_local_id(); pair + (pair & -gap) < count; pair += AW_GROUP_SIZE) {
                const uint low = pair + (pair & -gap),
                           high = low ^ (gap == run ? 2 * gap - 1 : gap);
                const radix_bits first = bits[low];
                if (high < count && bits[high] < first) {
                    bits[low] = bits[high];
                    bits[high] = first;
                }
            }
            aw_group_sync(); /* The next stage pairs other places. */
        }
}

AW_INLINE void local_sort_bucket(const aw_env *env, local local_sort_storage *storage,
                                 global const bucket_plan *plan, uint bucket)
{
    local radix_bits *const bits = storage->padded + LOCAL_SORT_ROUNDS;
    const uint first = plan->starts[bucket], count = plan->starts[bucket + 1] - first;
    const uint usual_rows = AW_ROWS * 7 / 8;
    if (!AW_IS_CPU && count >= usual_rows * AW_GROUP_SIZE)
        local_sort_bin(env, storage, plan->map, first, count, usual_rows, bits);
    else
        local_sort_bin(env, storage, plan->map, first, count, 0, bits);
    if (storage->is_crowded)
        local_sort_crowded_bins(storage, bits, count);
    aw_group_sync(); /* Crowded bins are sorted, or it is known that some are not. */
    local_sort_bitonic(bits, storage->is_unsorted ? count : 0);
    local_sort_transpose(storage);
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            keys_store(env, aw_striped_index(first, row),
                       bucket_key_of(bits[aw_striped_place(row)]));
}

AW_KERNEL void bucket_local_sort(AW_BINDINGS, global bucket_plan *plan)
{
    AW_OPEN_ENVIRONMENT(env);
    local local_sort_storage storage;
    if (aw_local_id() < LOCAL_SORT_ROUNDS)
        storage.padded[aw_local_id()] = 0;
    const uint buckets = plan->stable_length || plan->looks_sorted ? 0 : plan->bucket_count;
    BUCKET_FOR_TICKETS(bucket, buckets, &plan->tickets[BUCKET_LOCAL_SORT], storage.ticket,
                       local_sort_bucket(env, &storage, plan, bucket));
}
