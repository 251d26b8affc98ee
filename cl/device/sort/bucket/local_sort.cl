/* Sorts each bucket where it lies. A bucket is at most a tile, and packets are one item.
 * Slots: keys, which is read and written.
 *
 * A counting sort into more bins than there are keys leaves each key within a few places of its
 * own. A few rounds of odd-even transposition, in registers, then put it there. Bins too full for
 * that are sorted first by insertion, or if keys cluster, the whole bucket is by a bitonic network.
 */
#include "plan.cl"

#include <anywarp/block/vote.cl>

enum {
    FINISH_ROUNDS = 6,     /* Enough for any bin of this many keys. */
    FINISH_PATIENCE = 256, /* The moves that insertion sort may spend on a fuller bin. */
    /* A work-item scans an odd number of 16-byte words of bins, so lanes meet in no bank. */
    FINISH_QUADS = AW_ROWS / 6 | 1,
    FINISH_BINS = 8 * FINISH_QUADS * AW_GROUP_SIZE
};

typedef struct finish_storage {
    union {
        uint4 quads[AW_GROUP_SIZE * FINISH_QUADS];
        uint words[FINISH_BINS / 2];
        ushort starts[FINISH_BINS];
    } bins;
    radix_bits padded[FINISH_ROUNDS + AW_TILE_ITEMS + FINISH_ROUNDS];
    aw_lanes lanes;
    aw_tally tally;
    uint is_crowded, is_unsorted, ticket;
} finish_storage;

/* Turns the bins' counts into starts. No sum overflows 16 bits, so two share each addition. */
AW_INLINE void finish_scan_bins(local finish_storage *storage)
{
    local uint4 *const own = storage->bins.quads + aw_local_id() * FINISH_QUADS;
    uint4 sums = 0;
    AW_EACH(quad, FINISH_QUADS)
        sums += own[quad];
    const uint both = 0x10001, count = (sums.x + sums.y + sums.z + sums.w) * both >> 16;
    uint start = aw_block_sum_before(&storage->lanes, &storage->tally, count);
    AW_EACH(quad, FINISH_QUADS) {
        const uint4 counts = own[quad], pairs = counts * both >> 16;
        const uint4 starts =
            start + (uint4)(0, pairs.x, pairs.x + pairs.y, pairs.x + pairs.y + pairs.z);
        own[quad] = starts * both + (counts << 16);
        start = starts.w + pairs.w;
    }
}

/* Leaves the bucket in `ranks`, ordered by bin and padded with the last rank. It has at least
 * `full_rows`, a constant: those need no test, so their accesses overlap. */
AW_INLINE void finish_bin(const aw_env *env, local finish_storage *storage, bucket_map map,
                          ulong first, uint count, uint full_rows, local radix_bits *ranks)
{
    radix_bits own[AW_ROWS];
    uint seats[AW_ROWS]; /* A key's bin, above its place in that bin. */
    AW_EACH(row, AW_ROWS)
        if (row < full_rows || aw_holds_striped(row, count))
            own[row] = radix_bits_of(keys_load(env, aw_striped_index(first, row)));
    AW_EACH(quad, FINISH_QUADS)
        storage->bins.quads[aw_striped_place(quad)] = 0;
    if (aw_local_id() == 0)
        storage->is_crowded = storage->is_unsorted = false;
    aw_group_sync(); /* The counters are zero. */

    uint fullest = 0;
    AW_EACH(row, AW_ROWS)
        if (row < full_rows || aw_holds_striped(row, count)) {
            const uint bin = mul_hi((uint)bucket_position(map, own[row]), (uint)FINISH_BINS);
            const uint earlier = bucket_count_in(storage->bins.words, bin);
            seats[row] = bin << 16 | earlier;
            fullest = max(fullest, earlier + 1);
        }
    if (fullest > FINISH_ROUNDS)
        atomic_or(&storage->is_crowded, true);
    aw_group_sync(); /* The counts are final. */
    finish_scan_bins(storage);
    aw_group_sync(); /* Every bin has its start. */
    AW_EACH(row, AW_ROWS)
        if (row < full_rows || aw_holds_striped(row, count))
            ranks[storage->bins.starts[seats[row] >> 16] + (seats[row] & 0xffff)] = own[row];
    if (aw_local_id() < FINISH_ROUNDS)
        ranks[count + aw_local_id()] = RADIX_HIGHEST_BITS;
    aw_group_sync(); /* Every key is in its bin. */
}

/* Each work-item settles AW_ROWS neighbouring places, best an odd number so that lanes meet in no
 * bank. It repeats its neighbours' exchanges as far out as they can reach in the rounds left. */
AW_INLINE void finish_transpose(local finish_storage *storage)
{
    enum { WINDOW = AW_ROWS + 2 * FINISH_ROUNDS };
    local radix_bits *const window = storage->padded + aw_local_id() * AW_ROWS;
    radix_bits ranks[WINDOW];
    AW_EACH(k, WINDOW)
        ranks[k] = window[k];
    AW_EACH(round, FINISH_ROUNDS)
        AW_EACH(pair, (WINDOW - 2 * round) / 2) {
            const uint k = round + 2 * pair;
            const radix_bits lower = min(ranks[k], ranks[k + 1]);
            ranks[k + 1] = max(ranks[k], ranks[k + 1]);
            ranks[k] = lower;
        }
    aw_group_sync(); /* All have read their windows. */
    AW_EACH(k, AW_ROWS)
        window[FINISH_ROUNDS + k] = ranks[FINISH_ROUNDS + k];
    aw_group_sync(); /* All have written their places. */
}

/* Returns false if it ran out of patience. */
AW_INLINE bool finish_insert(local radix_bits *ranks, uint begin, uint end)
{
    uint moves = 0;
    for (uint next = begin + 1; next < end && moves < FINISH_PATIENCE; next++) {
        const radix_bits rank = ranks[next];
        uint place = next;
        for (; place > begin && ranks[place - 1] > rank; place--, moves++)
            ranks[place] = ranks[place - 1];
        ranks[place] = rank;
    }
    return moves < FINISH_PATIENCE;
}

AW_INLINE void finish_sort_crowded_bins(local finish_storage *storage, local radix_bits *ranks,
                                        uint count)
{
    AW_ROLLED
    for (uint bin = aw_local_id(); bin < FINISH_BINS; bin += AW_GROUP_SIZE) {
        const uint begin = storage->bins.starts[bin];
        const uint end = bin + 1 < FINISH_BINS ? storage->bins.starts[bin + 1] : count;
        if (end - begin > FINISH_ROUNDS && !finish_insert(ranks, begin, end))
            atomic_or(&storage->is_unsorted, true);
    }
}

/* The form of Batcher's network in which every exchange rises, so any length will do. */
AW_INLINE void finish_bitonic(local radix_bits *ranks, uint count)
{
    for (uint run = 1; run < count; run *= 2)
        for (uint gap = run; gap > 0; gap /= 2) {
            for (uint pair = aw_local_id(); pair + (pair & -gap) < count; pair += AW_GROUP_SIZE) {
                const uint low = pair + (pair & -gap),
                           high = low ^ (gap == run ? 2 * gap - 1 : gap);
                const radix_bits first = ranks[low];
                if (high < count && ranks[high] < first) {
                    ranks[low] = ranks[high];
                    ranks[high] = first;
                }
            }
            aw_group_sync(); /* The next stage pairs other places. */
        }
}

AW_INLINE void finish_bucket(const aw_env *env, local finish_storage *storage,
                             global const bucket_plan *plan, uint bucket)
{
    local radix_bits *const ranks = storage->padded + FINISH_ROUNDS;
    const uint first = plan->starts[bucket], count = plan->starts[bucket + 1] - first;
    const uint usual_rows = AW_ROWS * 7 / 8;
    if (!AW_IS_CPU && count >= usual_rows * AW_GROUP_SIZE)
        finish_bin(env, storage, plan->map, first, count, usual_rows, ranks);
    else
        finish_bin(env, storage, plan->map, first, count, 0, ranks);
    if (storage->is_crowded)
        finish_sort_crowded_bins(storage, ranks, count);
    aw_group_sync(); /* Crowded bins are sorted, or it is known that some are not. */
    finish_bitonic(ranks, storage->is_unsorted ? count : 0);
    finish_transpose(storage);
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            keys_store(env, aw_striped_index(first, row),
                       bucket_key_of(ranks[aw_striped_place(row)]));
}

AW_KERNEL void bucket_finish(AW_BINDINGS, global bucket_plan *plan)
{
    AW_OPEN_ENVIRONMENT(env);
    local finish_storage storage;
    if (aw_local_id() < FINISH_ROUNDS)
        storage.padded[aw_local_id()] = 0;
    const uint buckets = plan->stable_length || plan->looks_sorted ? 0 : plan->bucket_count;
    BUCKET_FOR_TICKETS(bucket, buckets, &plan->tickets[BUCKET_FINISH], storage.ticket,
                       finish_bucket(env, &storage, plan, bucket));
}
