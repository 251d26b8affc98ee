/* Counts each bucket's keys, or if the sample was in order, checks that all keys are.
 * Slots: keys, length.
 * BUCKET_MOST is the most buckets there can be, and BUCKET_CAPACITY the most keys in one. */
#include "sample.cl"

#include <anywarp/block/vote.cl>

AW_INLINE void histogram_count(const aw_env *env, aw_strip strip, bucket_map map,
                               local uint *counts)
{
    keys_t keys[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(keys, env, strip, keys);
    AW_EACH_HELD(strip, row, k)
        bucket_count_in(counts, bucket_of(map, keys[row][k]));
}

AW_INLINE bool histogram_is_in_order(const aw_env *env, aw_strip strip)
{
    keys_t keys[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(keys, env, strip, keys);
    bool is_in_order = true;
    AW_EACH_HELD(strip, row, k) {
        const keys_t before =
            k ? keys[row][k - 1] : keys_load(env, sub_sat(aw_index(strip, row, 0), 1UL));
        is_in_order &= radix_bits_of(before) <= radix_bits_of(keys[row][k]);
    }
    return is_in_order;
}

/* A 16-bit counter may overflow here. The counts then sum to less than the length, which
 * bucket_lay_out() detects. */
AW_KERNEL void bucket_histogram(AW_BINDINGS, global bucket_plan *plan)
{
    AW_OPEN_ENVIRONMENT(env);
    local uint counts[BUCKET_MOST / 2];
    const bool looks_sorted = plan->looks_sorted;
    const ulong length = plan->stable_length ? 0 : length_load(env, 0);
    const uint words = looks_sorted || !length ? 0 : AW_DIVIDE_UP(plan->bucket_count, 2);
    const bucket_map map = plan->map;
    for (uint i = aw_local_id(); i < words; i += AW_GROUP_SIZE)
        counts[i] = 0;
    aw_group_sync(); /* The counters are zero. */

    bool is_in_order = true;
    for (ulong tile = get_group_id(0); tile < aw_tile_count(length); tile += get_num_groups(0)) {
        aw_strip strip = aw_strip_of(tile, length);
        if (!looks_sorted) {
            AW_SPECIALISE(strip, histogram_count(env, strip, map, counts));
        } else if (is_in_order) {
            AW_SPECIALISE(strip, is_in_order = histogram_is_in_order(env, strip));
        }
    }
    if (!is_in_order && !aw_peek32(&plan->is_refuted))
        aw_post32(&plan->is_refuted, true);
    aw_group_sync(); /* The counters are final. */
    for (uint i = aw_local_id(); i < words; i += AW_GROUP_SIZE)
        atomic_add(&plan->counts[i], counts[i]);
}

/* One work-group. It scans the counts into starts, and leaves the keys to the stable sort if
 * the sample misled. In each round, a work-item finds the starts of a few neighbouring buckets. */
AW_KERNEL void bucket_lay_out(AW_BINDINGS, global bucket_plan *plan)
{
    AW_OPEN_ENVIRONMENT(env);
    enum { WORDS = 4, SHARE = 2 * WORDS };
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    local aw_tally tally;
    local uint carried, overflows;
    const ulong length = length_load(env, 0);
    const bool counted = !plan->stable_length && !plan->looks_sorted;
    const uint buckets = counted ? plan->bucket_count : 0, fine_bits = plan->fine_bits;
    if (aw_local_id() == 0)
        carried = overflows = 0;
    aw_group_sync(); /* Both are zero, and all have read the plan. */

    for (uint round = 0; round < AW_DIVIDE_UP(buckets, SHARE * AW_GROUP_SIZE); round++) {
        const uint first = (round * AW_GROUP_SIZE + aw_local_id()) * SHARE;
        uint counts[SHARE], sum = 0;
        AW_EACH(k, SHARE) {
            counts[k] =
                first + k < buckets ? plan->counts[(first + k) / 2] >> k % 2 * 16 & 0xffff : 0;
            sum += counts[k];
            if (counts[k] > BUCKET_CAPACITY)
                atomic_or(&overflows, true);
        }
        uint start = carried; /* Before the barrier below, after which it changes. */
        start += aw_block_sum_before(&lanes, &tally, sum);
        AW_EACH(k, SHARE) {
            const uint bucket = first + k;
            if (bucket < buckets)
                plan->starts[bucket] = plan->fine_cursors[bucket] = start;
            if (bucket < buckets && bucket >> fine_bits << fine_bits == bucket)
                plan->coarse_cursors[bucket >> fine_bits] = start;
            start += counts[k];
        }
        if (aw_local_id() == AW_GROUP_SIZE - 1)
            carried = start;
        aw_group_sync(); /* The next round starts from here, and reuses the scan's storage. */
    }
    if (aw_local_id() == 0) {
        plan->starts[buckets] = carried;
        if (plan->is_refuted || overflows || (counted && carried != length))
            plan->stable_length = length;
    }
}
